// What a saved file answers. scripts/save-fixtures.js records this with a release, and the tests ask again.

const TEXTS = ["t0w0 t1w1 new york", "猫が魚を食べました。ＵＳＢを買いました", "単語埋め込みを使う"];
const OTHER_SPELLINGS = ["t1wxyz", "new york", "食べました", "ＵＳＢ"];

function orNull(ask) {
  try {
    return ask();
  } catch {
    return null;
  }
}

const numbers = (vector) => (vector ? [...vector] : null);

export function answersOf(embedding) {
  const { words, space, dim, textSettings } = embedding;
  const { tokenizer, lemma, pos, lowercase, normalize } = textSettings ?? {};
  const isHyperbolic = space === "poincare";
  const answers = {
    space,
    dim,
    text: { tokenizer, lemma, pos, lowercase, normalize },
    rows: words.map((word) => [
      word,
      numbers(embedding.vector(word)).join(" "),
      embedding.count(word),
      embedding.origin(word),
      numbers(embedding.outputVector(word))?.join(" "),
    ]),
    similar: embedding.similar(words[1], { top: 3 }).map(({ word, score }) => ({ word, score })),
    ancestors: isHyperbolic ? embedding.ancestors(words.at(-1)) : null,
    spellings: OTHER_SPELLINGS.map((word) => orNull(() => numbers(embedding.vector(word)))),
    means: TEXTS.map((text) => orNull(() => numbers(embedding.meanVector(text)))),
  };
  return JSON.parse(JSON.stringify(answers));
}
