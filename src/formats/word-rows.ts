import type { Embedding } from "../embedding/embedding.js";
import type { Vector } from "../embedding/vector.js";
import { InputError } from "../errors.js";
import { quoted } from "../wording.js";

const CHUNK_BYTES = 2 ** 20;

/** How a word-by-word format writes the numbers that follow a word. */
export interface RowStyle {
  readonly header: boolean;
  readonly maxNumberBytes: number;
  /** Returns where the numbers end. */
  writeNumbers(row: Vector, bytes: Buffer, at: number): number;
}

/** The bytes of a file that has a word and its numbers on each line. */
export function* writeWordRows({ words, dim, matrix }: Embedding, style: RowStyle): Generator<Uint8Array> {
  const unfit = words.find((word) => /^$|[ \n]|\p{Surrogate}/u.test(word));
  if (unfit !== undefined) {
    throw new InputError(
      `word2vec and GloVe files cannot hold the word ${quoted(unfit)}. Save as .safetensors, which can.`,
    );
  }
  if (style.header) yield Buffer.from(`${words.length} ${dim}\n`);
  let bytes = Buffer.alloc(0);
  let at = 0;
  for (const [index, word] of words.entries()) {
    const room = 3 * word.length + dim * style.maxNumberBytes + 2;
    if (at + room > bytes.length) {
      yield bytes.subarray(0, at);
      bytes = Buffer.allocUnsafe(CHUNK_BYTES + room);
      at = 0;
    }
    at += bytes.write(word, at);
    at = style.writeNumbers(matrix.row(index), bytes, at);
    bytes[at++] = 0x0a;
  }
  yield bytes.subarray(0, at);
}
