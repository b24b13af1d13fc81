import { InputError } from "../../errors.js";
import { isUtf8 } from "../../runtime/node/platform.js";
import { counted, quoted } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import { markInHeader, markInLine } from "../formats/space-marks.js";
import { countNumbers, usualNumberCount } from "../formats/text-fields.js";
import { isTensorFile } from "../safetensors/tensor.js";
import type { ReadContext, SpaceHint } from "./context.js";
import type { Shape } from "./row-collector.js";

export type Detected = { hint?: SpaceHint } & (
  | { format: "safetensors" | "fasttext" | "npy" | "parquet" }
  | { format: "projector"; dim: number }
  | { format: "word2vec-binary"; shape: Required<Shape> }
  | { format: "word2vec-text" | "glove"; shape: Shape; firstLine: number }
);

/** Enough for two lines of the widest vectors. */
const SAMPLE_BYTES = 2 ** 22;
const SAMPLE_LINES = 9;

const PICKLE =
  "is a Python pickle, which umekomi never runs. If gensim saved it, export it in Python: " +
  "`m = gensim.utils.SaveLoad.load(path); getattr(m, 'wv', m).save_word2vec_format('vectors.bin', binary=True)`";

/** Files that people take for vectors, by their first bytes read as Latin-1. */
const LOOKALIKES: [prefix: string, explanation: string][] = [
  ["<!doctype html", "is an HTML page, not vectors. Download the file itself, not the page that links to it"],
  ["<html", "is an HTML page, not vectors. Download the file itself, not the page that links to it"],
  ["version https://git-lfs", "is a Git LFS pointer, not the vectors. Fetch them with `git lfs pull`"],
  ["\x80", PICKLE],
  ["ccopy_reg", PICKLE],
  ["\xff\xfe", "is UTF-16 text. Save it as UTF-8"],
  ["\xfe\xff", "is UTF-16 text. Save it as UTF-8"],
];

function looksLikeText(sample: Buffer): boolean {
  // A sample of a long file may end in the middle of a character.
  const whole = sample.length > SAMPLE_BYTES / 2 ? sample.subarray(0, sample.lastIndexOf(" ")) : sample;
  return isUtf8(whole) && !whole.includes(0);
}

/** The width of the Embedding Projector's rows, or 0. Whole numbers in the first column may be words. */
async function bareWidth(text: string, context: ReadContext): Promise<number> {
  const lines = text
    .split("\n", SAMPLE_LINES)
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const widths = lines.map((line) => (line.includes(" ") ? 0 : line.split("\t").length));
  const areNumbers = lines.every((line, index) => widths[index] > 0 && countNumbers(`word ${line}`) === widths[index]);
  if (lines.length === 0 || !areNumbers || (/^\d+\t\d+$/.test(lines[0]) && widths[1] > 2)) return 0;
  return lines.some((line) => /^[^\t]*[.e]/.test(line)) || (await context.labels("projector")) ? widths[0] : 0;
}

function textHint(lines: readonly string[], dim: number): SpaceHint {
  return { mark: markInLine(lines[0] ?? "", dim), isFloat64: lines.some((line) => /\.\d{14}/.test(line)) };
}

/** Tells a file's format from its content, and moves the reader past any header line. */
export async function detectFormat(reader: ByteReader, context: ReadContext): Promise<Detected> {
  const { name } = reader;
  const sample = await reader.peek(SAMPLE_BYTES);
  const magic = sample.toString("latin1", 0, 6);
  if (isTensorFile(sample)) return { format: "safetensors" };
  if ((await import("../formats/fasttext.js")).isFastText(sample)) return { format: "fasttext" };
  if (magic === "\x93NUMPY") return { format: "npy" };
  if (magic.startsWith("PAR1\x15")) return { format: "parquet" };

  if (sample.includes("\r") && !sample.includes("\n") && looksLikeText(sample)) {
    throw new InputError(
      `${name} ends its lines with carriage returns alone. Save it with Unix or Windows line ends.`,
      { code: "UNSUPPORTED", path: name },
    );
  }

  const text = sample.toString("latin1");
  const [lead] = /^(?:\xef\xbb\xbf)?(?:[ \t\r]*\n)*/.exec(text) ?? [""];
  const width = await bareWidth(text.slice(lead.length), context);
  if (width > 0) {
    reader.at += lead.length;
    return {
      format: "projector",
      dim: width,
      hint: textHint(text.slice(lead.length).split("\n", SAMPLE_LINES), width),
    };
  }
  if (/^(\d+ ){6}\S+ \S+\r?\n0 /.test(text.slice(0, 200)) && /[^\d\s.e-]/.test(text.split("\n", 1)[0]))
    throw new InputError(
      `${name} is floret's table of hashed n-grams, which has no words. Use the .vec or .bin that floret writes beside it.`,
      { code: "UNSUPPORTED", path: name },
    );
  const header = /^ *(\d+)[ \t]+(\d+)[ \t\r]*(?:\n|$)/.exec(text.slice(lead.length));
  const start = lead.length + (header?.[0].length ?? 0);
  const firstLine = text.slice(0, start).split("\n").length;
  const lines = text
    .slice(start)
    .split("\n", SAMPLE_LINES)
    .filter((line) => /[^ \t\r]/.test(line));
  const dim = usualNumberCount(lines);
  reader.at += start;

  if (header) {
    const shape = { rows: Number(header[1]), dim: Number(header[2]) };
    if (dim !== shape.dim && !looksLikeText(sample.subarray(start)))
      return { format: "word2vec-binary", shape, hint: { mark: markInHeader(header[0]) } };
    if (dim > shape.dim) {
      throw new InputError(
        `${name} has ${counted(dim, "number")} in each row, but its header says ${shape.dim}. Correct the header.`,
        { code: "MALFORMED", path: name, found: dim, expected: shape.dim },
      );
    }
    return { format: "word2vec-text", shape, firstLine, hint: textHint(lines, shape.dim) };
  }
  if (lines.length === 0) throw new InputError(`${name} is empty.`, { code: "EMPTY_INPUT", path: name });
  const opening = text
    .slice(start, start + 100)
    .trimStart()
    .toLowerCase();
  const lookalike = LOOKALIKES.find(([prefix]) => opening.startsWith(prefix.toLowerCase()));
  if (lookalike && countNumbers(lines[0]) === 0)
    throw new InputError(`${name} ${lookalike[1]}.`, { code: "UNSUPPORTED", path: name });
  if (
    lines.length > 1 &&
    (/^\w*\t0\t1\t2\t/.test(lines[0]) ||
      lines.every((line, row) => line.startsWith(`${row}\t`) && countNumbers(line) < line.split("\t").length - 1))
  )
    throw new InputError(
      `${name} has a header or row numbers, as pandas writes them. Save the words and their numbers alone.`,
      { code: "UNSUPPORTED", path: name },
    );
  // Such a word would take in the first number.
  const isGlued = lines.length > 1 && lines.every((line) => /^\S*[^\d\s][,;]\[?-?\d+\.\d+\s/.test(line));
  if (dim > 0 && !isGlued) return { format: "glove", shape: { dim }, firstLine, hint: textHint(lines, dim) };
  const found = quoted(Buffer.from(lines[0].slice(0, 200), "latin1").toString());
  throw new InputError(
    `${name} is in no known vector format: line ${firstLine} is ${found}, not a word and its numbers with spaces between.`,
    { code: "UNSUPPORTED", path: name, line: firstLine },
  );
}
