// The native file, which docs/files.md specifies.
import { liveAliases } from "../../embedding/derive.js";
import type { Contents } from "../../embedding/metadata.js";
import { toHalves } from "../../math/float16.js";
import { int8Scales, toInt8 } from "../../storage/quantize.js";
import { LATEST_RULES, type TextSettings } from "../../text/tokenizer/options.js";
import type { Precision } from "../options.js";
import { alignedJson, arrayTensor, matrixTensor, writeTensorFile } from "../safetensors/write.js";

function vectorTensors({ matrix, metadata }: Contents, precision: Precision) {
  if (precision === "float16")
    return { vectors: matrixTensor("F16", matrix, (values) => toHalves(values as Float32Array)) };
  if (precision === "float32") return { vectors: matrixTensor(metadata.space === "poincare" ? "F64" : "F32", matrix) };
  return {
    scales: arrayTensor("F32", int8Scales(matrix)),
    vectors: matrixTensor("I8", matrix, (values) => toInt8(values, matrix.dim)),
  };
}

/** Nothing in it tells of this machine's folders. */
function textJson({
  tokenizer,
  lemma,
  pos,
  lowercase,
  normalize,
  mecabDictionary: system,
  userDictionary: user,
}: TextSettings): string {
  const names = {
    mecabDictionary: system && { name: system.name, fingerprint: system.fingerprint },
    userDictionary: user && { name: user.name },
  };
  return JSON.stringify({ tokenizer, lemma, pos, lowercase, normalize, ...names });
}

export function writeNative(contents: Contents, precision: Precision): Iterable<Uint8Array> {
  const { words, counts } = contents.vocabulary;
  const { space, edges, evidence, tokenizer, provenance, subwords, outputs } = contents.metadata;
  const aliases = liveAliases(contents);
  const { phrases, mecabDictionary, userDictionary } = tokenizer?.settings ?? {};
  const entries = userDictionary?.entries;
  const stored = tokenizer?.stored;
  const metadata = {
    format: "umekomi",
    // The lowest that holds it, so that earlier releases open all that they can.
    version: mecabDictionary || userDictionary ? "2" : "1",
    space,
    objective: contents.metadata.objective,
    text: stored && textJson(stored),
    // Beside `text`, in which the first release allows no other keys.
    textRules: stored && stored.textRules !== 1 ? String(stored.textRules ?? LATEST_RULES) : undefined,
    includesOutputs: outputs && contents.metadata.includesOutputs ? "true" : undefined,
    mixed: stored?.mixed ? "true" : undefined,
    donors: provenance && JSON.stringify(provenance.names),
    subwords: subwords?.lengths,
    buckets: subwords && String(subwords.rule.buckets),
  };
  // In this order, each tensor starts at a multiple of its numbers' size.
  return writeTensorFile(metadata, {
    words: arrayTensor("U8", alignedJson(words)),
    phrases: arrayTensor(
      "U8",
      phrases && alignedJson(phrases.map(({ words, pass = 1 }) => [pass, ...words].join(" "))),
    ),
    aliases: arrayTensor("U8", aliases && alignedJson(aliases.flat())),
    counts: arrayTensor("F64", counts),
    addedCounts: arrayTensor("F64", provenance?.counts),
    edges: arrayTensor("U32", edges, 2),
    pairs: arrayTensor("U32", evidence?.pairs, 2),
    pairWeights: arrayTensor("F32", evidence?.weights),
    donors: arrayTensor("U32", provenance?.donors),
    confidences: arrayTensor("F32", provenance?.confidences),
    buckets: arrayTensor("U32", subwords?.buckets),
    subwords: matrixTensor("F32", subwords?.table),
    outputs: matrixTensor("F32", outputs),
    ...vectorTensors(contents, precision),
    userDictionary: arrayTensor("U8", typeof entries === "string" ? Buffer.from(entries) : undefined),
    compiledUserDictionary: arrayTensor("U8", typeof entries === "string" ? undefined : entries),
  });
}
