// Files that a release saved open whole in every later one.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hierarchy, load, SpaceMap, save } from "../../dist/index.js";
import { cosine, fixture, rowsOf, scratch, umekomi } from "../support.js";
import { answersOf } from "./answers.js";

const VERSIONS = readdirSync(fixture(".")).filter((name) => /^version-\d+$/.test(name));
const KINDS = ["plain", "float16", "int8", "subwords", "outputs", "phrases", "japanese", "expanded", "hierarchy"];

/** Stored numbers are compared as text, and so exactly. Computed ones may differ in their last bits between engines. */
const nearly = (expected) =>
  JSON.parse(JSON.stringify(expected), (_, value) => (typeof value === "number" ? expect.closeTo(value, 5) : value));
const storedRows = ({ rows }) => rows.map(([, text]) => text.split(" ").map(Number));
const nearRows = (answers) => storedRows(answers).map((row) => row.map((value) => expect.closeTo(value, 4)));

describe.each(VERSIONS)("%s", (version) => {
  const saved = (name) => fixture(`${version}/${name}`);
  const answers = JSON.parse(readFileSync(saved("answers.json")));

  test.each(KINDS)("the %s file gives the same answers, also when it is saved again", async (kind) => {
    const embedding = await load(saved(`${kind}.safetensors`));
    expect(answersOf(embedding)).toEqual(nearly(answers[kind]));
    const path = scratch().file("again.safetensors");
    await save(embedding, path);
    expect(answersOf(await load(path))).toEqual(nearly(answers[kind]));
  });

  test("the file with a user dictionary has its rows, and from version 2 its entries", async () => {
    const found = answersOf(await load(saved("user-dictionary.safetensors")));
    expect(found.rows).toEqual(answers["user-dictionary"].rows);
    if (version !== "version-1") expect(found).toEqual(nearly(answers["user-dictionary"]));
  });

  test("the hierarchy has its edges", async () => {
    const { embedding } = await hierarchy([["new", "n19"]], { into: await load(saved("hierarchy.safetensors")) });
    expect(embedding.ancestors("new").map(({ word }) => word)).toEqual(expect.arrayContaining(["n19", "n0"]));
  });

  test("the map moves vectors to the same places", async () => {
    const map = await SpaceMap.load(saved("local.map"));
    expect(rowsOf(await map.apply(await load(saved("plain.safetensors"))))).toEqual(nearRows(answers.mapped));
  });

  test("the checkpoint resumes, and ends where the unbroken run did", async () => {
    const { file } = scratch();
    copyFileSync(saved("plain.checkpoint"), file("out.safetensors.checkpoint"));
    const flags = "--dim 4 --sample 0 --min-count 1 --threads 1 --epochs 30 --resume".split(" ");
    const { stderr } = umekomi(["train", saved("corpus.txt"), "-o", file("out.safetensors"), ...flags]);
    expect(stderr).toMatch(/Resuming in epoch 11\./);
    // Releases draw other random numbers, so the rest of the run differs a little.
    const [rows, unbroken] = [rowsOf(await load(file("out.safetensors"))), storedRows(answers.plain)];
    expect(Math.min(...rows.map((row, index) => cosine(row, unbroken[index])))).toBeGreaterThan(0.99);
    expect(Math.hypot(...rows.flat()) / Math.hypot(...unbroken.flat())).toBeCloseTo(1, 1);
  });
});
