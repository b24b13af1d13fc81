import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { convert, Embedding, InputError, info, load, save, train } from "../dist/index.js";
import { ByteReader } from "../dist/io/bytes/byte-reader.js";
import { unpacked } from "../dist/io/bytes/compression.js";
import { formatLines, parseLines } from "../dist/io/formats/decimals.js";
import { readBinaryRows } from "../dist/io/formats/word2vec-binary.js";
import { readTextRows } from "../dist/io/formats/word2vec-text.js";
import { readVectorFile } from "../dist/io/reading/read.js";
import { fromHalves, toHalves } from "../dist/math/float16.js";
import { collect, fixture, randomEmbedding, renamed, rowsOf, scratch, topicSentences, umekomi } from "./support.js";

const FORMATS = ["safetensors", "word2vec-text", "word2vec-binary", "glove", "fasttext", "npy", "parquet", "projector"];
const cases = JSON.parse(readFileSync(fixture("inputs/cases.json"))).filter(
  ({ kind, vectors, error, file }) => kind === "vectors" && (vectors || error) && file !== "table.floret",
);
const float32s = fc.float({ noNaN: true, noDefaultInfinity: true });

const embeddingOf = (contents) => new Embedding(contents);

const seekableBytes = (bytes) => ({
  size: bytes.length,
  readAt: async (target, start) => target.set(bytes.subarray(start, start + target.length)),
});

/** `words` is the list that lies beside the file, for the formats that have one. */
async function readChunks(chunks, words) {
  const stream = async function* () {
    yield* chunks;
  };
  const seekable = async (reader) =>
    new ByteReader(seekableBytes(Buffer.concat(await collect(reader.pieces()))), "test");
  const labels = async () => words && { name: "labels", text: words.join("\n") };
  return embeddingOf(
    await readVectorFile(await unpacked(new ByteReader(stream(), "test")), { encoding: "utf-8", seekable, labels }),
  );
}

describe("files from other tools", () => {
  test.each(cases.filter(({ error }) => !error))("$file: $what", async ({ file, words, vectors, notice }) => {
    const notices = [];
    const embedding = await load(fixture(`inputs/${file}`), { onNotice: (message) => notices.push(message) });
    expect(embedding.words).toEqual(words);
    expect(rowsOf(embedding)).toEqual(vectors.map((vector) => vector.map(Math.fround)));
    expect(notices).toEqual(notice ? [expect.stringContaining(notice)] : []);
  });

  const messages = {
    "short.vec": /after 3 of the 5 rows/,
    "cut.bin": /ends in row 3/,
    "ragged.vec": /line 3.*2 numbers/,
    "diverged.vec": /line 3.*"owl"/,
    "huge-header.bin": /header/,
    "web-page.vec": /HTML/,
    "lfs-pointer.bin": /Git LFS pointer/,
  };
  test.each(cases.filter(({ error }) => error))("$file: $what", async ({ file }) => {
    await expect(load(fixture(`inputs/${file}`))).rejects.toThrow(messages[file]);
  });

  test.each([
    ["tabs", "a\t1\t2.5\nb\t3\t4\n"],
    ["a tab after the word", "2 2\na\t1 2.5\nb\t3 4\n"],
    ["aligned columns", "\n 2  2\n  a   1  2.5\n\n  b   3  4"],
  ])("text with %s reads as a clean file does", async (_, text) => {
    const embedding = await readChunks([Buffer.from(text)]);
    expect([embedding.words, rowsOf(embedding)]).toEqual([
      ["a", "b"],
      [
        [1, 2.5],
        [3, 4],
      ],
    ]);
  });

  test.each([
    ["", /is empty/],
    ["2 2\ra 1 2.5\rb 3 4\r", /carriage returns/],
    ["1 2\na 1 2\nb 3 4\n", /line 3.*only 1 row/],
    ["2 2\na 1 2 3\nb 3 4 5\n", /3 numbers in each row.*header says 2/],
    ["a 1 2\nb 0.5 4 5\nc 1 2\n", /line 2.*3 numbers in place of 2/],
    ["2 2\na 1 2\nb 3,5 4\n", /line 3.*"3,5" is not a number/],
    ["2 2\na 1 2\nb 3 1e39\n", /line 3.*infinity/],
    ["just some words\n", /no known vector format/],
  ])("%j is refused with its cause", async (text, message) => {
    await expect(readChunks([Buffer.from(text)])).rejects.toThrow(message);
  });

  test("words whose bad bytes decode alike keep their own vectors", async () => {
    const embedding = await readChunks([Buffer.from("2 1\na\xe7 1\na\xe8 2\n", "latin1")]);
    expect(rowsOf(embedding)).toEqual([[1], [2]]);
  });
});

describe.each(FORMATS)("%s", (format) => {
  test("a round trip keeps every word and every bit", async () => {
    const path = scratch().file("vectors");
    const word = fc
      .string({ unit: fc.constantFrom(...'a1.#"\\\u00a0\u3000猫😀'), minLength: 1 })
      .filter((each) => format !== "projector" || each.trim());
    const entries = fc.integer({ min: 2, max: 9 }).chain((dim) =>
      fc.uniqueArray(fc.tuple(word, fc.array(float32s, { minLength: dim, maxLength: dim })), {
        minLength: 1,
        selector: ([key]) => key,
      }),
    );
    await fc.assert(
      fc.asyncProperty(entries, async (given) => {
        await save(Embedding.from(given), path, { format });
        const loaded = await load(path);
        expect(loaded.words.map((key) => [key, [...loaded.vector(key)]])).toEqual(given);
      }),
    );
  });

  test("a large file reads the same in odd chunks and through gzip", async () => {
    const path = scratch().file("vectors");
    const embedding = randomEmbedding(12000, 101);
    await save(embedding, path, { format });
    const bytes = readFileSync(path);
    const chunks = Array.from({ length: Math.ceil(bytes.length / 99991) }, (_, index) =>
      bytes.subarray(index * 99991, (index + 1) * 99991),
    );
    const digest = ({ words, matrix }) =>
      Buffer.concat([Buffer.from(words.join()), ...matrix.blocks.map((block) => Buffer.from(block.slice().buffer))]);
    for (const source of [chunks, [gzipSync(bytes, { level: 1 })]])
      expect(digest(await readChunks(source, embedding.words)).equals(digest(embedding))).toBe(true);
    expect((await info(path)).format).toBe(format);
  });

  test("a chunk may end at any byte", async () => {
    const path = scratch().file("vectors");
    const embedding = renamed(randomEmbedding(3, 3), (word) => `猫${word}`);
    await save(embedding, path, { format });
    const bytes = readFileSync(path);
    // The format is told from the first chunks together, so the readers are also run on their own.
    const direct = {
      "word2vec-binary": readBinaryRows,
      "word2vec-text": (reader, shape, context) => readTextRows(reader, shape, 2, context),
    }[format];
    const read = (chunks) =>
      direct(new ByteReader(Readable.from(chunks), "test"), { rows: 3, dim: 3 }, { encoding: "utf-8" }).then(
        embeddingOf,
      );
    const splits = (all) =>
      [...all.keys()]
        .map((at) => [all.subarray(0, at), all.subarray(at)])
        .concat([[...all].map((byte) => Buffer.of(byte))]);
    const results = [
      ...splits(bytes).map((chunks) => readChunks(chunks, embedding.words)),
      ...(direct ? splits(bytes.subarray(4)).map(read) : []),
    ];
    for (const loaded of await Promise.all(results))
      expect([loaded.words, rowsOf(loaded)]).toEqual([embedding.words, rowsOf(embedding)]);
  });

  test("a cut or changed file gives a result or our own error", async () => {
    const path = scratch().file("vectors");
    await save(randomEmbedding(4, 3), path, { format });
    for (const bytes of [readFileSync(path), gzipSync(readFileSync(path))]) {
      for (let at = 0; at < bytes.length; at++) {
        for (const broken of [
          bytes.subarray(0, at),
          ...[0, 0x39, 0xff].map((byte) => Buffer.from(bytes).fill(byte, at, at + 1)),
        ]) {
          const outcome = await readChunks([broken], ["w0", "w1", "w2", "w3"]).catch((error) => error);
          expect(outcome instanceof Embedding || outcome instanceof InputError, String(outcome)).toBe(true);
        }
      }
    }
  });
});

describe("decimals", () => {
  test("a float32 is written in the fewest digits that read back", () => {
    const everyday = fc
      .integer({ min: -1e9, max: 1e9 })
      .chain((digits) => fc.integer({ min: 0, max: 12 }).map((places) => Math.fround(digits / 10 ** places)));
    fc.assert(
      fc.property(fc.oneof(float32s, everyday), (value) => {
        const text = String(formatLines(Float32Array.of(value), 1, undefined, " ")).trim();
        expect(Math.fround(Number(text))).toBe(value);
        const digits = text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length;
        if (digits > 1) expect(Math.fround(Number(value.toPrecision(digits - 1)))).not.toBe(value);
      }),
      { numRuns: 5000 },
    );
  });

  test("every finite float16 comes back, and a tie goes to the even one", () => {
    const all = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).filter((bits) => (bits & 0x7c00) !== 0x7c00);
    const values = new Float32Array(all.length);
    fromHalves(all, values);
    expect([values[1], values[0x3c00], values[0x7bff]]).toEqual([2 ** -24, 1, 65504]);
    expect(Buffer.from(toHalves(values).buffer).equals(Buffer.from(all.buffer))).toBe(true);
    const ties = values.slice(0, 0x7bff).map((value, bits) => (value + values[bits + 1]) / 2);
    expect(toHalves(ties).every((bits, below) => bits === below + (below % 2))).toBe(true);
  });

  test.each([/^-?\d\.\d{0,16}$/, /^[-+]?(\d{1,20}\.?\d{0,20}|\.\d{1,20})([eE][-+]?[0-3]?\d)?$/])(
    "reading %s agrees with Number",
    (shape) => {
      fc.assert(
        fc.property(fc.stringMatching(shape), (text) => {
          const [{ values }] = parseLines(Buffer.from(`${text}\n`), 1, false);
          expect(values[0]).toBe(Math.fround(Number(text)));
        }),
        { numRuns: 2000 },
      );
    },
  );
});

describe("the native file", () => {
  test("keeps counts, and words that no other format can", async () => {
    const { file } = scratch();
    const embedding = await train(
      topicSentences(50).map((tokens) => [...tokens, "new york", "a\nb"]),
      { dim: 3 },
    );
    await save(embedding, file("kept.safetensors"));
    const loaded = await load(file("kept.safetensors"));
    expect([loaded.words, loaded.count("new york")]).toEqual([embedding.words, 50]);
    await expect(save(embedding, file("refused.vec"))).rejects.toThrow(/"new york".*\.safetensors/);
  });

  test("of version 1 opens", async () => {
    const embedding = await load(fixture("version-1.safetensors"));
    expect([embedding.words, rowsOf(embedding), embedding.count("猫")]).toEqual([
      ["fox", "猫"],
      [
        [1, 2, 3],
        [-7, 0.5, 9],
      ],
      4,
    ]);
  });

  test("answers a command from the disk as it does from memory, and shows damage there too", async () => {
    const { file } = scratch();
    const embedding = randomEmbedding(3000, 37);
    await save(embedding, file("whole.safetensors"));
    const similar = (name) => umekomi(["similar", file(name), "w2999", "--json"]);
    expect(JSON.parse(similar("whole.safetensors").stdout)[0].neighbors).toEqual(embedding.similar("w2999"));
    file("broken", readFileSync(file("whole.safetensors")).fill(0xff, 200_000, 200_004));
    expect(similar("broken").stderr).toMatch(/damaged: row .* NaN/);
  });

  test("of a later version is refused", async () => {
    const later = Buffer.from(
      readFileSync(fixture("version-1.safetensors"), "latin1").replace('"version":"1"', '"version":"9"'),
      "latin1",
    );
    await expect(readChunks([later])).rejects.toThrow(/version 9.*Update/);
  });
});

describe("saving", () => {
  test("a failure or an abort leaves the old file and nothing else", async () => {
    const { folder, file } = scratch();
    const path = file("old.vec", "old");
    await expect(save(Embedding.from([["a b", [1]]]), path)).rejects.toThrow(InputError);
    await expect(save(randomEmbedding(20000, 100), path, { signal: AbortSignal.timeout(5) })).rejects.toThrow(
      /timeout/,
    );
    expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["old.vec"], "old"]);
  });

  test("a private file stays private, and a link is followed", async () => {
    const { file } = scratch();
    chmodSync(file("private.bin", "old"), 0o600);
    symlinkSync(file("private.bin"), file("link.bin"));
    await convert(fixture("inputs/no-header.txt"), file("link.bin"));
    expect(readFileSync(file("private.bin"))).toEqual(readFileSync(fixture("inputs/row-newline.bin")));
    expect(statSync(file("private.bin")).mode & 0o777).toBe(0o600);
  });
});
