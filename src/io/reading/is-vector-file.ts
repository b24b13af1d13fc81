import { countNumbers, splitLine, usualNumberCount } from "../formats/text-fields.js";
import { isTensorFile } from "../safetensors/tensor.js";

/** Of NumPy, Parquet and fastText. */
const MAGIC_NUMBERS = ["\x93NUMPY", "PAR1\x15", "\xba\x16O/"];
/** Enough for three lines of ordinary vectors. */
export const VECTOR_HEAD_BYTES = 2 ** 18;

/** Whether a file that starts so is in a vector format, and is no text. It takes three lines to tell by their numbers. */
export function isVectorFile(head: Buffer): boolean {
  const magic = head.toString("latin1", 0, 64);
  if (isTensorFile(head) || MAGIC_NUMBERS.some((each) => magic.startsWith(each))) return true;
  const header = /^\d+ (\d+)[ \r]*\n/.exec(magic);
  // Most files are text, and show that in their first bytes.
  if (!header && !/\d\.\d/.test(magic + head.toString("latin1", 64, 400))) return false;
  const body = head.subarray(header?.[0].length ?? 0);
  const lines = body.toString("latin1").split("\n", 6).slice(0, -1);
  const dim = usualNumberCount(lines);
  if (header) return dim === Number(header[1]) || body.subarray(0, 4096).some((byte) => byte < 9);
  const isRow = (line: string) => countNumbers(line) >= dim && (line.match(/\d\.\d|\de-\d/g)?.length ?? 0) >= dim / 2;
  return (
    dim > 1 &&
    lines.length >= 3 &&
    lines.every(isRow) &&
    lines.filter((line) => splitLine(line).fields.length <= dim + 1).length > lines.length / 2
  );
}
