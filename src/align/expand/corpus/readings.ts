// Japanese words that the base spells with other characters: いる for 居る, ディスプレイ for ディスプレー.
import type { Embedding } from "../../../embedding/embedding.js";
import { centredUnit, cosine, type Vector } from "../../../math/vector.js";
import type { DenseRows } from "../../../storage/dense-rows.js";
import { openLookup } from "../../../text/tokenizer/japanese/lookup.js";
import type { TextSettings } from "../../../text/tokenizer/options.js";
import type { Entry } from "./entries.js";

/** Rarer words of the base are too often mere homophones. */
const MOST_ROWS = 30_000;
/** The dictionary lacks the usual reading of a few of the commonest words, such as 為る. */
const COMMONEST = 300;
/** A word is read as another although the base has it, if the corpus and that other word both rank this many times higher. */
const OVERRIDING_RATIO = 4;
/** The cosine with the base's word must reach this share of what is expected of the word's true vector. */
const LEAST_AGREEMENT = 0.6;
/** Less will do for a word of like frequency, since a base would hardly lack so common a word in every spelling. */
const [COMMON_RANKS, LEAST_COMMON_AGREEMENT] = [3000, 0.25];
const RARITY_PENALTY = 0.03;

const KANA = /^[ぁ-ゖァ-ヺー]+$/;
const HIRAGANA = /^[ぁ-ゖ]+$/;
const GUESSABLE = /^(動詞|連体詞)|代名詞/;
const kanjiOf = (word: string): string[] => word.match(/\p{sc=Han}/gu) ?? [];

/** The same for the usual ways to write one sound. */
function soundOf(kana: string): string {
  return kana
    .replace(/[ぁ-ゖ]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x60))
    .replace(/ヴ([ァィェォ]?)/g, (_, vowel) => "ブバビベボ"[vowel ? 1 + "ァィェォ".indexOf(vowel) : 0])
    .replace(/(?<=[エケセテネヘメレゲゼデベペェ])イ/g, "ー")
    .replace(/(?<=...)ー$/, "");
}

export interface Candidate {
  readonly row: number;
  readonly leastAgreement: number;
}

/** For the words of the corpus that may be another spelling of a base word, the rows that they may stand for. */
export function readingCandidates(
  base: Embedding,
  all: readonly Entry[],
  settings: TextSettings,
): Map<Entry, Candidate[]> {
  const lookUp = openLookup(settings);
  const soundsOf = (word: string) =>
    KANA.test(word)
      ? [soundOf(word)]
      : [...new Set(lookUp(word).flatMap(({ reading }) => (reading ? soundOf(reading) : [])))];
  const partsOfSpeech = (word: string) => lookUp(word).map(({ tags }) => tags.split(",")[0]);
  const mayBeOneWord = (a: string, b: string) => {
    const [first, second] = [a, b].map(partsOfSpeech);
    return first.length === 0 || second.length === 0 || first.some((part) => second.includes(part));
  };
  const rowsBySound = new Map<string, number[]>();
  for (const [row, word] of base.words.slice(0, MOST_ROWS).entries()) {
    if (base.isAdded(row)) continue;
    for (const sound of soundsOf(word)) rowsBySound.set(sound, [...(rowsBySound.get(sound) ?? []), row]);
  }
  const countOf = new Map(all.map(({ row, count }) => [row, count]));
  const unused = [...base.words.slice(0, COMMONEST).entries()].flatMap(([row, word]) => {
    const [, ending] = /^\p{sc=Han}([ぁ-ゖ]+)$/u.exec(word) ?? [];
    return ending && (countOf.get(row) ?? 0) < 0.01 * (all[row]?.count ?? 0) ? { row, ending } : [];
  });

  const candidates = new Map<Entry, Candidate[]>();
  for (const [rank, entry] of all.entries()) {
    const { word, row: own = Infinity, isOwn } = entry;
    const isOverridable = isOwn && HIRAGANA.test(word) && own > OVERRIDING_RATIO * (rank + 10);
    if ((own < Infinity && !isOverridable) || !/[ぁ-ヺ]/.test(word)) continue;
    const kanji = kanjiOf(word);
    const alike = soundsOf(word)
      .flatMap((sound) => rowsBySound.get(sound) ?? [])
      .filter(
        (row) => kanji.every((letter) => base.words[row].includes(letter)) && mayBeOneWord(word, base.words[row]),
      );
    const isNear = (row: number) => Math.abs(Math.log((row + 10) / (rank + 10))) < Math.log(2.5);
    const isCommon = (row: number) =>
      rank < COMMON_RANKS && row < OVERRIDING_RATIO * (rank + 10) && !KANA.test(base.words[row]);
    const guessed = (alike.some(isCommon) ? [] : unused).filter(
      ({ row, ending }) => word.length === ending.length + 1 && word.endsWith(ending) && isNear(row),
    );
    const rows = [
      ...alike,
      ...(guessed.length > 0 && HIRAGANA.test(word) && lookUp(word).some(({ tags }) => GUESSABLE.test(tags))
        ? guessed.map(({ row }) => row)
        : []),
    ].filter((row) => row * OVERRIDING_RATIO < own);

    if (rows.length > 0)
      candidates.set(
        entry,
        rows.map((row) => ({ row, leastAgreement: isCommon(row) ? LEAST_COMMON_AGREEMENT : LEAST_AGREEMENT })),
      );
  }
  return candidates;
}

/** The candidate that the word's contexts point to, if they point to any. */
export function chooseReading(
  candidates: readonly Candidate[],
  predicted: { vector: Vector; confidence: number },
  { matrix, mean }: { matrix: DenseRows; mean: Float32Array },
): number | undefined {
  const own = centredUnit(predicted.vector, mean);
  return candidates
    .map((candidate) => ({ ...candidate, agreement: cosine(own, centredUnit(matrix.row(candidate.row), mean)) }))
    .filter(({ agreement, leastAgreement }) => agreement > leastAgreement * Math.max(0.2, predicted.confidence))
    .map(({ row, agreement }) => ({ row, score: agreement - RARITY_PENALTY * Math.log(10 + row) }))
    .sort((a, b) => b.score - a.score)[0]?.row;
}
