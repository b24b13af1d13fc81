import { InputError } from "../errors.js";
import { readTable } from "../io/tables/read-table.js";
import { type Column, cellNumber, distinctCount, headingKey, isRowNumber, type Table } from "../io/tables/table.js";
import { quoted } from "../wording.js";
import type { EvaluateSettings } from "./options.js";

export interface ScoredPair {
  readonly first: string;
  readonly second: string;
  readonly score: number;
  readonly partOfSpeech?: string;
}

const WORD = /^(word|term|w|単語) ?[12ab]?$/;
const SCORE = /sim|score|human|mean|gold|rating|avg|average|related|類似|平均/;
const MEAN = /mean|avg|average|平均/g;
const SPREAD =
  /(^|[^a-z])(sd|std|stdev|stddev|dev|deviation|var|variance|spread|se|sem|err|error|n|count|min|max)($|[^a-z])|偏差|分散/;

/** Without headings, the two columns of text that are not a relation or a part of speech, which has few values. */
function wordColumns(table: Table): Column[] {
  const headed = table.headed("words");
  if (headed.length >= 2) {
    // In is-a pairs the order counts, so numbered headings give it.
    const numberOf = ({ heading }: Column) => (/[2b]$/i.test(heading) && !table.given("words").length ? 1 : 0);
    return headed.slice(0, 2).sort((a, b) => numberOf(a) - numberOf(b));
  }
  const texts = table.columns.filter(({ kind }) => kind === "text");
  if (texts.length < 2) return texts.length === 0 ? table.columns.slice(0, 2) : texts;
  const most = Math.max(...texts.map(distinctCount));
  const isTag = (column: Column) =>
    column.sample.every((cell) => /^[A-Za-z]?$/.test(cell)) || distinctCount(column) <= Math.min(20, most / 2);
  const words = texts.length > 2 ? texts.filter((column) => !isTag(column)) : texts;
  // The convention is word, word, score, whatever follows.
  const isConventional = table.columns[2]?.kind !== "text" && texts[1] === table.columns[1];
  if (isConventional || words.length === 2) return isConventional ? texts.slice(0, 2) : words;
  throw table.ambiguous("which columns hold the two words", texts, "words");
}

function scoreColumn(table: Table, words: readonly Column[]): Column | undefined {
  const [given] = table.given("score");
  if (given) return given;
  const numbers = table.columns.filter((column) => column.kind !== "text" && !words.includes(column));
  // A number before the words is more likely the row's own.
  const own = numbers.filter((column) => column.index > words[1].index || numbers.length === 1 || !isRowNumber(column));
  const candidates = own.filter(({ heading }) => !SPREAD.test(headingKey(heading)));
  const headed = table.headed("score").filter((column) => candidates.includes(column));
  const after = candidates.filter(({ index }) => index > words[1].index);
  const [first, second, third] = after.length > 0 ? after : candidates;
  // The mean of the scores comes before any other score, and that before the mean of something else.
  const rankOf = ({ heading }: Column) => {
    const rest = headingKey(heading).replace(MEAN, "").trim();
    return rest !== "" && !SCORE.test(rest) ? 2 : Number(rest === headingKey(heading));
  };
  if (headed.length > 0) return headed.toSorted((a, b) => rankOf(a) - rankOf(b))[0];
  if (!second && (first || own.length === 0)) return first;
  const peak = ({ sample }: Column) => Math.max(...sample.map(cellNumber).filter(Number.isFinite));
  // The mean comes first by convention, unless its range is so small that it may be the spread.
  if (!table.header && (third || peak(first) > 0.6 * peak(second))) return first;
  throw table.ambiguous("which column holds the scores", own, "score");
}

/** Reads a table of two words and a score, with or without a title, a header and other columns. */
export async function readScoredPairs(path: string, settings: EvaluateSettings): Promise<ScoredPair[]> {
  const roles = {
    words: { heading: WORD, telling: /[12]/, option: "wordColumns", given: settings.wordColumns?.split(",") },
    score: { heading: SCORE, option: "scoreColumn", given: settings.scoreColumn },
    tag: { heading: /^pos$/ },
  };
  const table = await readTable(path, { roles, fewestCells: 3, header: settings.header }, settings);
  const words = wordColumns(table);
  const score = words.length === 2 ? scoreColumn(table, words) : undefined;
  if (!score)
    throw new InputError(`${table.name} has no rows of two words and a score.`, {
      code: "EMPTY_INPUT",
      path: table.name,
    });
  const [tag] = table.headed("tag");
  settings.onNotice?.(table.describe({ words, scores: score }));
  return table.rows().map(({ line, cells }) => {
    const [first, second] = words.map(({ index }) => cells[index]);
    const value = cellNumber(cells[score.index]);
    // A decimal comma among commas makes a cell too many.
    const isSplit = table.delimiter === "," && cells.length > (table.header?.cells.length ?? Infinity);
    if (first && second && Number.isFinite(value) && !isSplit)
      return { first, second, score: value, partOfSpeech: cells[tag?.index] };
    throw table.error(line, `${quoted(cells.join(" "))} is not two words and a score. Mend or remove that line.`);
  });
}
