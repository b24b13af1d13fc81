import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Embedding, hierarchy, load, place, save } from "../dist/index.js";
import { gaussians, mean, scratch, umekomi, uniform } from "./support.js";

const random = uniform(2);

/** Each group's words lie around one point. */
function vectorsOf(groups) {
  const rows = groups.flatMap((group) => {
    const centre = gaussians(24, random);
    return group.map(() => [...gaussians(24, random)].map((value, at) => centre[at] + 0.4 * value));
  });
  return Embedding.from(groups.flat().map((word, row) => [word, rows[row]]));
}

const madeUpWord = () =>
  Array.from({ length: 8 }, () => "abcdefghijklmnopqrtuvwxyz"[Math.floor(random() * 25)]).join("");
const groups = Array.from({ length: 12 }, () => Array.from({ length: 12 }, madeUpWord));
const edges = groups.flatMap(([kind, , ...members]) => [[kind, "all"], ...members.map((member) => [member, kind])]);
const vectors = vectorsOf(groups);

test("a name goes under the kind whose members it is like, and the test on leaves agrees", async () => {
  const { embedding } = await hierarchy(edges);
  const names = groups.map((group) => group[1]);
  const found = await place(embedding, [...names, "zzzzzz"], { vectors });
  const best = found.placements.map(({ neighbors }) => neighbors[0]);
  expect(best.slice(0, -1).map(({ word }) => word)).toEqual(groups.map(([kind]) => kind));
  expect(mean(best.slice(0, -1).map(({ score }) => score))).toBeGreaterThan(0.8);
  expect(best.at(-1)?.score ?? 0).toBeLessThan(0.5);
  expect(found.test).toMatchObject({ leaves: 24, first: 1 });
});

test("Japanese names are split, and a small hierarchy is not tested", async () => {
  const kinds = [
    ["果物", "りんご", "みかん", "ぶどう"],
    ["家具", "机", "椅子", "本棚"],
  ];
  const { embedding } = await hierarchy(
    kinds.flatMap(([kind, ...members]) => [[kind, "商品"], ...members.slice(0, 2).map((member) => [member, kind])]),
  );
  const found = await place(embedding, ["山梨のぶどう", "木製本棚"], { vectors: vectorsOf(kinds) });
  expect(found.edges).toEqual([
    ["山梨のぶどう", "果物"],
    ["木製本棚", "家具"],
  ]);
  expect(found.test).toBeUndefined();
});

test("the command takes edges and typed names, and writes the larger hierarchy", async () => {
  const { file } = scratch();
  writeFileSync(file("tree.tsv"), edges.map((edge) => edge.join("\t")).join("\n"));
  await save(vectors, file("words.safetensors"));
  const [kind, name] = groups[3];
  const { stdout, stderr } = umekomi(
    ["place", file("tree.tsv"), "--vectors", file("words.safetensors"), "-o", file("larger.safetensors"), "--json"],
    { input: `\ufeff${name}\r\n\r\n` },
  );
  expect(JSON.parse(stdout).map(({ word, neighbors }) => [word, neighbors[0].word])).toEqual([[name, kind]]);
  expect(stderr).toContain("Of 24 hidden leaves");
  const larger = await load(file("larger.safetensors"));
  expect(larger.ancestors(name).map(({ word }) => word)).toEqual([kind, "all"]);
});
