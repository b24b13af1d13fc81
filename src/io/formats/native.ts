// The native file, which docs/files.md specifies, and other programs' safetensors files.

import type { Contents, Metadata, Provenance } from "../../embedding/metadata.js";
import { SPACES, type Space } from "../../embedding/options.js";
import { MAX_BUCKETS, parseLengths, Subwords } from "../../embedding/subwords.js";
import { Vocabulary } from "../../embedding/vocabulary.js";
import { InputError } from "../../errors.js";
import { resolveOptions } from "../../options.js";
import { bytesOf } from "../../runtime/scratch.js";
import { applyScales, vectorTensors } from "../../storage/quantized-rows.js";
import { type TextSettings, textOptions } from "../../text/tokenizer/options.js";
import { counted, quoted } from "../../wording.js";
import { type ByteReader, damaged } from "../bytes/byte-reader.js";
import type { Precision } from "../options.js";
import type { ReadContext } from "../reading/context.js";
import { checkShape, RowCollector } from "../reading/row-collector.js";
import {
  alignedJson,
  arrayTensor,
  checkVersion,
  matrixTensor,
  parseJson,
  TensorFile,
  writeTensorFile,
} from "../safetensors/tensor-file.js";
import { readLabels } from "./labels.js";

const VERSION = 1;

function isTextList(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

/** A tensor that holds a JSON array of strings. */
async function readTextList(file: TensorFile, name: string): Promise<string[] | undefined> {
  const bytes = await file.array(name, "U8", undefined);
  if (!bytes) return undefined;
  const json = bytesOf(bytes).toString().trimEnd();
  // Splitting is five times as fast as parsing, and gives the same where nothing is escaped or spaced out.
  const isPlain = json.startsWith('["') && json.endsWith('"]') && !/\\|"[ \t\n\r]|[ \t\n\r]"/.test(json);
  const list = isPlain ? json.slice(2, -2).split('","') : parseJson(file.name, json, `list of ${name}`);
  if (isTextList(list)) return list;
  throw damaged(file.name, `its ${name} are not text`);
}

function readTextSettings({ name, metadata }: TensorFile): TextSettings | undefined {
  if (metadata.text === undefined) return undefined;
  try {
    return resolveOptions(textOptions, JSON.parse(metadata.text)) as TextSettings;
  } catch {
    throw damaged(name, "its text settings are not valid");
  }
}

async function readProvenance(file: TensorFile, rows: number): Promise<Provenance | undefined> {
  const donors = await file.array("donors", "U32", rows);
  if (!donors) return undefined;
  const confidences = await file.array("confidences", "F32", rows);
  const names = parseJson(file.name, String(file.metadata.donors), "list of donors");
  if (confidences && isTextList(names) && donors.every((donor) => donor <= names.length))
    return { names, donors, confidences };
  throw damaged(file.name, "its donors do not match the rest");
}

async function readSubwords(file: TensorFile, dim: number): Promise<Subwords | undefined> {
  const table = await file.matrix("subwords", undefined, dim);
  if (!table) return undefined;
  const [lengths, count] = [parseLengths(String(file.metadata.subwords)), Number(file.metadata.buckets)];
  const buckets = await file.array("buckets", "U32", table.rowCount);
  const fits = buckets ? count <= MAX_BUCKETS && buckets.every((bucket) => bucket < count) : count === table.rowCount;
  if (!lengths || !fits || !Number.isInteger(count) || count < 1)
    throw damaged(file.name, "its subwords do not match the rest");
  return new Subwords({ ...lengths, buckets: count }, table, buckets);
}

async function readMetadata(file: TensorFile, space: Space, rows: number, dim: number): Promise<Metadata> {
  const edges = await file.array("edges", "U32", undefined, 2);
  if (edges?.some((row) => row >= rows)) throw damaged(file.name, "its edges do not match its vectors");
  const phrases = (await readTextList(file, "phrases"))?.map((line) => line.split(" "));
  return {
    space,
    edges,
    textSettings: readTextSettings(file),
    phrases: phrases?.map(([pass, ...words]) => ({ words, pass: Number(pass) })),
    provenance: await readProvenance(file, rows),
    subwords: await readSubwords(file, dim),
    outputs: await file.matrix("outputs", rows, dim),
  };
}

async function readOwn(file: TensorFile, context: ReadContext): Promise<Contents> {
  const { name } = file;
  checkVersion(file, VERSION);
  const space = file.metadata.space as Space;
  if (!SPACES.includes(space)) throw damaged(name, `${quoted(String(space))} is no known space`);
  if (context.space && context.space !== space)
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
  const leave = vectors.dtype === "F32" && !context.wanted && !context.limit ? context.leave : undefined;
  const collector = leave ? undefined : new RowCollector(name, { rows, dim }, { ...context, space }, true);
  const words = await readTextList(file, "words");
  if (words?.length !== rows) throw damaged(name, "its words do not match its vectors");
  const scales = await file.array("scales", "F32", rows);
  if ((vectors.dtype === "I8") !== Boolean(scales)) throw damaged(name, "its scales do not match its vectors");
  await collector?.takeAll(words, async (target, first) => {
    const filled = await file.numbers("vectors", first * dim, target);
    if (scales) applyScales(target, scales.subarray(first), dim);
    return filled;
  });
  const [counts, metadata] = [await file.array("counts", "F64", rows), await readMetadata(file, space, rows, dim)];
  if (leave)
    return {
      vocabulary: new Vocabulary(words, counts),
      matrix: leave(file.positionOf("vectors"), rows, dim),
      metadata,
    };
  return (collector as RowCollector).finish(counts, metadata);
}

/** One matrix of floats, with the words in a list beside it. */
async function readForeign(file: TensorFile, context: ReadContext): Promise<Contents> {
  const matrices = [...file.tensors].filter(([, { dtype, shape }]) => dtype.includes("F") && shape.length === 2);
  if (matrices.length !== 1) {
    throw new InputError(
      `${file.name} is a safetensors file from another program, with ${counted(matrices.length, "table")} of floats. Save the one with the word vectors alone.`,
      { code: "AMBIGUOUS", path: file.name },
    );
  }
  const [
    [
      name,
      {
        shape: [rows, dim],
      },
    ],
  ] = matrices;
  const collector = new RowCollector(file.name, { rows, dim }, context);
  await collector.takeAll(await readLabels(file.name, rows, context), (target, first) =>
    file.numbers(name, first * dim, target),
  );
  return collector.finish();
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
  return format === "umekomi" ? readOwn(file, context) : readForeign(file, context);
}

export function writeNative(contents: Contents, precision: Precision): Iterable<Uint8Array> {
  const { words, counts } = contents.vocabulary;
  const { space, edges, textSettings, phrases, provenance, subwords, outputs } = contents.metadata;
  const metadata = {
    format: "umekomi",
    version: String(VERSION),
    space,
    text: textSettings && JSON.stringify(textSettings),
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
    counts: arrayTensor("F64", counts),
    edges: arrayTensor("U32", edges, 2),
    donors: arrayTensor("U32", provenance?.donors),
    confidences: arrayTensor("F32", provenance?.confidences),
    buckets: arrayTensor("U32", subwords?.buckets),
    subwords: matrixTensor("F32", subwords?.table),
    outputs: matrixTensor("F32", outputs),
    ...vectorTensors(contents, precision),
  });
}
