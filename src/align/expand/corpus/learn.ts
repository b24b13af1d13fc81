// Learns, from the corpus alone, where its words lie in the base's space.
import type { Embedding } from "../../../embedding/embedding.js";
import { tangentRows } from "../../../embedding/geometry.js";
import { InputError } from "../../../errors.js";
import { Random } from "../../../math/random.js";
import type { Pool } from "../../../runtime/pool.js";
import type { DenseRows } from "../../../storage/dense-rows.js";
import { counted } from "../../../wording.js";
import { checkMappable, testWordsFor } from "../../maps/learn.js";
import { beatsChance } from "../../maps/quality.js";
import { type Axes, findAxes } from "./axes.js";
import { BANDS, byBand } from "./bands.js";
import { sumContexts } from "./contexts.js";
import { type Entries, type Entry, isWord } from "./entries.js";
import type { TextMap } from "./map-tasks.js";
import type { ReadCorpus } from "./read.js";
import { type Candidate, chooseReading, readingCandidates } from "./readings.js";
import { indexSpellings } from "./spelling.js";
import { applyTextMap, type Described, learnTextMap, type Tested } from "./text-map.js";

const FEWEST_WORDS = 20;
/** For each band. More gain little, and cost time and memory. */
const [MOST_TRAINING, MOST_VALIDATION] = [5000, 200];
/** Over all bands, and in multiplications. */
const [MOST_TESTS, TEST_WORK] = [1600, 3e10];
const MOST_SPELLING_ROWS = 400_000;

export interface LearntText {
  readonly map: TextMap;
  readonly described: Described;
  readonly tested: readonly Tested[];
  /** The base's words that the corpus uses. */
  readonly shared: number;
  /** The words that need a vector. */
  readonly wanted: readonly Entry[];
  /** Words that turned out to be a base word in other characters, with that word. */
  readonly readings: ReadonlyMap<string, string>;
}

function splitByBand(known: readonly Entry[], mostTests: number, seed: number): [Entry[], Entry[], Entry[]] {
  const random = new Random(seed);
  const parts: [training: Entry[], validation: Entry[], test: Entry[]] = [[], [], []];
  for (const band of byBand(known)) {
    const shuffled = Array.from(random.shuffle(Uint32Array.from(band.keys())), (place) => band[place]);
    parts[2].push(...shuffled.splice(0, Math.min(Math.round(mostTests / BANDS.length), Math.ceil(0.2 * band.length))));
    parts[1].push(...shuffled.splice(0, Math.min(MOST_VALIDATION, Math.ceil(0.15 * band.length))));
    parts[0].push(...shuffled.slice(0, MOST_TRAINING));
  }
  return parts;
}

/** What is needed of the base, whatever the corpus. */
export interface PreparedBase {
  readonly base: Embedding;
  readonly matrix: DenseRows;
  readonly ownRows: readonly number[];
  readonly axes: Promise<Axes>;
}

export function prepareBase(base: Embedding, pool: Pool): PreparedBase {
  const matrix = tangentRows(base);
  checkMappable({ source: matrix, target: matrix });
  const ownRows = base.ownRows() ?? base.words.map((_, row) => row);
  return { base, matrix, ownRows, axes: findAxes(matrix, ownRows, pool) };
}

export async function learnText(
  { base, matrix, ownRows, ...prepared }: PreparedBase,
  corpus: ReadCorpus,
  entries: Entries,
  { seed, spelling, minCount, pool }: { seed: number; spelling: boolean; minCount: number; pool: Pool },
): Promise<LearntText> {
  const known = entries.all.filter(
    ({ isOwn, word, row }) => isOwn && isWord(word) && matrix.row(row as number).some(Boolean),
  );
  if (known.length < FEWEST_WORDS)
    throw new InputError(
      `${corpus.name} uses ${counted(known.length, "word")} of the base, and learning from it needs ${FEWEST_WORDS} or more. Check that both have the same language and tokens.`,
      { code: "TOO_FEW_WORDS", found: known.length, expected: FEWEST_WORDS },
    );
  const settings = corpus.tokenizer?.settings;
  const candidates =
    settings?.tokenizer === "japanese" ? readingCandidates(base, entries.all, settings) : new Map<Entry, Candidate[]>();
  const parts = splitByBand(
    known.filter((entry) => !candidates.has(entry)),
    Math.min(MOST_TESTS, testWordsFor(matrix, TEST_WORK)),
    seed,
  );
  const needed = entries.all.filter(({ isOwn, count }) => !isOwn && count >= minCount);
  const slotted = [...new Set([...parts.flat(), ...candidates.keys(), ...needed])];

  const axes = await prepared.axes;
  const summing = sumContexts(corpus, entries, slotted, { matrix, axes, pool });
  const index = spelling
    ? indexSpellings(
        base.words,
        ownRows.slice(0, MOST_SPELLING_ROWS),
        slotted.map(({ word }) => word),
      )
    : undefined;
  const evidence = { sums: await summing, base: matrix, mean: axes.mean, index };
  const described = { slots: new Map(slotted.map((entry, slot) => [entry, slot])), evidence, axes, pool };
  const { map, withoutTopics, tested } = await learnTextMap(described, parts, base.ownRows());
  if (!beatsChance(tested))
    throw new InputError(
      `What ${corpus.name} tells of ${counted(tested.length, "held-out word")} is no better than chance. It is too short, or the base's words do not match their vectors.`,
      { code: "NO_BETTER_THAN_CHANCE" },
    );

  const readings = new Map<string, string>();
  const forms = new Map([...candidates].map(([entry, [{ row }]]) => [entry, base.words[row]]));
  const { vectors, confidences } = await applyTextMap(withoutTopics, { ...described, forms }, [...candidates.keys()]);
  for (const [place, [{ word }, rows]] of [...candidates].entries()) {
    const predicted = { vector: vectors.row(place), confidence: confidences[place] };
    const row = chooseReading(rows, predicted, { matrix, mean: map.projection.mean });
    if (row !== undefined) readings.set(word, base.words[row]);
  }
  const wanted = needed.filter(({ word }) => !readings.has(word));
  return { map, described, tested, shared: known.length, wanted, readings };
}
