// Japanese without the analyser. The engine's segmenter cuts names and verbs elsewhere, so its pieces are joined again
// where the vocabulary has the whole, and an inflected stem is tried with the endings of base forms.

const MOST_PIECES = 6;
/** The last kana of an inflected stem, with those that its base form may end in. */
const ENDINGS: [stems: string, endings: string][] = [
  ["わいえおっ", "う"],
  ["かきけこいっ", "く"],
  ["がぎげごい", "ぐ"],
  ["さしせそ", "す"],
  ["たちてとっ", "つ"],
  ["ばびべぼん", "ぶ"],
  ["まみめもん", "む"],
  ["らりれろっ", "る"],
  ["くか", "い"],
];
const INFLECTED = /^([\p{sc=Han}][\p{sc=Han}ぁ-ゖ]*?)([ぁ-ゖ]*)$/u;

function baseForm(text: string, isWord: (word: string) => boolean): string | undefined {
  const [, stem, tail] = INFLECTED.exec(text) ?? [];
  for (let kept = tail?.length ?? 0; kept > 0; kept--) {
    const [start, last] = [stem + tail.slice(0, kept - 1), tail[kept - 1]];
    const forms = [
      `${start}${last}る`,
      ...ENDINGS.flatMap(([stems, ending]) => (stems.includes(last) ? start + ending : [])),
    ];
    const found = forms.find(isWord);
    if (found) return found;
  }
  return undefined;
}

export function joinKnown(pieces: readonly string[], isWord: (word: string) => boolean): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < pieces.length; ) {
    const joined = (count: number) => pieces.slice(at, at + count).join("");
    let count = Math.min(MOST_PIECES, pieces.length - at);
    while (count > 1 && !(isWord(joined(count)) && /[^ -~]|\d/.test(joined(count)))) count--;
    const form = !isWord(joined(count)) ? (baseForm(joined(1), isWord) ?? baseForm(joined(2), isWord)) : undefined;
    tokens.push(form ?? joined(count));
    at += count;
  }
  return tokens;
}
