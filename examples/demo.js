// Trains two embeddings on WordNet's glosses, fills the gaps of one from the other, and embeds its mammals.
import { mkdir } from "node:fs/promises";
import { expand, hierarchy, save, train } from "umekomi";
import { glosses, hypernymsBelow } from "./wordnet.js";

async function trainOn(name, sentences, options) {
  const start = performance.now();
  const embedding = await train(sentences, options);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`Trained the ${name}: ${embedding.size} words, ${embedding.dim} dimensions, ${seconds} s.`);
  return embedding;
}

// The base knows common words only, as a published embedding does. The donor has other dimensions and rarer words.
const base = await trainOn("base", glosses("noun", "verb", "adj", "adv"), { dim: 100, minCount: 30, epochs: 12 });
const donor = await trainOn("donor", glosses("noun"), { dim: 64, minCount: 5, epochs: 15 });

const { embedding, report } = await expand(base, [donor]);
console.log(`Added ${report.added} words to the base, by a map learnt on ${report.donors[0].shared} shared words.\n`);

console.log("Words that the base did not have, and their nearest words among those that it had:");
for (const word of ["cello", "hepatitis", "sparrow", "calculus", "mozzarella", "uranus", "buddhist", "vodka", "oboe"]) {
  if (base.has(word) || !embedding.has(word)) continue;
  const neighbors = base.similar(embedding.vector(word), { top: 6 });
  console.log(`  ${word.padEnd(12)} ${neighbors.map((neighbor) => neighbor.word).join(", ")}`);
}

await mkdir("demo-output", { recursive: true });
await save(embedding, "demo-output/expanded.safetensors");

const { embedding: mammals, report: ranks } = await hierarchy(hypernymsBelow("mammal"), { dim: 2 });
console.log(
  `\nEmbedded ${mammals.size} mammals in the hyperbolic plane, with MAP ${ranks.reconstruction.map.toFixed(3)}.`,
);
await save(mammals, "demo-output/mammals.safetensors");
console.log(
  "\nSee both in your browser:\n  npx umekomi explore demo-output/mammals.safetensors demo-output/expanded.safetensors",
);
