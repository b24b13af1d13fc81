// Takes random leaves out of a hierarchy, and files them again by their names.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { labelOf } from "../dist/embedding/node-names.js";
import { buildGraph } from "../dist/graph/graph.js";
import { parseEdges } from "../dist/graph/reading/read-edges.js";
import { hierarchy, load, place } from "../dist/index.js";
import { Random } from "../dist/math/random.js";
import { mean } from "../dist/math/vector.js";

const program = new Command()
  .argument("<data>", "folder with glove.bin and hierarchies/")
  .option("--seeds <list>", "of the leaves that are taken out", "11,12,13")
  .option("--files <list>", "hierarchies", "products.txt,noun_closure.tsv")
  .parse();
const [[data], { seeds, files }] = [program.args, program.opts()];
const vectors = await load(join(data, "glove.bin"));

console.log(
  "| Hierarchy | Seed | First | Among five | Mean first score | Its own test | Seconds |\n| --- | --- | --- | --- | --- | --- | --- |",
);
for (const file of files.split(",")) {
  const path = join(data, "hierarchies", file);
  const { names, pairs, links } = buildGraph(parseEdges({ path, text: readFileSync(path, "utf8") }, {}), false);
  const edges = Array.from({ length: pairs.length / 2 }, (_, edge) => [
    names[pairs[2 * edge]],
    names[pairs[2 * edge + 1]],
  ]);
  const leaves = names.filter((_, node) => links.count(node) === 0);
  for (const seed of seeds.split(",")) {
    const hidden = new Set(Array.from(new Random(Number(seed)).sample(leaves.length, 500), (index) => leaves[index]));
    const { embedding } = await hierarchy(edges.filter(([child]) => !hidden.has(child)));
    const start = performance.now();
    const { placements, test } = await place(embedding, [...hidden].map(labelOf), { vectors });
    const truth = edges.filter(([child]) => hidden.has(child));
    const ranks = [...hidden].map((leaf, index) =>
      placements[index].neighbors.findIndex(({ word }) =>
        truth.some(([child, parent]) => child === leaf && parent === word),
      ),
    );
    const figures = [
      mean(ranks.map((rank) => Number(rank === 0))),
      mean(ranks.map((rank) => Number(rank >= 0))),
      mean(placements.map(({ neighbors }) => neighbors[0]?.score ?? 0)),
      test.first,
    ];
    console.log(
      `| ${[file, seed, ...figures.map((figure) => figure.toFixed(3)), ((performance.now() - start) / 1000).toFixed(1)].join(" | ")} |`,
    );
  }
}
