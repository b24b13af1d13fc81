// One side of bench/against.js: CHECKOUT WORK FILE. Prints the seconds of each part as JSON.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [checkout, work, path] = process.argv.slice(2);
const { load } = await import(pathToFileURL(join(checkout, "dist/index.js")));

const seconds = {};
async function timed(name, action) {
  const start = performance.now();
  const result = await action();
  seconds[name] = (performance.now() - start) / 1000;
  return result;
}

const vectors = await timed("load", () => load(path));
if (work === "search") {
  const ask = (from, to) => vectors.words.slice(from, to).map((word) => vectors.similar(word));
  await timed("the first 3 queries", () => ask(0, 3));
  await timed("100 more", () => ask(3, 103));
  await timed("a batch of 1,000", () => vectors.similarBatch(vectors.words.slice(0, 1000)));
}
console.log(JSON.stringify(seconds));
