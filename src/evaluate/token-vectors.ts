// Finds a vector for each token with every means that any of the compared embeddings has, so that a gain comes from new
// words and not from spelling.

import { meanOf } from "../embedding/bags.js";
import type { Embedding } from "../embedding/embedding.js";
import { GEOMETRIES } from "../embedding/geometry.js";
import { variantFinder } from "../embedding/variants.js";
import type { Vector } from "../math/vector.js";
import { Tokenizer } from "../text/tokenizer/tokenizer.js";

/** In the tangent space. `tokenizer` is the one that found the words. */
export function tokenVectors(
  embedding: Embedding,
  all: readonly Embedding[],
  words: readonly string[],
  tokenizer: Tokenizer,
): (Vector | undefined)[] {
  const geometry = GEOMETRIES[embedding.space];
  const findVariant = variantFinder(embedding.vocabulary);
  const aliases = [...new Set([embedding, ...all])].flatMap(({ metadata }) => metadata.aliases ?? []);
  const find = (word: string) => {
    const spellings = [...aliases.flatMap((each) => each.get(word) ?? []), word];
    const row =
      spellings.map((each) => embedding.vocabulary.find(each)).find((found) => found !== undefined) ??
      findVariant(word);
    return row === undefined ? embedding.findPoint(word) : embedding.matrix.row(row);
  };
  // A name that another embedding keeps whole is, to this one, the mean of its pieces.
  const { userDictionary, ...rules } = tokenizer.settings;
  const cutter = userDictionary && new Tokenizer(rules);
  const fromPieces = (word: string) => {
    const pieces = cutter && all.some((other) => other.vocabulary.find(word) !== undefined) ? cutter.split(word) : [];
    const points = pieces.length > 1 ? pieces.flatMap((piece) => find(piece) ?? []) : [];
    return points.length > 0
      ? new geometry.Values(
          meanOf(
            points.map((point) => ({ point, count: 1 })),
            geometry,
          ),
        )
      : undefined;
  };
  return words.map((word) => find(word) ?? fromPieces(word)).map((point) => point && geometry.toTangent(point));
}
