// Hearst's (1992) patterns in English. A noun phrase is a run of words between function words, verbs and punctuation.

const wordsOf = (list: string) => new Set(list.split(" "));
const DETERMINERS = wordsOf("the a an its his her their our your my");
const FUNCTION_WORDS = wordsOf(
  "this that these those it he she they we you i them him us me who whom whose which what when where while why how there here " +
    "of in on at to for from by with without within into onto over under about above below between among through during before after " +
    "against across along around as than like via per upon since until toward towards off out up down near despite including especially " +
    "and or but nor so yet if because although though whereas however thus also too very not no only even just still then often etc " +
    "is are was were be been being am has have had having do does did can could may might will would shall should must s " +
    "such other others many some several various certain most more less few both each all any every another numerous different same " +
    "one two three four five six seven eight nine ten much well always never now later",
);
/** Common verbs whose endings do not give them away. */
const VERBS = wordsOf(
  "became become becomes began begin came come comes made make makes took take takes gave give gives found find use uses using " +
    "include includes contain contains provide provides allow allows require requires exist exists occur occurs appear appears " +
    "known seen given taken shown written built held led left brought wrote saw tend tends remain remains produce produces " +
    "argue argues believe believes consider considers suggest suggests offer offers grew grow live continue rely see go went",
);
const BEFORE_VERBS = wordsOf("i we you he she they who can could may might will would shall should must");
/** They praise or rank, and say nothing of the kind. */
const EVALUATIVE = wordsOf(
  "notable famous important major prominent popular common main leading key new similar further additional large larger small smaller early modern well-known",
);
/** These name no kind of thing. */
const EMPTY_NOUNS = wordsOf(
  "thing example case way type kind form variety number part lot other instance time reason factor issue item term name",
);
/** Most words in -ing and -ed cannot be told from verbs, so only those that are common in terms are taken. */
const NO_VERBS = wordsOf(
  "building painting string spring clothing engineering computing programming operating being feeling setting united armed developed",
);
const IRREGULAR = new Map(
  Object.entries({
    men: "man",
    women: "woman",
    children: "child",
    people: "people",
    mice: "mouse",
    teeth: "tooth",
    species: "species",
    series: "series",
    phenomena: "phenomenon",
    criteria: "criterion",
    bacteria: "bacterium",
    fungi: "fungus",
    algae: "alga",
    media: "medium",
    data: "data",
    movies: "movie",
    gases: "gas",
    viruses: "virus",
    buses: "bus",
    leaves: "leaf",
    wolves: "wolf",
    knives: "knife",
    heroes: "hero",

    analyses: "analysis",
    crises: "crisis",
  }),
);
const LONGEST_PHRASE = 3;
/** How much text on each side of a cue is looked at. */
const REACH = 240;

const CUE =
  / (?:(such as|including|especially)|(?:and|or) (other)|(?:is|are) (?:an? )?((?:kind|type|form|species|genus|breed|variety|genre)s? of)) /gi;
const TOKEN = /[\p{L}\p{N}]+(?:[-'’][\p{L}\p{N}]+)*|[^\s"“”]/gu;

/** The singular of a word that looks plural. */
export function singularOf(word: string): string | undefined {
  if (IRREGULAR.has(word)) return IRREGULAR.get(word);
  if (!/[^siu'’]s$/.test(word) || /ics$/.test(word) || word.length < 4) return undefined;
  return word
    .replace(/ies$/, "ys")
    .replace(/(?<=ss|sh|ch|x|\w{4}o)es$/, "s")
    .slice(0, -1);
}

function isContent(word = ""): boolean {
  if (!/^\p{L}./u.test(word) || DETERMINERS.has(word) || FUNCTION_WORDS.has(word) || VERBS.has(word)) return false;
  return NO_VERBS.has(word) || !/..[^e]ed$|[^ia]{2}.ly$|ally$|...ing$/.test(word);
}

/** The run of content words that starts at `at` and goes in the direction of `step`, in reading order. */
function runFrom(tokens: readonly string[], at: number, step: 1 | -1): string[] {
  const run: string[] = [];
  for (; isContent(tokens[at]); at += step) run.push(tokens[at]);
  if (step > 0) return run;
  return run.reverse().slice(Number(run.length > 1 && BEFORE_VERBS.has(tokens[at])));
}

/** The kind that a phrase names, in the singular. A plural before the head belongs to another phrase. */
function kindOf(run: readonly string[], mustBePlural: boolean): string | undefined {
  const last = run.at(-1) ?? "";
  const head = singularOf(last) ?? (mustBePlural ? undefined : last);
  if (!head || EMPTY_NOUNS.has(head)) return undefined;
  const modifiers = run.slice(-LONGEST_PHRASE, -1);
  const first = modifiers.findLastIndex((word) => singularOf(word) || EVALUATIVE.has(word)) + 1;
  return [...modifiers.slice(first), head].join("_");
}

/** The items of a list that starts at `at` and goes in the direction of `step`. */
function listFrom(tokens: readonly string[], at: number, step: 1 | -1): string[] {
  const items: string[] = [];
  for (let isLast = false; ; ) {
    while (step > 0 && DETERMINERS.has(tokens[at])) at++;
    const run = runFrom(tokens, at, step);
    at += step * run.length;
    // "bank of England" would be cut short, and a phrase before "that" or "the" ends in its verb.
    const isCut =
      tokens[at] === "of" ||
      (step > 0 && (tokens[at] === "s" || (run.length > 1 && (tokens[at] === "that" || DETERMINERS.has(tokens[at])))));
    // Without commas, the items of a list run together.
    const isWhole = run.length <= (tokens.includes(",") ? LONGEST_PHRASE + 1 : 2) && !run.slice(0, -1).some(singularOf);
    if (run.length > 0 && isWhole && !isCut) items.push(run.join("_"));
    else if (!tokens.includes(",") && run.every(singularOf)) items.push(...run);
    if (run.length === 0 || isLast) return items;
    while (step < 0 && DETERMINERS.has(tokens[at])) at--;
    const from = at;
    if (tokens[at] === ",") at += step;
    isLast = step > 0 && (tokens[at] === "and" || tokens[at] === "or");
    if (isLast) at++;
    if (at === from) return items;
  }
}

/** Hyponyms are left as they stand, since a name may end in s. */
export function findEnglishPairs(text: string, visit: (hyponym: string, hypernym: string) => void): void {
  for (const { 0: cue, 1: listFollows, 2: other, index } of text.matchAll(CUE)) {
    const [before, after] = [
      text.slice(Math.max(0, index - REACH), index),
      text.slice(index + cue.length, index + cue.length + REACH),
    ];
    const tokensOf = (part: string): string[] => part.toLowerCase().match(TOKEN) ?? [];
    const [left, right] = [tokensOf(before.slice(before.lastIndexOf("\n") + 1)), tokensOf(after.split("\n", 1)[0])];
    const end = left.length - 1 - Number(left.at(-1) === "," || left.at(-1) === "(");
    const following = runFrom(right, 0, 1);
    const plural = following.findIndex(singularOf);
    // After "other", the first plural ends the phrase. After "a kind of", only a short one is sure to be whole.
    const hypernym = listFollows
      ? kindOf(runFrom(left, end, -1), true)
      : other
        ? kindOf(following.slice(0, plural + 1), true)
        : following.length <= 2
          ? kindOf(following, false)
          : undefined;
    if (!hypernym || (other && right[plural + 1] === "of")) continue;
    const hyponyms = listFollows ? listFrom(right, 0, 1) : listFrom(left, end, -1).slice(0, other ? undefined : 1);
    for (const hyponym of hyponyms) visit(hyponym, hypernym);
  }
}
