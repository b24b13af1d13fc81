import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Embedding } from "../dist/index.js";
import { uniform } from "./samples.js";

export * from "./samples.js";

export const COMMAND = join(import.meta.dirname, "../dist/cli/main.js");
export const fixture = (name) => join(import.meta.dirname, "fixtures", name);

/** A folder for one test. `file(name)` is a path in it, and `file(name, content)` writes there too. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "umekomi-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = (name, content) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, file };
}

export function umekomi(args, options) {
  return spawnSync(process.execPath, [COMMAND, ...args], { encoding: "utf8", ...options });
}

/** Runs the command from a shell script, in which "$@" stands for it. */
export function umekomiInShell(script, args, options) {
  return spawnSync("sh", ["-c", script, "sh", process.execPath, COMMAND, ...args], { encoding: "utf8", ...options });
}

/** Runs an ES module in a process of its own, where it can import "umekomi". */
export function runProgram(code, { flags = [], shell = 'exec "$@"' } = {}) {
  const args = ["-c", shell, "sh", process.execPath, ...flags, "--input-type=module", "-e", code];
  return spawnSync("sh", args, { encoding: "utf8", cwd: join(import.meta.dirname, "..") });
}

/** Lets one test start this many threads on any machine. Returns the workers that start while it runs. */
export function withCores(count) {
  const workers = [];
  const onWorker = (worker) => workers.push(worker);
  vi.stubEnv("UMEKOMI_CORES", String(count));
  process.on("worker", onWorker);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    process.off("worker", onWorker);
  });
  return workers;
}

/** Lets one test run as in a container with so many bytes. */
export function withRam(bytes) {
  const spy = vi.spyOn(process, "constrainedMemory").mockReturnValue(bytes);
  onTestFinished(() => spy.mockRestore());
}

export function startUmekomi(args, options) {
  return spawn(process.execPath, [COMMAND, ...args], options);
}

export function gaussians(count, random) {
  return Array.from({ length: count }, () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
}

export const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
export const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

export function randomEmbedding(size, dim, seed = 1) {
  const random = uniform(seed);
  return Embedding.from(Array.from({ length: size }, (_, row) => [`w${row}`, gaussians(dim, random)]));
}

export const firstWords = (embedding, count) =>
  Embedding.from(
    embedding.words.slice(0, count).map((word) => [word, embedding.vector(word)]),
    { space: embedding.space },
  );

export const renamed = (embedding, rename) =>
  Embedding.from(embedding.words.map((word, row) => [rename(word, row), embedding.vector(word)]));

/** The same hidden points seen through a random linear map, with noise. */
export function linearView(points, dim, seed, noise = 0) {
  const random = uniform(seed);
  const axes = Array.from({ length: dim }, () => gaussians(points.dim, random));
  const project = (vector) => gaussians(dim, random).map((error, i) => dot(axes[i], vector) + noise * error);
  return Embedding.from(points.words.map((word) => [word, project(points.vector(word))]));
}

export const rowsOf = (embedding) => embedding.words.map((word) => [...embedding.vector(word)]);

/** The share of each word's five nearest that have its topic. */
export function topicPurity(embedding) {
  const topic = (word) => word.split("w")[0];
  const hits = embedding.words.flatMap((word) =>
    embedding.similar(word, { top: 5 }).map((near) => topic(near.word) === topic(word)),
  );
  return hits.filter(Boolean).length / hits.length;
}

/** The textbook formula. */
export function ballDistance(u, v) {
  const apart = u.reduce((sum, value, i) => sum + (value - v[i]) ** 2, 0);
  return Math.acosh(1 + (2 * apart) / ((1 - dot(u, u)) * (1 - dot(v, v))));
}

export function ancestorsByWalking(edges) {
  const parents = new Map(edges.flat().map((name) => [name, []]));
  for (const [child, parent] of edges) parents.get(child).push(parent);
  const above = (name) => {
    const found = new Set(parents.get(name));
    for (const ancestor of found) for (const next of parents.get(ancestor)) found.add(next);
    return found;
  };
  return new Map([...parents.keys()].map((name) => [name, above(name)]));
}

/** Nickel and Kiela's scores, by comparing all pairs. */
export function plainRanks(embedding, edges, distance = ballDistance) {
  const points = new Map(embedding.words.map((word) => [word, [...embedding.vector(word)]]));
  const ranks = [];
  const precisions = [];
  for (const [name, ancestors] of ancestorsByWalking(edges)) {
    const from = (other) => distance(points.get(name), points.get(other));
    const negatives = embedding.words.filter((other) => other !== name && !ancestors.has(other)).map(from);
    const nearer = [...ancestors]
      .map(from)
      .sort((a, b) => a - b)
      .map((limit) => negatives.filter((other) => other <= limit).length);
    ranks.push(...nearer.map((count) => count + 1));
    if (nearer.length > 0) precisions.push(mean(nearer.map((count, index) => (index + 1) / (index + 1 + count))));
  }
  return { meanRank: mean(ranks), map: mean(precisions) };
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
