import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { coverage, createTokenizer, documents, Embedding, tokenize, train } from "../dist/index.js";
import { collect, fixture, scratch, umekomi } from "./support.js";

describe("choosing a tokenizer", () => {
  test.each([
    ["japanese", "猫が好き"],
    ["japanese", "iPhone 15 を買った。画面がきれいで、電池も長持ちする。"],
    ["whitespace", "猫 が 魚 を 食べ た 。\nスマートフォン を 買っ た 。"],
    ["whitespace", "new_york sku-123 c++ u.s. , said mr. smith ."],
    ["words", "Well, it isn't raining. (Not yet!)"],
    ["words", "我们今天去图书馆看书。"],
    ["words", "วันนี้อากาศดีมาก เราไปทะเลกันไหม"],
  ])("%s for %j", async (tokenizer, text) => {
    const notices = [];
    await collect(tokenize([text], { onNotice: (message) => notices.push(message) }));
    expect(notices[0]).toContain(`tokenizer: "${tokenizer}"`);
  });

  test("words keeps what belongs to a word, and parts the rest", () => {
    const tokens = createTokenizer({ tokenizer: "words" })(
      "“Don't”—a well-known café paid $3,000.50, see a.com...👩‍💻🇯🇵🇫🇷",
    );
    expect(tokens.join(" ")).toBe("“ Don't ” — a well-known café paid $ 3,000.50 , see a.com . . . 👩‍💻 🇯🇵 🇫🇷");
  });

  test.each(["我们今天去图书馆看书", "วันนี้อากาศดีมาก"])("words splits %s as Intl.Segmenter does", (text) => {
    const expected = Array.from(
      new Intl.Segmenter("und", { granularity: "word" }).segment(text),
      ({ segment }) => segment,
    );
    expect(createTokenizer()(text)).toEqual(expected);
  });

  test("normalisation changes widths and removes URLs, and nothing else", () => {
    const text = "Ａｂ１２\u3000ｶﾞｲﾄﾞ ①！ (http://a.example/x_y?z=1).";
    expect(createTokenizer({ tokenizer: "whitespace" })(text)).toEqual(["Ab12", "ガイド", "①！", "(", ")."]);
    expect(createTokenizer({ tokenizer: "whitespace", normalize: false, lowercase: true })("Ａ HTTP://a")).toEqual([
      "ａ",
      "http://a",
    ]);
  });
});

describe("folders", () => {
  function articles() {
    const { folder, file } = scratch();
    for (const name of ["sport/2026", "film", ".git"]) mkdirSync(file(name), { recursive: true });
    file("sport/2026/a.txt", "url\nball game");
    file("film/b.txt.gz", gzipSync("url\r\nscreen\r\nplay\r\n"));
    for (const name of ["film/LICENSE.txt", "README.md", "CHANGES", ".git/HEAD", "film/.DS_Store", "film/draft.tmp"])
      file(name, "no\nno");
    symlinkSync(folder, file("film/loop"));
    return { folder, file };
  }

  test("give labelled documents in order, and say what was left out", async () => {
    const notices = [];
    const found = await collect(
      documents(articles().folder, { skipLines: 1, exclude: ["*.tmp"], onNotice: (message) => notices.push(message) }),
    );
    expect(found).toEqual([
      { text: "screen\nplay", label: "film" },
      { text: "ball game", label: "sport" },
    ]);
    expect(notices).toEqual([
      expect.stringMatching(/2 files.*\.git.*CHANGES.*README.md.*\.DS_Store.*LICENSE.txt.*1 by `exclude`/),
    ]);
  });

  test("are not overwritten by the output", () => {
    const { folder, file } = articles();
    expect(umekomi(["train", folder, "-o", file("sport/2026/a.txt")]).stderr).toMatch(/also the input/);
  });

  test("--exclude may be repeated, and may name a folder", () => {
    expect(umekomi(["tokenize", articles().folder, "--exclude", "sport/", "--exclude", "**/*.tmp"]).stdout).toBe(
      "url\nscreen\nplay\n",
    );
  });
});

describe("records", () => {
  const expected = [
    { text: 'a, "b"\nc', label: "x" },
    { text: "d", label: "7" },
  ];
  test.each([
    ["a.jsonl", '{"Body": "a, \\"b\\"\\r\\nc", "kind": "x"}\n\n{"kind": 7, "body": "d"}'],
    ["a.csv", 'kind,body\nx,"a, ""b""\nc"\n7,d\n'],
    ["spreadsheet.csv", '\ufeffMy notes;\r\n\r\nBody;Kind;\r\n"a, ""b""\r\nc";x;\r\n;;\r\nd;7;'],
    ["a.tsv", 'kind\tbody\nx\t"a, ""b""\nc"\n7\td\n'],
  ])("%s gives its documents", async (name, text) => {
    expect(await collect(documents(scratch().file(name, text), { textField: "body", labelField: "kind" }))).toEqual(
      expected,
    );
  });

  test("TSV without a header or quoting is read by column number", async () => {
    const path = scratch().file("a.tsv", 'x\t"Well" he said\ny\t"open\n');
    expect(await collect(documents(path, { textField: "2", labelField: "1" }))).toEqual([
      { text: '"Well" he said', label: "x" },
      { text: '"open', label: "y" },
    ]);
  });

  test("rows that straddle the pieces of a large file stay whole", async () => {
    const texts = Array.from({ length: 60_000 }, (_, index) => `行 ${index},\n"${"x".repeat(index % 50)}"`);
    const path = scratch().file(
      "a.csv",
      `text\r\n${texts.map((text) => `"${text.replaceAll('"', '""')}"\r\n`).join("")}`,
    );
    expect((await collect(documents(path))).map(({ text }) => text).join("|") === texts.join("|")).toBe(true);
  });

  test.each([
    ["a.jsonl", '{"text": "a"}\n{"text": "b"\n', /a.jsonl, line 2.*not valid JSON/],
    ["a.jsonl", '{"body": "a", "id": 1}\n', /line 1.*"body", "id".*`textField`/],
    ["a.csv", "id,body\n1,a\n", /line 1.*"id", "body".*`textField`/],
    ["a.csv", 'id,text\n1,"a\nb"\n2,c, d\n', /line 4.*3 cells/],
    ["a.csv", 'id,text\n1,a\n2,"b, c\n3,c\n', /line 3.*quotation mark/],
  ])("a faulty %s is refused with its line: %j", async (name, text, message) => {
    await expect(collect(documents(scratch().file(name, text)))).rejects.toThrow(message);
  });
});

describe.each(["gz", "bz2", "xz"])("a .%s archive", (extension) => {
  // Each is two streams, one after the other, as parallel compressors write.
  const bytes = readFileSync(fixture(`two-streams.txt.${extension}`));

  test("is read to its end", async () => {
    expect(await collect(tokenize(scratch().file("archive", bytes)))).toEqual([
      ["first", "stream"],
      ["second", "stream"],
    ]);
  });

  test("that is cut or changed is an error, not a shorter corpus", async () => {
    const { file } = scratch();
    const half = bytes.indexOf(bytes.subarray(0, 3), 3);
    const cuts = [...bytes.keys()]
      .filter((length) => length >= 12 && length !== half)
      .map((length) => bytes.subarray(0, length));
    for (const broken of [
      ...cuts,
      Buffer.from(bytes).fill(0x55, 28, 30),
      Buffer.from(bytes).fill(0x55, half + 28, half + 30),
    ]) {
      await expect(
        collect(tokenize(file("archive", broken))),
        `${broken.length} of ${bytes.length} bytes`,
      ).rejects.toThrow(/damaged/);
    }
  });
});

describe("coverage", () => {
  const knowing = (...words) => Embedding.from(words.map((word) => [word, [1]]));

  test("counts gaps, overlaps, and misses by case or width", async () => {
    const found = await coverage(["a a a b b c D D D D e"], [knowing("a", "b", "ｄ"), knowing("a", "c")], { top: 1 });
    expect(found).toEqual({
      words: 5,
      tokens: 11,
      embeddings: [
        {
          missing: { words: 3, tokens: 6 },
          missingShare: 6 / 11,
          caseOrWidth: { words: 1, tokens: 4 },
          mostFrequent: [{ word: "D", count: 4 }],
        },
        {
          missing: { words: 3, tokens: 7 },
          missingShare: 7 / 11,
          caseOrWidth: { words: 0, tokens: 0 },
          mostFrequent: [{ word: "D", count: 4 }],
        },
      ],
      regions: [
        { knownTo: [], words: 2, tokens: 5 },
        { knownTo: [0], words: 1, tokens: 2 },
        { knownTo: [1], words: 1, tokens: 1 },
        { knownTo: [0, 1], words: 1, tokens: 3 },
      ],
    });
  });

  test("splits text as the embedding's training did, unless told otherwise", async () => {
    const text = fixture("japanese.txt");
    const embedding = await train(text, { lemma: true, minCount: 1, sample: 0, dim: 2 });
    expect((await coverage(text, embedding)).embeddings[0].missing.words).toBe(0);
    expect((await coverage(text, embedding, { lemma: false })).embeddings[0].missing.words).toBeGreaterThan(10);
  });

  test("the command prints every region", () => {
    const vectors = ["no-header.txt", "duplicate.vec"].flatMap((name) => ["--vectors", fixture(`inputs/${name}`)]);
    const { stdout } = umekomi(["coverage", "-", ...vectors], { input: "fox fox about owl" });
    expect(stdout).toMatch(
      /Known to A and B +1 +33.3% +2 +50.0%\nKnown to B only +0.*\nKnown to A only +1.*\nKnown to none +1/,
    );
  });
});
