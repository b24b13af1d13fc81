import type { Embedding } from "../embedding/embedding.js";
import { GEOMETRIES } from "../embedding/geometry.js";
import { InputError } from "../errors.js";
import { readTable } from "../io/tables/read-table.js";
import { Pool } from "../runtime/pool.js";
import { answerAll } from "../search/batch.js";
import { exactIndex } from "../search/exact.js";
import { counted } from "../wording.js";
import { rowFinder } from "./lookup.js";
import type { EvaluateSettings } from "./options.js";

export interface AnalogySection {
  readonly name: string;
  /** a is to b as c is to d. */
  readonly questions: string[][];
}

export interface AnalogyTally {
  /** Over the covered questions. Null where none is covered. */
  accuracy: number | null;
  correct: number;
  /** Questions of which the embedding knows all four words. */
  covered: number;
  total: number;
  coverage: number;
}

export interface AnalogyScore extends AnalogyTally {
  sections: (AnalogyTally & { name: string })[];
}

/** The question's own words may come first in other letter cases, so a few candidates are fetched. */
const CANDIDATES = 5;

/** Reads Mikolov's layout: `: section` lines, and four words on each other line. A title may stand above. */
export async function readAnalogies(path: string, settings: EvaluateSettings): Promise<AnalogySection[]> {
  const table = await readTable(path, { roles: {}, fewestCells: 4, header: "no", keepsTitles: true }, settings);
  const rows = table.rows().map(({ line, cells }) => ({
    line,
    cells: table.columns
      .flatMap(({ index }) => cells[index] ?? [])
      .concat(cells.slice((table.columns.at(-1)?.index ?? 0) + 1)),
  }));
  const sections: AnalogySection[] = [];
  const isHeading = (cells: string[]) => cells[0].startsWith(":");
  const firstHeading = rows.findIndex(({ cells }) => isHeading(cells));
  // One line above the first section is a title or a header, even if it has four words.
  const start = firstHeading === 1 ? 1 : rows.findIndex(({ cells }) => isHeading(cells) || cells.length === 4);
  for (const { line, cells } of start < 0 ? [] : rows.slice(start)) {
    if (isHeading(cells)) sections.push({ name: cells.join(" ").slice(1).trim(), questions: [] });
    else if (cells.length !== 4 || cells.includes("")) {
      throw table.error(
        line,
        `an analogy has 4 words, not ${counted(cells.filter(Boolean).length, "word")}. Mend or remove that line.`,
      );
    } else {
      if (sections.length === 0) sections.push({ name: "unnamed", questions: [] });
      sections[sections.length - 1].questions.push(cells);
    }
  }
  const filled = sections.filter(({ questions }) => questions.length > 0);
  if (filled.length === 0)
    throw new InputError(`${path} has no analogies. Each is a line of four words, such as "man king woman queen".`, {
      code: "EMPTY_INPUT",
      path,
    });
  return filled;
}

function tally(correct: number, covered: number, total: number): AnalogyTally {
  return { accuracy: covered > 0 ? correct / covered : null, correct, covered, total, coverage: covered / total };
}

/** Answers each question as `Embedding.analogy` does, with gensim's rules. */
export async function scoreAnalogies(
  embedding: Embedding,
  sections: readonly AnalogySection[],
  settings: EvaluateSettings,
): Promise<AnalogyScore> {
  const { matrix, words, space } = embedding;
  const findRow = rowFinder(embedding, settings);
  const coveredBySection = sections.map(({ questions }) =>
    questions.map((question) => question.map(findRow)).filter((rows): rows is number[] => !rows.includes(undefined)),
  );
  const queries = coveredBySection.flat().map((rows) => {
    const excluded = rows.slice(0, 3);
    const terms = excluded.map((row, index) => ({ point: matrix.row(row), sign: index === 0 ? -1 : 1 }));
    return { vector: GEOMETRIES[space].combine(terms), excluded };
  });
  const answers = await Pool.use(settings.threads, settings.signal, (pool) =>
    answerAll(exactIndex(matrix.slice(0, settings.restrict), GEOMETRIES[space].metric), queries, CANDIDATES, pool),
  );
  let next = 0;
  const isCorrect = ([a, b, c, expected]: number[]) =>
    answers[next++].map(({ row }) => findRow(words[row])).find((row) => row !== a && row !== b && row !== c) ===
    expected;
  const scored = sections.map(({ name, questions }, index) => {
    const covered = coveredBySection[index];
    return { name, ...tally(covered.filter(isCorrect).length, covered.length, questions.length) };
  });
  const sum = (field: "correct" | "covered" | "total") => scored.reduce((all, section) => all + section[field], 0);
  return { ...tally(sum("correct"), sum("covered"), sum("total")), sections: scored };
}
