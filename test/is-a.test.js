import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hierarchy, load, relations, save } from "../dist/index.js";
import { ancestorsByWalking, scratch, umekomi, uniform } from "./support.js";

const pairsIn = async (text) => (await relations([text])).map(([hyponym, hypernym]) => `${hyponym}>${hypernym}`).sort();

describe("relations", () => {
  test.each([
    [
      "We keep animals such as dogs, cats and the horse. A dog and other pets.",
      "cats>animal dog>animal dog>pet horse>animal",
    ],
    ["They sell precious metals, including gold and silver.", "gold>precious_metal silver>precious_metal"],
    ["France, Spain and other countries signed it.", "france>country spain>country"],
    ["The poodle is a breed of dog.", "poodle>dog"],
    ["It runs on operating systems such as Linux.", "linux>operating_system"],
    ["He visited banks such as the Bank of England.", ""],
    ["They did things such as laundry.", ""],
    ["醤油や味噌などの調味料を使う。", "味噌>調味料 醤油>調味料"],
    ["能、歌舞伎といった伝統芸能がある。", "歌舞伎>伝統芸能 能>伝統芸能"],
    ["羊羹（ようかん）は和菓子の一種である。", "羊羹>和菓子"],
    ["台風などの影響で遅れた。", ""],
  ])("%s", async (text, expected) => {
    expect((await pairsIn(text)).join(" ")).toBe(expected);
  });

  test("the command counts both languages, and hierarchy reads its table", () => {
    const { file } = scratch();
    writeFileSync(file("text.txt"), `${"They mine metals such as iron.\n".repeat(3)}鉄などの金属を使う。\n`);
    expect(umekomi(["relations", file("text.txt"), "-o", file("pairs.tsv")]).status).toBe(0);
    expect(readFileSync(file("pairs.tsv"), "utf8")).toBe("iron\tmetal\t3\n鉄\t金属\t1\n");
    expect(umekomi(["hierarchy", file("pairs.tsv"), "--noisy", "-o", file("kinds.safetensors")]).status).toBe(0);
    const { stdout } = umekomi(["is-a", file("kinds.safetensors"), "--json"], { input: "iron\tmetal\n金属\t鉄\n" });
    expect(JSON.parse(stdout).map(({ score }) => score > 0.5)).toEqual([true, false]);
  });

  test("text without pairs is refused", () => {
    const { file } = scratch();
    writeFileSync(file("plain.txt"), "Nothing is said here.\n");
    const { status, stderr } = umekomi(["relations", file("plain.txt"), "-o", file("none.tsv")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("no is-a pairs")]);
  });
});

describe("noisy pairs", () => {
  const under = (kind, terms, count) => terms.split(" ").map((term) => [term, kind, count]);
  const pairs = [
    ...under("animal", "dog cat horse cow", 9),
    ...under("pet", "dog cat hamster", 5),
    ...under("metal", "iron tin gold", 9),
    ["animal", "dog", 1],
    ["iron", "animal", 1],
  ];

  test("a cycle is refused without the option, and follows the counts with it", async () => {
    await expect(hierarchy(pairs.map((pair) => pair.slice(0, 2)))).rejects.toMatchObject({ code: "CYCLE" });
    const { embedding } = await hierarchy(pairs, { noisy: true });
    expect(embedding.isA("dog", "animal")).toBeGreaterThan(0.5);
    expect(embedding.isA("animal", "dog")).toBeLessThan(0.5);
    expect(embedding.isA("dog", "dog")).toBe(0);
    expect(embedding.ancestors("iron")[0].word).toBe("metal");
  });

  test("counts are found by their heading, in any column", async () => {
    const { file } = scratch();
    const rows = [["hyponym", "hypernym", "Count"], ...pairs].map((row) => row.toReversed().join(";"));
    const [fromFile, plain] = await Promise.all(
      [file("pairs.csv", rows.join("\r\n")), pairs].map((edges) => hierarchy(edges, { noisy: true })),
    );
    expect(fromFile.embedding.isA("hamster", "animal")).toBeCloseTo(plain.embedding.isA("hamster", "animal"), 6);
  });

  test("a pair that was never seen is scored by the terms that are like it, in a saved file too", async () => {
    const { file } = scratch();
    const { embedding } = await hierarchy(pairs, { noisy: true });
    expect(embedding.isA("hamster", "animal")).toBeGreaterThan(0.5);
    expect(embedding.isA("hamster", "metal")).toBeLessThan(0.2);
    await save(embedding, file("noisy.safetensors"));
    const loaded = await load(file("noisy.safetensors"));
    expect(loaded.isA("hamster", "animal")).toBe(embedding.isA("hamster", "animal"));
  });
});

describe("a closure with gaps", () => {
  const random = uniform(5);
  const edges = Array.from({ length: 599 }, (_, index) => [`n${index + 1}`, `n${Math.floor(random() * (index + 1))}`]);

  test("held-out ancestors are found from the leaves below", async () => {
    const { report } = await hierarchy(edges, { holdOut: 0.2, epochs: 100, threads: 1 });
    expect(report.linkPrediction.meanRank).toBeLessThan(2);
  });

  test("a guessed edge is not given as an ancestor", async () => {
    const closure = [...ancestorsByWalking(edges)].flatMap(([node, above]) => [...above].map((each) => [node, each]));
    const [child, parent] = edges.find(([node, above]) => above !== "n0" && edges.some((edge) => edge[1] === node));
    const skipped = closure.findLast(([node, above]) => above === "n0" && ancestorsByWalking(edges).get(node).size > 3);
    const given = closure.filter((pair) => pair !== skipped && `${pair}` !== `${child},${parent}`);
    const { embedding } = await hierarchy(given, { objective: "ancestors", epochs: 20 });
    expect(embedding.ancestors(child).map(({ word }) => word)).not.toContain(parent);
    const byWalking = ancestorsByWalking(given);
    for (const node of embedding.words)
      expect(new Set(embedding.ancestors(node).map(({ word }) => word))).toEqual(byWalking.get(node) ?? new Set());
  });
});
