// A format that cannot hold an embedding truly is refused.

import type { Contents } from "../embedding/metadata.js";
import { InputError } from "../errors.js";
import { hyperbolicDistance } from "../math/poincare.js";
import type { RowSource } from "../storage/dense-rows.js";
import { quoted } from "../wording.js";

const CHUNK_VALUES = 2 ** 18;
/** Rounding to float32 may move a hyperbolic point this far. That holds up to a radius of about 10. */
const ROUNDING_DISTANCE = 1e-3;

/** Tiles of a good size to write. */
export function chunkTiles(matrix: RowSource) {
  return matrix.tiles(Math.ceil(CHUNK_VALUES / matrix.dim));
}

export function checkSpaceless(words: readonly string[]): void {
  const unfit = words.find((word) => /^$|[ \n]|\p{Surrogate}/u.test(word));
  if (unfit !== undefined)
    throw new InputError(
      `word2vec and GloVe files cannot hold the word ${quoted(unfit)}. Save as .safetensors, which can.`,
      { code: "FORMAT_CANNOT_HOLD", word: unfit },
    );
}

export function* float32Tiles({ matrix, vocabulary }: Contents, format: string) {
  const { dim } = matrix;
  for (const { first, values } of chunkTiles(matrix)) {
    const rounded = values instanceof Float32Array ? values : new Float32Array(values);
    for (let at = 0; rounded !== values && at < values.length; at += dim) {
      if (hyperbolicDistance(rounded.subarray(at, at + dim), values.subarray(at, at + dim)) < ROUNDING_DISTANCE)
        continue;
      throw new InputError(
        `${quoted(vocabulary.words[first + at / dim])} lies too far out in the ball for the float32 of ${format}. Save as .safetensors or .vec.`,
        { code: "FORMAT_CANNOT_HOLD" },
      );
    }
    yield { first, values: rounded };
  }
}
