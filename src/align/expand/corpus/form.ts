// What a word's outward form says: its script, its length, its ending and how often it occurs. Too many words share
// these for the search by spelling to use them, yet they tell a name from a verb, and a plural from a participle.
const SCRIPTS = [/^[ァ-ー]+$/, /^[ぁ-ゖ]+$/, /^\p{sc=Han}+$/u, /^\p{sc=Latin}+$/u, /^\p{Lu}/u, /\d/, /[-_]/];
const ENDING = /[ぁ-ゖ]$|(?<=[^\u3000-\ud7ff]{3})\p{Ll}{2}$/u;
const ENDING_BUCKETS = 38;
const SCALE = 0.6;
const ENDING_SCALE = 0.5;

export const FORM_DIM = 3 + SCRIPTS.length + ENDING_BUCKETS;

/** Fills `out`. Without the `word`, only its count is told. */
export function describeForm(word: string | undefined, count: number, out: Float32Array): void {
  out.fill(0);
  out[0] = (SCALE * Math.log(Math.min(500, count))) / 4;
  if (word === undefined) return;
  out[1] = (SCALE * Math.log(word.length)) / 2;
  out[2] = SCALE * Number(word.length === 1);
  for (const [place, script] of SCRIPTS.entries()) out[3 + place] = SCALE * Number(script.test(word));
  const [ending] = ENDING.exec(word) ?? [];
  if (ending)
    out[3 + SCRIPTS.length + ((ending.charCodeAt(0) * 29 + (ending.charCodeAt(1) || 0)) % ENDING_BUCKETS)] =
      ENDING_SCALE;
}
