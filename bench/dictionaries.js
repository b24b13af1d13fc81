// Large MeCab dictionaries against mecab-dict-index: compiling, opening, and the same tokens.
// Needs Debian's mecab-utils, mecab-ipadic-utf8 and unidic-mecab.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { Random } from "../dist/math/random.js";
import { measure, printMachine, scratch, startTable, umekomi } from "./process.js";

const [IPADIC, UNIDIC_SOURCES] = ["/var/lib/mecab/dic/ipadic-utf8", "/usr/share/mecab/dic/unidic"];
const INDEXER = ["/usr/lib/mecab/mecab-dict-index", "-f", "utf8", "-t", "utf8"];
const NEOLOGD_ENTRIES = 3_200_000;

const program = new Command().argument("<data>", "the folder with kyoto.ja.txt").parse();
const lines = readFileSync(join(program.args[0], "kyoto.ja.txt"), "utf8").split("\n");
const inScratch = (name) => join(scratch, name);
const [sample, oneLine] = [inScratch("sample.txt"), inScratch("line.txt")];
appendFileSync(sample, `${lines.slice(0, 50_000).join("\n")}\n`);
appendFileSync(oneLine, `${lines[0]}\n`);

/** NEologd's layout and size, with pieces of the text for words, so that they are met in it. */
function madeUpSeed() {
  const random = new Random(1);
  const below = (limit) => Math.floor(random.uniform() * limit);
  const runs = lines.flatMap((line) => line.match(/[ぁ-ヺー一-鿿]{12,}/g) ?? []);
  const kana = () => String.fromCharCode(0x30a2 + below(80));
  const entry = () => {
    const run = runs[below(runs.length)];
    const start = below(run.length - 10);
    const [word, reading] = [run.slice(start, start + 5 + below(8)), Array.from({ length: 12 }, kana).join("")];
    const unique = below(100) === 0 ? word : word.slice(0, -2) + kana() + kana();
    return `${unique},1288,1288,${below(12_000) - 3000},名詞,固有名詞,一般,*,*,*,${unique},${reading},${reading}\n`;
  };
  const path = inScratch("seed.csv");
  for (let done = 0; done < NEOLOGD_ENTRIES; done += 1e5)
    appendFileSync(path, Array.from({ length: 1e5 }, entry).join(""));
  execFileSync("xz", ["-1", "-k", "-T0", path]);
  return path;
}

function compare(name, ours, theirs, mecabFlags) {
  const output = inScratch(name);
  const [own, peer] = [umekomi("dictionary", ours, "-o", output), theirs].map(measure);
  const tokenize = (path, ...flags) =>
    measure(umekomi("tokenize", path, "--mecab-dictionary", output, "--tokenizer", "japanese", ...flags));
  const opening = [[], ["--lemma"]].map((flags) =>
    Math.min(...[1, 2, 3].map(() => tokenize(oneLine, ...flags).seconds)),
  );
  const [found, expected] = [
    tokenize(sample, "--no-normalize"),
    measure(["mecab", ...mecabFlags, "-b", 4e6, "-O", "", "-F", "%m ", "-U", "%m ", "-E", "\\n", sample]),
  ].map(({ stdout }) => stdout.split("\n").map((line) => line.trim()));
  const different = expected.filter((line, index) => line !== found[index]).length;
  const pair = (key, digits) => [own, peer].map((run) => run[key].toFixed(digits)).join(" / ");
  printRow(
    name,
    pair("seconds", 1),
    pair("megabytes", 0),
    opening.map((seconds) => seconds.toFixed(2)).join(" / "),
    `${different} of ${expected.length - 1}`,
  );
}

printMachine();
const seed = madeUpSeed();
const printRow = startTable(
  "Dictionary",
  "Compiling, s: umekomi / MeCab",
  "Peak MB",
  "One line, s: plain / --lemma",
  "Lines that differ",
);
const userDic = inScratch("seed.dic");
const indexSeed = [...INDEXER, "-d", "/usr/share/mecab/dic/ipadic", "-u", userDic];
compare("neologd", seed, [...indexSeed, seed], ["-d", IPADIC, "-u", userDic]);
// MeCab reads no xz, so its time is with that of unpacking.
const unpackFirst = ["sh", "-c", 'xz -dc "$0.xz" > "$0" && exec "$@" "$0"', seed];
compare("neologd-xz", `${seed}.xz`, [...unpackFirst, ...indexSeed], ["-d", IPADIC, "-u", userDic]);

// Without model.def, which MeCab would compile too, and which neither tool needs to analyse text.
const [sources, compiled] = [inScratch("sources"), inScratch("compiled")];
for (const folder of [sources, compiled]) mkdirSync(folder);
for (const name of [
  "char.def",
  "dicrc",
  "left-id.def",
  "right-id.def",
  "rewrite.def",
  "lex_3_1.csv",
  "matrix.def",
  "unk.def",
])
  symlinkSync(join(UNIDIC_SOURCES, name), join(sources, name));
symlinkSync(join(UNIDIC_SOURCES, "dicrc"), join(compiled, "dicrc"));
compare("unidic", sources, [...INDEXER, "-d", sources, "-o", compiled], ["-d", compiled]);
