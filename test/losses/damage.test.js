import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { align, InputError, info, load, SpaceMap, save, train } from "../../dist/index.js";
import { linearView, randomEmbedding, rowsOf, scratch, topicSentences } from "../support.js";

const sentences = topicSentences(40, { topics: 2, words: 3, length: 4 });
const options = { dim: 3, sample: 0, minCount: 1, threads: 1, epochs: 2 };

/** Flips the lowest bit of each byte in turn. Only a change that alters no answer may go unnoticed. */
async function expectEveryChangeNoticed(path, use) {
  const [bytes, { file }] = [readFileSync(path), scratch()];
  const expected = await use(file("copy", bytes));
  for (let at = 0; at < bytes.length; at++) {
    const outcome = await use(file("copy", Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1))).catch((error) => error);
    if (!(outcome instanceof InputError)) expect(outcome, `byte ${at}`).toEqual(expected);
  }
}

test("a checkpoint with a changed byte does not resume", async () => {
  const [checkpoint, controller] = [scratch().file("state"), new AbortController()];
  await train(sentences, {
    ...options,
    checkpoint,
    signal: controller.signal,
    onEpoch: () => controller.abort(),
  }).catch(() => {});
  await expectEveryChangeNoticed(checkpoint, async (path) =>
    rowsOf(await train(sentences, { ...options, checkpoint: path, resume: true })),
  );
});

test.each(["float32", "int8"])("a native file in %s with a changed byte does not load", async (precision) => {
  const path = scratch().file("model.safetensors");
  await save(await train(sentences, { ...options, keepOutputs: true, subwords: "2", buckets: 4 }), path, { precision });
  await expectEveryChangeNoticed(path, async (copy) => {
    const embedding = await load(copy);
    return [
      await info(copy),
      rowsOf(embedding),
      embedding.vector("new"),
      embedding.words.map((word) => [embedding.count(word), embedding.outputVector(word)]),
    ];
  });
});

test("a saved map with a changed byte does not load", async () => {
  const [points, path] = [randomEmbedding(40, 3), scratch().file("map")];
  await (await align(points, linearView(points, 3, 2), { method: "procrustes" })).map.save(path);
  await expectEveryChangeNoticed(path, async (copy) => rowsOf(await (await SpaceMap.load(copy)).apply(points)));
});
