// Whether a format can hold an embedding truly. `save` asks, and so does every command before its long work.
import { totalmem } from "node:os";
import type { Contents } from "../embedding/metadata.js";
import type { Space } from "../embedding/options.js";
import type { NgramRule } from "../embedding/subwords.js";
import { InputError, OptionError } from "../errors.js";
import { LARGEST_HALF } from "../math/float16.js";
import { hyperbolicDistance } from "../math/poincare.js";
import { peaks } from "../storage/quantize.js";
import { chunkTiles, type Rows } from "../storage/rows.js";
import { byteSize, grouped, quoted } from "../wording.js";
import { isQuoted } from "./formats/labels.js";
import type { Format, Precision } from "./options.js";

/** Rounding to float32 may move a hyperbolic point this far. That holds up to a radius of about 10. */
const ROUNDING_DISTANCE = 1e-3;

/** As much as is known of an embedding, which may not exist yet. */
export interface Outline {
  readonly space?: Space;
  readonly dim?: number;
  readonly words?: readonly string[];
  readonly subwords?: NgramRule;
  /** Whether the user has asked for output vectors. */
  readonly needsOutputs?: boolean;
  /** Whether hyperbolic points will lie far out in the ball. */
  readonly reachesRim?: boolean;
  /** The vectors of `words`. */
  readonly matrix?: Rows;
}

/** Lets a long call show what it will make as soon as it knows, so that an error can end it early. */
export interface OutlineHook {
  /** @internal */
  onOutline?: (outline: Outline) => void;
}

export interface Destination {
  readonly path: string;
  readonly format: Format;
  /** Whether only the extension gave the format. */
  readonly isImplied: boolean;
  readonly precision: Precision;
  readonly replaceSpaces?: string;
}

export function withoutSpaces(words: readonly string[], { replaceSpaces }: Destination): readonly string[] {
  return replaceSpaces === undefined ? words : words.map((word) => word.replaceAll(" ", () => replaceSpaces));
}

type WordRule = [holder: string, isUnfit: (word: string, row: number, all: readonly string[]) => boolean];

const SPACELESS: WordRule = ["word2vec and GloVe files", (word) => /^$|[ \n]|\p{Surrogate}/u.test(word)];
const LISTED: WordRule = [
  "A word list",
  (word, row, all) =>
    /^ *$|[\t\n\r]|\p{Surrogate}/u.test(word) || (row === 0 && (word[0] === "\ufeff" || all.every(isQuoted))),
];
const WORD_RULES: Record<Format, WordRule | undefined> = {
  safetensors: undefined,
  "word2vec-text": SPACELESS,
  "word2vec-binary": SPACELESS,
  glove: SPACELESS,
  fasttext: ["A fastText model", (word) => /\0|\p{Surrogate}/u.test(word)],
  npy: LISTED,
  // The Projector passes over a label that is all white space, and would shift the others.
  projector: ["The Projector's list", (word, row, all) => word.trim() === "" || LISTED[1](word, row, all)],
  parquet: ["Parquet", (word) => /\p{Surrogate}/u.test(word)],
};

export function outlineOf({ vocabulary, matrix, metadata }: Contents): Outline {
  return { space: metadata.space, dim: matrix.dim, words: vocabulary.words, subwords: metadata.subwords?.rule, matrix };
}

function kindFault(format: Format, { path, precision }: Destination, outline: Outline): string | undefined {
  const { space, dim = 0, subwords, needsOutputs, reachesRim } = outline;
  const isHyperbolic = space === "poincare";
  const modelBytes = format === "fasttext" ? 4 * (subwords?.buckets ?? 0) * dim : 0;
  const faults: [isPresent: unknown, message: string][] = [
    [precision !== "float32" && format !== "safetensors", `\`precision: "${precision}"\` needs a .safetensors file.`],
    [
      precision !== "float32" && isHyperbolic,
      `${precision} is too coarse for hyperbolic points. Leave out \`precision\`.`,
    ],
    [format === "fasttext" && isHyperbolic, "A fastText model cannot hold hyperbolic points. Save as .safetensors."],
    [
      format === "word2vec-binary" && reachesRim,
      `${path} would hold float32, which is too coarse for points far out in the ball. End its name in .safetensors or .vec.`,
    ],
    [
      needsOutputs && format !== "safetensors" && format !== "fasttext",
      "`keepOutputs` needs a .safetensors file, or a fastText model.",
    ],
    // Such a model has a row for every bucket, used or not, and is loaded whole.
    [
      modelBytes >= totalmem(),
      `A fastText model of ${grouped(subwords?.buckets ?? 0)} buckets in ${dim} dimensions takes ${byteSize(modelBytes)}, more than this machine's memory. Lower \`buckets\` or \`dim\`, or save as .safetensors.`,
    ],
  ];
  return faults.find(([isPresent]) => isPresent)?.[1];
}

function firstRowTooFar(matrix: Rows): number | undefined {
  for (const { first, values } of matrix.tiles(1))
    if (!(hyperbolicDistance(new Float32Array(values), values) < ROUNDING_DISTANCE)) return first;
  return undefined;
}

function firstRowTooLarge(matrix: Rows): number | undefined {
  for (const { first, values } of chunkTiles(matrix)) {
    const row = peaks(values, matrix.dim, 1).findIndex((peak) => peak > LARGEST_HALF);
    if (row >= 0) return first + row;
  }
  return undefined;
}

function wordFault(
  format: Format,
  destination: Destination,
  { words: given = [], space, matrix }: Outline,
): [word: string, message: string] | undefined {
  const { precision } = destination;
  const words = withoutSpaces(given, destination);
  if (words !== given) {
    const firsts = new Map<string, string>();
    for (const [row, word] of words.entries()) {
      const first = firsts.get(word) ?? given[row];
      if (first !== given[row])
        return [
          word,
          `${quoted(first)} and ${quoted(given[row])} would both be written as ${quoted(word)}. Give \`replaceSpaces\` other text.`,
        ];
      firsts.set(word, first);
    }
  }
  const [holder, isUnfit] = WORD_RULES[format] ?? [];
  const unfit = isUnfit && words.find(isUnfit);
  const orReplace = isUnfit === SPACELESS[1] && unfit?.includes(" ") ? ', or give `replaceSpaces: "_"`' : "";
  if (unfit !== undefined)
    return [unfit, `${holder} cannot hold the word ${quoted(unfit)}. Save as .safetensors, which can${orReplace}.`];
  const far = matrix && format === "word2vec-binary" && space === "poincare" ? firstRowTooFar(matrix) : undefined;
  if (far !== undefined)
    return [
      words[far],
      `${quoted(words[far])} lies too far out in the ball for the float32 of word2vec binary. Save as .safetensors or .vec.`,
    ];
  const large = matrix && precision === "float16" ? firstRowTooLarge(matrix) : undefined;
  if (large !== undefined)
    return [
      words[large],
      `The vector of ${quoted(words[large])} has a number above float16's limit of ${grouped(LARGEST_HALF)}. Give \`precision: "int8"\`.`,
    ];
  return undefined;
}

/**
 * The format to write, or an error if it cannot hold what the outline shows. By the extension alone, .bin is a
 * fastText model where there are subwords.
 */
export function formatThatHolds(destination: Destination, outline: Outline): Format {
  const { path, isImplied } = destination;
  const format =
    outline.subwords && isImplied && destination.format === "word2vec-binary" ? "fasttext" : destination.format;
  const fault = kindFault(format, destination, outline);
  const [word, message] = fault ? [undefined, fault] : (wordFault(format, destination, outline) ?? []);
  if (!message) return format;
  // With no words known, the options alone are at fault.
  throw new (outline.words ? InputError : OptionError)(message, { code: "FORMAT_CANNOT_HOLD", path, word });
}
