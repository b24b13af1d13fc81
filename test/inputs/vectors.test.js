import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { convert, Embedding, load, save } from "../../dist/index.js";
import { randomEmbedding, renamed, rowsOf, scratch, umekomi } from "../support.js";
import { caseOf, input } from "./cases.js";

test.each([
  ["space-in-word.bin"],
  ["space-as-word.vec"],
  ["tab-after-word.txt"],
  ["uncounted-unk.txt"],
  ["windows-1252.vec", "", { encoding: "windows-1252" }],
  ["counted-vocabulary", "/vectors.npy"],
  ["indexed-metadata", "/vectors.tsv"],
])("%s has its stated words", async (file, member = "", options = {}) => {
  const { words, hasWords } = caseOf(file);
  expect((await load(input(file + member), options)).words).toEqual(words ?? hasWords);
});

test("the other cases are read, or refused with their cause", async () => {
  const { file } = scratch();
  expect((await load(input("vectors.tar.gz"))).size).toBe(3);
  expect(umekomi(["info", input("two-xz/v.npy.xz"), "--labels", input("two-xz/v.words.txt.xz")])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("ords"),
  });
  const scaled = await load(input("scaled-int8.safetensors"), { labels: file("two.txt", "a\nb\n") });
  expect(rowsOf(scaled).flat()).toEqual([0.1, 0.2, 0.3, 0.8, 1, 1.2].map((value) => expect.closeTo(value, 6)));
  await expect(convert(input("blank-words.vec"), file("m.tsv"))).rejects.toThrow(/Projector.*cannot hold/);
  await convert(input("no-ngrams.bin"), file("m.safetensors"));
  expect(rowsOf(await load(file("m.safetensors")))).toEqual(rowsOf(await load(input("no-ngrams.bin"))));
  await expect(load(input("table.floret"))).rejects.toThrow(/floret's/);
});

const bytesOf = (values, Type = Float32Array) => Buffer.from(Type.from(values).buffer);

test.each(["", "\n"])(
  "binary rows that end in %j may have any words with spaces, across many pieces",
  async (ending) => {
    const names = ["new york", "東京 タワー", "a b c", "route 66", "w", "abc def", " lead", "x 1234567"];
    const embedding = renamed(randomEmbedding(24_000, 20), (_, row) => names[row % 8].replace(/\S/, `${row}$&`));
    const rows = embedding.words.flatMap((word) => [
      Buffer.from(`${word} `),
      bytesOf(embedding.vector(word)),
      Buffer.from(ending),
    ]);
    const read = await load(scratch().file("m.bin", Buffer.concat([Buffer.from("24000 20\n"), ...rows])));
    expect(read.words).toEqual(embedding.words);
    expect(read.vector(read.words.at(-1))).toEqual(embedding.vector(read.words.at(-1)));
  },
);

describe("word lists beside a matrix", () => {
  const wordsOf = async (list) => {
    const { file } = scratch();
    await save(randomEmbedding(3, 2), file("m.npy"));
    return (await load(file("m.npy"), { labels: file("list", list) })).words;
  };

  test.each([
    "0\tthe\n1\tnew york\n2\tdog\n",
    "the\t9\nnew york\t5\ndog\t1\n",
    "the 9\nnew york 5\ndog 1\n",
    "1 the\n2 new york\n3 dog\n",
    ",0\n0,the\n1,new york\n2,dog\n",
    'word,count\n"the",9\n"new york",5\n"dog",1\n',
    "id\tclass\tname\n5\tA\tthe\n8\tA\tnew york\n9\tB\tdog\n",
    "word,count\nthe,9\nnew york,5\ndog,1",
    "word\tindex\ndog\t2\nthe\t0\nnew york\t1\n",
    '{"dog": 2, "the": 0, "new york": 1}',
    '["the", "new york", "dog"]',
    "    100 the\n     99 new york\n      7 dog\n",
    "index,word,count\n0,the,9\n1,new york,5\n2,dog,1\n",
  ])("%j has three words", async (list) => expect(await wordsOf(list)).toEqual(["the", "new york", "dog"]));

  test.each([[["doc 1", "doc 2", "doc 3"]], [["route 66", "apollo 11", "area 51"]], [["1,a", "2,b", "3,c"]]])(
    "our own list of %j reads back",
    async (words) => {
      const path = scratch().file("m.npy");
      await save(
        renamed(randomEmbedding(3, 2), (_, row) => words[row]),
        path,
      );
      expect((await load(path)).words).toEqual(words);
    },
  );
});

describe("tar archives", () => {
  const embedding = randomEmbedding(3000, 120);
  async function archive(...names) {
    const { folder, file } = scratch();
    file("run.py", "print(1)\n");
    for (const name of names) await save(embedding, file(name));
    spawnSync(
      "tar",
      ["czf", "all.tgz", "run.py", ...names.flatMap((name) => (name === "m.npy" ? [name, "m.words.txt"] : name))],
      { cwd: folder },
    );
    return file("all.tgz");
  }

  test.each(["m.vec", "m.npy", "m.safetensors"])("give their %s", async (name) => {
    const read = await load(await archive(name));
    expect([read.words, read.vector("w2999")]).toEqual([embedding.words, embedding.vector("w2999")]);
  });

  test("with several vector files need a member, and one that is cut is refused", async () => {
    const path = await archive("a.bin", "b.vec");
    await expect(load(path)).rejects.toThrow(/"a.bin", "b.vec".*`member`/);
    expect((await load(path, { member: "b.vec", limit: 5 })).size).toBe(5);
    await expect(load(scratch().file("cut.tgz", readFileSync(path).subarray(0, 500_000)))).rejects.toThrow(/damaged/);
  });
});

describe("another program's safetensors", () => {
  function loadTensors(tensors, metadata, options) {
    let end = 0;
    const entries = Object.entries(tensors).map(([name, [dtype, shape, bytes]]) => {
      end += bytes.length;
      return [name, { dtype, shape, data_offsets: [end - bytes.length, end] }];
    });
    const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
    const { file } = scratch();
    const path = file(
      "m.safetensors",
      Buffer.concat([
        bytesOf([header.length, 0], Uint32Array),
        header,
        ...Object.values(tensors).map((tensor) => tensor[2]),
      ]),
    );
    return load(path, { labels: file("words", "a\nb\n"), ...options }).then(rowsOf);
  }
  const codes = ["I8", [2, 3], bytesOf([1, 2, 3, -4, 5, 6], Int8Array)];
  const floats = ["F32", [2, 2], bytesOf([1, 2, 3, 4])];

  test("may have a header of 9 MB, and several matrices", async () => {
    expect(await loadTensors({ floats }, { vocabulary: "x".repeat(9e6) })).toEqual([
      [1, 2],
      [3, 4],
    ]);
    await expect(loadTensors({ input: floats, output: floats })).rejects.toThrow(/"input".*"output".*`member`/);
    expect(await loadTensors({ input: floats, output: floats }, {}, { member: "output" })).toHaveLength(2);
  });

  test("scales int8 by row, by column or as a whole, and refuses what it cannot", async () => {
    expect(await loadTensors({ codes, scales: ["F32", [2], bytesOf([2, 3])] })).toEqual([
      [2, 4, 6],
      [-12, 15, 18],
    ]);
    expect(await loadTensors({ codes, scales: ["F32", [3], bytesOf([1, 2, 3])] })).toEqual([
      [1, 4, 9],
      [-4, 10, 18],
    ]);
    expect(await loadTensors({ codes, scale: ["F32", [], bytesOf([2])] })).toEqual([
      [2, 4, 6],
      [-8, 10, 12],
    ]);
    const column = ["F32", [2, 1], bytesOf([2, 3])];
    await expect(loadTensors({ codes, scale: column, zero_point: column })).rejects.toThrow(/"codes".*"zero_point"/);
  });
});

test("Parquet with a label beside the word gives the word", async () => {
  const { parquetWriteBuffer } = await import("hyparquet-writer");
  const text = (name) => ({ name, type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" });
  const schema = [
    { name: "root", num_children: 3 },
    text("label"),
    text("word"),
    { name: "vector", converted_type: "LIST", repetition_type: "REQUIRED", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", type: "FLOAT", repetition_type: "REQUIRED" },
  ];
  const columnData = [
    { name: "label", data: ["pet", "pet"] },
    { name: "word", data: ["cat", "dog"] },
    {
      name: "vector",
      data: [
        [1, 2],
        [3, 4],
      ],
    },
  ];
  expect(
    (await load(scratch().file("m.parquet", Buffer.from(parquetWriteBuffer({ schema, columnData }))))).words,
  ).toEqual(["cat", "dog"]);
});

test("a comma after the word does not take in the first number", async () => {
  await expect(load(scratch().file("m.csv", "cat,0.1 0.2 0.3\ndog,0.4 0.5 0.6\n"))).rejects.toThrow(
    /no known vector format/,
  );
});

test("spaces in words are replaced on request, unless two words would meet", async () => {
  const path = scratch().file("m.vec");
  const embedding = Embedding.from([
    ["new york", [1, 0]],
    ["new_york", [0, 1]],
  ]);
  await expect(save(embedding, path)).rejects.toThrow(/`replaceSpaces: "_"`/);
  await expect(save(embedding, path, { replaceSpaces: "_" })).rejects.toThrow(/both be written as "new_york"/);
  await save(embedding, path, { replaceSpaces: "+" });
  expect((await load(path)).words).toEqual(["new+york", "new_york"]);
});
