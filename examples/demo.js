// Trains an embedding of common words on WordNet's glosses, adds all their other words to it, and embeds its mammals.
import { mkdir } from "node:fs/promises";
import { expand, hierarchy, save, train } from "umekomi";
import { glosses, hypernymsBelow } from "./wordnet.js";

// The base knows common words only, as a published embedding does.
const base = await train(glosses("noun", "verb", "adj", "adv"), { dim: 100, minCount: 30, epochs: 12 });
console.log(`Trained the base: ${base.size} words, ${base.dim} dimensions.`);

const { embedding, report } = await expand(base, { corpus: glosses("noun") });
console.log(`Added ${report.added} words to the base, by a map learnt on ${report.text.shared} shared words.\n`);

console.log("Words that the base did not have, and their nearest words among those that it had:");
for (const word of ["cello", "hepatitis", "sparrow", "calculus", "mozzarella", "uranus", "buddhist", "vodka", "oboe"]) {
  if (base.has(word) || !embedding.has(word)) continue;
  const neighbors = embedding.similar(word, { top: 6, among: "base" });
  console.log(`  ${word.padEnd(12)} ${neighbors.map((neighbor) => neighbor.word).join(", ")}`);
}

await mkdir("demo-output", { recursive: true });
await save(embedding, "demo-output/expanded.safetensors");

// This objective fits several levels into one drawing.
const { embedding: mammals, report: ranks } = await hierarchy(hypernymsBelow("mammal"), {
  dim: 2,
  objective: "ancestors",
});
console.log(
  `\nEmbedded ${mammals.size} mammals in the hyperbolic plane, with MAP ${ranks.reconstruction.map.toFixed(3)}.`,
);
await save(mammals, "demo-output/mammals.safetensors");
console.log(
  "\nSee both in your browser:\n  npx umekomi explore demo-output/mammals.safetensors demo-output/expanded.safetensors",
);
