// The native file, which docs/files.md specifies.
import { type Contents, type Metadata, OBJECTIVES, type Provenance } from "../../embedding/metadata.js";
import { SPACES, type Space } from "../../embedding/options.js";
import { MAX_BUCKETS, parseLengths, Subwords } from "../../embedding/subwords.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { damaged, InputError } from "../../errors.js";
import { allocate, allocateBlocks, RowBlocks } from "../../storage/blocks.js";
import { type Codes, QuantizedRows } from "../../storage/quantized-rows.js";
import { quoted } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import { type ReadContext, withAddedAndAliases, withSelection } from "../reading/context.js";
import { checkShape, RowCollector } from "../reading/row-collector.js";
import { parseJson, TensorFile } from "../safetensors/tensor-file.js";
import { isTextList, readAliases, readTextList, readTokenizer } from "./native-text.js";

const LATEST_VERSION = 2;

async function readProvenance(file: TensorFile, rows: number): Promise<Provenance | undefined> {
  const donors = await file.array("donors", "U32", rows);
  if (!donors) return undefined;
  const confidences = await file.array("confidences", "F32", rows);
  const names = parseJson(file.name, String(file.metadata.donors), "list of donors");
  if (confidences && isTextList(names) && donors.every((donor) => donor <= names.length))
    return { names, donors, confidences, counts: await file.array("addedCounts", "F64", rows) };
  throw damaged(file.name, "its donors do not match the rest");
}

async function readEvidence(file: TensorFile, rows: number): Promise<Metadata["evidence"]> {
  const pairs = await file.array("pairs", "U32", undefined, 2);
  const weights = pairs && (await file.array("pairWeights", "F32", pairs.length / 2));
  if (pairs && (!weights || pairs.some((row) => row >= rows)))
    throw damaged(file.name, "its pairs do not match its vectors");
  return pairs && weights && { pairs, weights };
}

async function readSubwords(file: TensorFile, dim: number): Promise<Subwords | undefined> {
  const table = await file.matrix("subwords", undefined, dim);
  // The first release kept the table of a fastText model whose lengths, such as 3-2, allow no n-gram.
  const [shortest, longest] = String(file.metadata.subwords).split("-").map(Number);
  if (!table || shortest > longest) return undefined;
  const [lengths, count] = [parseLengths(String(file.metadata.subwords)), Number(file.metadata.buckets)];
  const buckets = await file.array("buckets", "U32", table.rowCount);
  const fits = buckets ? count <= MAX_BUCKETS && buckets.every((bucket) => bucket < count) : count === table.rowCount;
  if (!lengths || !fits || !Number.isInteger(count) || count < 1)
    throw damaged(file.name, "its subwords do not match the rest");
  return new Subwords({ ...lengths, buckets: count }, table, buckets);
}

async function readMetadata(file: TensorFile, rows: number, dim: number): Promise<Omit<Metadata, "space">> {
  const edges = await file.array("edges", "U32", undefined, 2);
  if (edges?.some((row) => row >= rows)) throw damaged(file.name, "its edges do not match its vectors");
  // The first release named no objective, and only its word vectors have counts.
  const stated =
    file.metadata.objective ??
    (file.metadata.space === "poincare" && !edges && file.tensors.has("counts") ? "words" : undefined);
  return {
    objective: OBJECTIVES.find((objective) => objective === stated),
    edges,
    evidence: await readEvidence(file, rows),
    aliases: await readAliases(file),
    provenance: await readProvenance(file, rows),
    subwords: await readSubwords(file, dim),
    outputs: await file.matrix("outputs", rows, dim),
    includesOutputs: file.metadata.includesOutputs === "true",
  };
}

/** Some runs of the rows of a float16 file, or with `scales` of an int8 one. */
async function readQuantized(
  file: TensorFile,
  runs: readonly [start: number, end: number][],
  dim: number,
  scales?: Float32Array,
): Promise<QuantizedRows> {
  const rowCount = runs.reduce((sum, [start, end]) => sum + end - start, 0);
  const codes = new RowBlocks(dim, allocateBlocks<Codes>(rowCount, dim, scales ? Int8Array : Uint16Array));
  const keptScales = scales && allocate(rowCount, Float32Array);
  let kept = 0;
  for (const [start, end] of runs) {
    let index = start * dim;
    for (const block of codes.blocksBetween(kept, kept + end - start).filter(({ length }) => length > 0)) {
      await file.raw("vectors", index, block);
      index += block.length;
    }
    if (scales) keptScales?.set(scales.subarray(start, end), kept);
    kept += end - start;
  }
  return new QuantizedRows(codes, keptScales);
}

async function readOwn(file: TensorFile, given: ReadContext): Promise<Contents> {
  const { name } = file;
  await file.checkOwn(LATEST_VERSION);
  const space = file.metadata.space as Space;
  if (!SPACES.includes(space)) throw damaged(name, `${quoted(String(space))} is no known space`);
  if (given.space && given.space !== space)
    throw new InputError(`${name} says that its space is ${space}. Leave out \`space\`.`, {
      code: "WRONG_SPACE",
      path: name,
      found: space,
    });
  const vectors = file.describe("vectors", space === "poincare" ? ["F64"] : ["F32", "F16", "I8"], [
    undefined,
    undefined,
  ]);
  if (!vectors) throw damaged(name, "it has no vectors");
  const [rows, dim] = vectors.shape;
  checkShape(name, { rows, dim });
  const words = await readTextList(file, "words");
  if (words?.length !== rows) throw damaged(name, "its words do not match its vectors");
  const scales = await file.array("scales", "F32", rows);
  if ((vectors.dtype === "I8") !== Boolean(scales)) throw damaged(name, "its scales do not match its vectors");
  const tokenizer = await readTokenizer(file, words, given);
  const counts = await file.array("counts", "F64", rows);
  const metadata = { ...(await readMetadata(file, rows, dim)), tokenizer };
  const context = { ...withAddedAndAliases(await withSelection(given, tokenizer), words, metadata), space };

  const isWhole = !context.wanted && !context.limit;
  if (context.leave && isWhole && vectors.dtype === "F32") {
    const matrix = context.leave(file.positionOf("vectors"), rows, dim);
    return { vocabulary: new Vocabulary(words, counts), matrix, metadata: { ...metadata, space } };
  }
  const isQuantized = vectors.dtype === "I8" || vectors.dtype === "F16";
  const collector = new RowCollector(name, { rows, dim }, context, {
    isNative: true,
    certainRows: isWhole && !isQuantized ? rows : 0,
  });
  if (isQuantized && !context.store)
    return collector.finish(counts, metadata, await readQuantized(file, collector.select(words), dim, scales));
  await collector.takeAll(words, async (target, first) => {
    if (!isQuantized) return file.numbers("vectors", first * dim, target);
    const run = await readQuantized(file, [[first, first + target.length / dim]], dim, scales);
    for (const tile of run.tiles(run.rowCount)) target.set(tile.values, tile.first * dim);
    return target.length;
  });
  return collector.finish(counts, metadata);
}

export async function readSafetensors(reader: ByteReader, context: ReadContext): Promise<Contents> {
  const file = await TensorFile.open(await context.seekable(reader));
  const { format } = file.metadata;
  if (format?.startsWith?.("umekomi-"))
    throw new InputError(`${file.name} is a saved ${format.slice(8)}, not vectors.`, {
      code: "UNSUPPORTED",
      path: file.name,
      found: format,
    });
  if (format === "umekomi") return readOwn(file, context);
  return (await import("./foreign-tensors.js")).readForeignTensors(file, await withSelection(context));
}
