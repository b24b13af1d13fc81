// Saves a small file of each kind with a built checkout, and what that build answers from them.
// Run it once for each new format version: node scripts/save-fixtures.js CHECKOUT test/fixtures/version-N
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { answersOf } from "../test/released/answers.js";
import { asText, randomDag, topicSentences } from "../test/samples.js";

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const { align, Embedding, expand, hierarchy, load, save, train } = await import(
  pathToFileURL(join(checkout, "dist/index.js"))
);
mkdirSync(folder, { recursive: true });

const lines = topicSentences(300, { topics: 5, words: 8, length: 6 }).map((tokens, index) =>
  index % 9 ? tokens : [...tokens, "new", "york"],
);
const corpus = join(folder, "corpus.txt");
writeFileSync(corpus, asText(lines));
const japanese = [
  ...readFileSync(join(import.meta.dirname, "../test/fixtures/japanese.txt"), "utf8").split("\n", 8),
  "猫が魚を食べた。ＵＳＢを買った。単語埋め込みを使う。",
];
const userDictionary = join(tmpdir(), "user-dictionary.txt");
writeFileSync(userDictionary, "単語埋め込み\n");

const small = { dim: 4, sample: 0, minCount: 1, threads: 1, epochs: 30 };
const plain = await train(corpus, small);
const turned = (vector) => [...vector.toReversed(), vector[0] - vector[1]];
const other = Embedding.from(plain.words.slice(0, 34).map((word) => [word, turned(plain.vector(word))]));
const files = {
  plain: [plain],
  float16: [plain, { precision: "float16" }],
  int8: [plain, { precision: "int8" }],
  subwords: [await train(corpus, { ...small, subwords: "2-3", buckets: 200 })],
  outputs: [await train(corpus, { ...small, keepOutputs: true })],
  phrases: [await train(corpus, { ...small, phrases: [{ words: ["new", "york"] }] })],
  japanese: [await train(japanese, { ...small, lemma: true, lowercase: true, pos: "名詞,動詞" })],
  "user-dictionary": [await train(japanese, { ...small, lemma: true, pos: "名詞", userDictionary })],
  expanded: [(await expand(other, plain, { names: ["news"] })).embedding],
  hierarchy: [(await hierarchy(randomDag(20, 0.2), { dim: 3, threads: 1 })).embedding],
};
const answers = {};
for (const [name, [embedding, options]] of Object.entries(files)) {
  const path = join(folder, `${name}.safetensors`);
  await save(embedding, path, options);
  answers[name] = answersOf(await load(path));
}
rmSync(userDictionary);

const { map } = await align(plain, other, { method: "local" });
await map.save(join(folder, "local.map"));
answers.mapped = answersOf(await map.apply(plain));

const controller = new AbortController();
const onEpoch = ({ epoch }) => epoch === 10 && controller.abort();
const checkpoint = join(folder, "plain.checkpoint");
await train(corpus, { ...small, checkpoint, onEpoch, signal: controller.signal }).catch(() => {});
writeFileSync(join(folder, "answers.json"), `${JSON.stringify(answers)}\n`);
