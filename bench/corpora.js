import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { measure, scratch, umekomi } from "./process.js";

const texts = new Map();

/** The first lines of enwiki.txt, or of Kyoto's tokens, that reach so many million tokens. */
export function corpusOf(data, language, millions) {
  if (!texts.has(language)) {
    const tokenized = () => measure(umekomi("tokenize", join(data, "kyoto.ja.txt"))).stdout;
    texts.set(language, language === "en" ? readFileSync(join(data, "enwiki.txt"), "utf8") : tokenized());
  }
  const lines = [];
  let tokens = 0;
  for (const line of texts.get(language).split("\n")) {
    if (tokens >= millions * 1e6) break;
    lines.push(line);
    tokens += line.split(" ").length;
  }
  const path = join(scratch, `${language}-${millions}.txt`);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}
