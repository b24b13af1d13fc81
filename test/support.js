import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Embedding } from "../dist/index.js";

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

export function startUmekomi(args, options) {
  return spawn(process.execPath, [COMMAND, ...args], options);
}

/** Seeded uniform numbers in [0, 1), by Park and Miller's generator. */
export function uniform(seed) {
  let state = (seed * 7919 + 104729) % 2147483647;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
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

export const rowsOf = (embedding) => embedding.words.map((word) => [...embedding.vector(word)]);

/** Sentences that each keep to one topic. Word 7 of topic 3 is "t3w7". */
export function topicSentences(count, { topics = 8, words = 25, length = 12 } = {}) {
  const random = uniform(5);
  return Array.from({ length: count }, () => {
    const topic = Math.floor(random() * topics);
    return Array.from({ length }, () => `t${topic}w${Math.floor(random() ** 1.5 * words)}`);
  });
}

export const asText = (sentences) => sentences.map((tokens) => `${tokens.join(" ")}\n`).join("");

/** The share of each word's five nearest that have its topic. */
export function topicPurity(embedding) {
  const topic = (word) => word.split("w")[0];
  const hits = embedding.words.flatMap((word) =>
    embedding.similar(word, { top: 5 }).map((near) => topic(near.word) === topic(word)),
  );
  return hits.filter(Boolean).length / hits.length;
}
