// umekomi's side of bench/files.js: WORK FOLDER. Prints JSON.
import { load, save } from "../dist/index.js";

const [work, folder] = process.argv.slice(2);

async function timed(action) {
  const start = performance.now();
  const result = await action();
  return [(performance.now() - start) / 1000, result];
}

const names = (neighbors) => neighbors.map(({ word }) => word);
const [seconds, vectors] = await timed(() => load(`${folder}/${work === "read-text" ? "ours.vec" : "given.bin"}`));
const result = work === "read-text" ? { readText: seconds } : { readBinary: seconds };
if (work === "all") {
  const queries = [];
  for (let row = 0; row < 3000; row += 100) queries.push(await timed(() => vectors.similar(vectors.words[row])));
  result.query = queries.map(([each]) => each).sort((a, b) => a - b)[15];
  result.neighbors = queries.map(([, found]) => names(found));
  const [batch, found] = await timed(() => vectors.similarBatch(vectors.words.slice(0, 1000)));
  Object.assign(result, { batch, batchNeighbors: found.map(names) });
  [result.writeText] = await timed(() => save(vectors, `${folder}/ours.vec`));
  await save(vectors, `${folder}/ours.safetensors`);
}
console.log(JSON.stringify(result));
