import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { resolveOptions } from "../dist/options.js";
import { Pool } from "../dist/runtime/pool.js";
import { encodeCorpus } from "../dist/text/corpus/encode.js";
import { readSpool, Spool } from "../dist/text/corpus/spool.js";
import { corpusOptions } from "../dist/text/options.js";
import { scratch } from "./support.js";

/** Each document as [id, labels, its tokens with spaces between]. */
function decodedDocuments(corpus, { labelField, ...options } = {}) {
  const settings = { ...resolveOptions(corpusOptions, options), labelField };
  return Spool.use((spool) =>
    Pool.use(undefined, undefined, async (pool) => {
      const { table, documents } = await encodeCorpus(corpus, settings, { pool, spool, keepsDocuments: true });
      const words = [];
      table.forEach((id, _, spell) => {
        words[id] = spell();
      });
      return documents.map(({ id, labels, offset, length }) => {
        const ids = new Uint32Array(length);
        readSpool(spool.descriptor, offset, ids);
        return [
          id,
          labels,
          [...ids]
            .filter(Boolean)
            .map((word) => words[word])
            .join(" "),
        ];
      });
    }),
  );
}

test("a folder's documents are its files, with their paths and their folders' names", async () => {
  const { folder, file } = scratch();
  for (const name of ["film", "sport"]) mkdirSync(file(name));
  file("film/a.txt", "猫が魚を食べた。\r\n\r\n犬も来た");
  file("film/empty.txt", "");
  file("sport/b.txt", "野球を見る\n");
  expect(await decodedDocuments(folder)).toEqual([
    ["film/a.txt", ["film"], "猫 が 魚 を 食べ た 。 犬 も 来 た"],
    ["film/empty.txt", ["film"], ""],
    ["sport/b.txt", ["sport"], "野球 を 見る"],
  ]);
});

test.each([
  ["a.jsonl", '{"id": 70, "text": "new york\\nnow", "kind": "x"}\n{"text": "b", "kind": ""}\n'],
  ["a.csv", 'ID,text,kind\n70,"new york\nnow",x\n,b,\n'],
])("a record of %s has its own id, or else its number", async (name, text) => {
  const options = { labelField: "kind", phrases: [{ words: ["new", "york"] }] };
  expect(await decodedDocuments(scratch().file(name, text), options)).toEqual([
    ["70", ["x"], "new_york now"],
    ["2", [], "b"],
  ]);
});

test.each(["whitespace", "words", "japanese"])(
  "each line of a text file is a document, across the chunks of the %s tokenizer",
  async (tokenizer) => {
    const lengthOf = (line) => (line === 9000 ? 300_000 : line % 7);
    const lines = Array.from({ length: 20_000 }, (_, line) =>
      Array(lengthOf(line))
        .fill("abcdefg".slice(line % 5))
        .join(" "),
    );
    const found = await decodedDocuments(scratch().file("lines.txt", `${lines.join("\n")}\n`), { tokenizer });
    expect([
      found.length,
      found.findIndex(([id, , text], line) => id !== String(line + 1) || text !== lines[line]),
    ]).toEqual([20_000, -1]);
  },
);
