// Hearst's patterns in Japanese (after Ando, Sekine and Ishizaki 2004). A noun phrase is a run of nouns.

/** Only sentences with one of these are analysed. */
export const JAPANESE_CUE = /などの|等の|といった|をはじめとする|を始めとする|の一種|の一つ|のひとつ/;
const ASIDE = /（[^（）]{0,80}）|\([^()]{0,80}\)/g;
const NOUN = /^(名詞-(一般|固有名詞|サ変接続|接尾|数|形容動詞語幹)|接頭詞-名詞|記号-アルファベット)/;
/** "Xなどの理由" is the reason of X, and X is no kind of it. */
const NO_KIND =
  /^(理由|場合|原因|名前?|名称|説|例|際|間|中|ため|問題|目的|形|点|面|程度|一部|多く|大半|他|類|上|下|前|後|時|時代|内容|結果|中心|周辺|以外|手|子|それぞれ|一|二|三|語|事|物|者|人|方|代わり|違い|差|有無|数|一種|一つ|ひとつ|特徴|役割|性格|要素|見解|被害|別|前方|後方|内部|近く|付近|地|側|人々|姿|跡|形式|種類|分野)$/;

/** A name is one thing, and in "Xなどの改良" X is what the action is done to. */
const NO_KIND_TAG = /固有名詞-(人名|地域)|^名詞-(サ変接続|形容動詞語幹)/;

/** Each token becomes a letter, so that the patterns can be regular expressions. */
function letterOf(word: string, tag: string): string {
  const letter = {
    など: "E",
    等: "E",
    の: "n",
    といった: "T",
    は: "w",
    を: "o",
    はじめ: "H",
    始め: "H",
    と: "t",
    する: "s",
    一種: "K",
    一つ: "K",
    ひとつ: "K",
    や: ",",
    "、": ",",
    "・": ",",
    および: ",",
    及び: ",",
    で: "d",
    ある: "r",
    な: "a",
    "「": "[",
    "『": "[",
    "」": "]",
    "』": "]",
    "。": ".",
  }[word];
  if (typeof letter === "string") return letter;
  return NOUN.test(tag) && /[\p{L}\p{N}]/u.test(word) ? "N" : /^(形容詞|連体詞)/.test(tag) ? "A" : "x";
}

const ITEM = String.raw`(?:\[N+\]|N+)`;
const LIST = String.raw`(?<![Nn[])(?<list>(?:${ITEM}[,t]|\[N+\]){0,30}${ITEM})`;
/** Adjectives before the kind are passed over. A kind that goes on with の is only the start of a longer phrase. */
const KIND = "(?:A|N{1,3}a){0,2}(?<kind>N+)(?![Nna])";
const PATTERNS = [
  `${LIST},?(?:En|ET|T|oHts)${KIND}`,
  String.raw`(?:^|(?<=\.))(?<list>${ITEM})t?w,?(?:[^.w]{0,60}?[^Nn.w])??(?<kind>N+)nK`,
  `(?<![Nn])(?<kind>N+)nKdr(?<list>${ITEM})(?![Nn])`,
].map((pattern) => new RegExp(pattern, "gd"));

/** Readings and dates in brackets would part a term from its particle. */
export const withoutAsides = (sentence: string) => sentence.replace(ASIDE, "");

/** `tagged` are the tokens of one sentence, each with a slash and its part of speech. */
export function findJapanesePairs(tagged: readonly string[], visit: (hyponym: string, hypernym: string) => void): void {
  // The dictionary cuts 一種 in two in some contexts.
  const joined = tagged.join("\n").replace(/^一\/.*\n(?=[種つ]\/)/gm, "一");
  const tokens = joined
    .split("\n")
    .map((token) => [token.slice(0, token.lastIndexOf("/")), token.slice(token.lastIndexOf("/") + 1)]);
  const letters = tokens.map(([word, tag]) => letterOf(word, tag)).join("");
  const textOf = (start: number, end: number) =>
    tokens
      .slice(start, end)
      .map(([word]) => word)
      .join("");
  const isTerm = (start: number, end: number) =>
    !/^名詞-(接尾|数)/.test(tokens[start][1]) &&
    !/^接頭詞/.test(tokens[end - 1][1]) &&
    !/^[ぁ-ゖー]$|\d/.test(textOf(start, end));
  for (const pattern of PATTERNS) {
    for (const { indices } of letters.matchAll(pattern)) {
      const { list, kind } = (indices as RegExpIndicesArray).groups as Record<string, [number, number]>;
      if (!isTerm(...kind) || NO_KIND.test(textOf(...kind)) || NO_KIND_TAG.test(tokens[kind[1] - 1][1])) continue;
      for (const { 0: run, index } of letters.slice(...list).matchAll(/N+/g)) {
        const start = list[0] + index;
        if (isTerm(start, start + run.length)) visit(textOf(start, start + run.length), textOf(...kind));
      }
    }
  }
}
