// 200 rounds of train, save, load and query in one process, with the memory and the open files along the way.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { load, save, train } from "../dist/index.js";
import { scratch } from "./process.js";
import { writeSynthetic } from "./synthetic.js";

const [path, output] = ["vectors.bin", "trained.safetensors"].map((name) => join(scratch, name));
writeSynthetic(path, 20000, 300);
const sentences = Array.from({ length: 10000 }, (_, line) =>
  Array.from({ length: 12 }, (_, place) => `w${(line * 31 + place * place) % 5000}`),
);
const peaks = [];
for (let round = 0; round < 200; round++) {
  await save(await train(sentences, { epochs: 1, dim: 200 }), output);
  const loaded = await load(path);
  for (const word of ["w0", "w1", "w3", "w4"]) loaded.similar(word);
  peaks.push(process.memoryUsage.rss() / 1e6);
  if (round % 40 === 39)
    console.log(
      `Rounds to ${round + 1}: up to ${Math.max(...peaks.splice(0)).toFixed(0)} MB, ${readdirSync("/proc/self/fd").length} open files`,
    );
}
