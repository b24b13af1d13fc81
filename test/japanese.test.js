import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTokenizer, load, save, tokenize, train } from "../dist/index.js";
import { collect, fixture, scratch, umekomi } from "./support.js";

const DEBIAN = "/var/lib/mecab/dic";
const SHIPPED = join(import.meta.dirname, "../ipadic");
const TEXT = fixture("japanese.txt");
const raw = { tokenizer: "japanese", normalize: false };
const split = createTokenizer(raw);

// CI installs MeCab and must not skip this.
describe.runIf(process.env.CI || existsSync(`${DEBIAN}/juman-utf8`))("against the real MeCab", () => {
  test.each([
    ["the shipped dictionary", undefined, "ipadic-utf8", 6],
    ["Debian's IPADIC", `${DEBIAN}/ipadic-utf8`, "ipadic-utf8", 6],
    ["Debian's JUMAN", `${DEBIAN}/juman-utf8`, "juman-utf8", 4],
  ])("surfaces, base forms and parts of speech are equal with %s", async (_, mecabDictionary, theirs, lemmaField) => {
    const sentences = execFileSync("mecab", ["-d", `${DEBIAN}/${theirs}`, TEXT], { encoding: "utf8" })
      .split("EOS\n")
      .slice(0, -1);
    const expected = sentences.map((sentence) =>
      sentence
        .split("\n")
        .slice(0, -1)
        .map((line) => {
          const [surface, feature] = line.split("\t");
          const fields = feature.split(",");
          const tag = fields
            .slice(0, 4)
            .filter((field) => field !== "*")
            .join("-");
          return { surface, tagged: `${fields[lemmaField] === "*" ? surface : fields[lemmaField]}/${tag}` };
        }),
    );
    const ours = (options) => collect(tokenize(TEXT, { ...raw, mecabDictionary, ...options }));
    expect(await ours({})).toEqual(expected.map((tokens) => tokens.map(({ surface }) => surface)));
    expect(await ours({ lemma: true, tags: true })).toEqual(
      expected.map((tokens) => tokens.map(({ tagged }) => tagged)),
    );
  });
});

test("base forms and parts of speech can be chosen", () => {
  expect(createTokenizer({ lemma: true })("猫が魚を食べた。")).toEqual(["猫", "が", "魚", "を", "食べる", "た", "。"]);
  expect(createTokenizer({ pos: "名詞-固有名詞,動詞" })("京都で魚を食べた。")).toEqual(["京都", "食べ"]);
  expect(() => createTokenizer({ pos: "noun" })("猫")).toThrow(/no part of speech "noun"/);
  expect(() => createTokenizer({ lemma: true, tokenizer: "words" })("猫")).toThrow(
    /`lemma` needs `tokenizer: "japanese"`/,
  );
});

test.each(["japanese", "words", "whitespace"])("the %s tokenizer drops nothing but spaces", (tokenizer) => {
  const splitAll = createTokenizer({ tokenizer, normalize: false });
  const odd = fc.constantFrom(
    "猫",
    "が",
    "食べ",
    "カ",
    "ー",
    "a",
    "7",
    ".",
    "'",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "😀",
    "\u200d",
    "\u0301",
    "\ud800",
    "\ufffd",
    "\uffff",
    "ก",
  );
  fc.assert(
    fc.property(fc.string({ unit: odd, maxLength: 80 }), (text) => {
      expect(splitAll(text).join("")).toBe(text.replace(/[ \t\r\n]/g, ""));
    }),
    { numRuns: 400 },
  );
});

test.each(["も", "ア", "a", "東京", "😀", "あ "])("a long line of %j alone passes through whole", async (unit) => {
  const text = unit.repeat(150_000);
  const lines = await collect(tokenize([text], raw));
  expect(lines.length === 1 && lines[0].join("") === text.replaceAll(" ", "")).toBe(true);
});

test("the corpus cases give their stated results", async () => {
  const cases = JSON.parse(readFileSync(fixture("inputs/cases.json")));
  const { withEncodingShiftJis } = cases.find(({ file }) => file === "shift-jis.txt");
  const { tokensEndWith } = cases.find(({ file }) => file === "emoji.txt");
  expect(await collect(tokenize(fixture("inputs/shift-jis.txt"), { encoding: "shift_jis" }))).toEqual([
    withEncodingShiftJis,
  ]);
  expect((await collect(tokenize(fixture("inputs/emoji.txt"))))[0].slice(-3)).toEqual(tokensEndWith);
});

describe("dictionaries", () => {
  test.each([
    ["a word a line", "\ufeff単語埋め込み\r\n\r\n", "単語埋め込み"],
    ["CSV without ids", "単語埋め込み,,,,名詞,固有名詞,一般,*,*,*,ウメコミ,*,*\n", "ウメコミ"],
    ["full CSV", '"単語埋め込み",1288,1288,100,名詞,固有名詞,一般,*,*,*,"a,b",*,*', "a,b"],
  ])("a user's dictionary may be %s", (_, text, lemma) => {
    expect(split("単語埋め込みを使う").length).toBeGreaterThan(3);
    expect(
      createTokenizer({ lemma: true, userDictionary: scratch().file("user.csv", text) })("単語埋め込みを使う"),
    ).toEqual([lemma, "を", "使う"]);
  });

  test("a faulty line of a user's dictionary is named", () => {
    const userDictionary = scratch().file("user.csv", "猫舌\n犬,9999,1,1,名詞\n");
    expect(() => createTokenizer({ userDictionary })("猫")).toThrow(/user.csv, line 2/);
  });

  test("a folder of sources is compiled, and the cheapest path wins", () => {
    const { folder, file } = scratch();
    file("matrix.def", "2 2\n0 0 0\n0 1 0\n1 0 0\n1 1 30\n");
    file("char.def", "DEFAULT 0 1 0\nSPACE 0 1 0\n0x0020 SPACE\n");
    file("unk.def", "DEFAULT,0,0,999,x\nSPACE,0,0,999,x\n");
    file("words.csv", "a,1,1,10,x\nb,1,1,10,x\nab,1,1,45,x\nc,0,0,10,x\nac,1,1,45,x\n");
    // a + b costs 10 + 30 + 10, more than ab; a + c costs 20, less than ac.
    expect(["ab", "ac"].map(createTokenizer({ mecabDictionary: folder }))).toEqual([["ab"], ["a", "c"]]);
  });

  test.each(["sys.dic", "unk.dic", "matrix.bin", "char.bin"])("a cut %s is an error", (name) => {
    const { folder, file } = scratch();
    cpSync(SHIPPED, folder, { recursive: true });
    truncateSync(file(name), 1000);
    expect(() => createTokenizer({ mecabDictionary: folder })("猫")).toThrow(`${name} is damaged`);
  });
});

test("the native file keeps the text settings, and queries follow them", async () => {
  const path = scratch().file("model.safetensors");
  await save(await train(TEXT, { lemma: true, lowercase: true, minCount: 1, sample: 0, dim: 4 }), path);
  const embedding = await load(path);
  expect(embedding.textSettings).toMatchObject({ tokenizer: "japanese", lemma: true, lowercase: true });
  expect(embedding.vector("買いました")).toEqual(embedding.vector("買う"));
  expect(embedding.vector("ＵＳＢ")).toEqual(embedding.vector("usb"));
  expect(embedding.has("東京駅前")).toBe(false);
});

test("the command is a filter with a line for each line", () => {
  const { stdout, stderr } = umekomi(["tokenize"], {
    input: " 猫が魚を食べた。 \r\n\r\nＰＣとｶﾒﾗ https://example.com/a?b=1 です",
  });
  expect(stdout).toBe("猫 が 魚 を 食べ た 。\n\nPC と カメラ です\n");
  expect(stderr).toMatch(/--tokenizer japanese/);
  expect(umekomi(["tokenize", "--no-normalize", "--quiet"], { input: "ＰＣを使う" }).stdout).toBe("ＰＣ を 使う\n");
});
