// How much work a token is, roughly.
import type { Workload } from "../engine/schedule.js";
import type { WordCounts } from "./build-vocabulary.js";
import type { TrainSettings } from "./options.js";
import { keepingChances } from "./sampling.js";

const TYPICAL_NGRAM_WORK = 40;
const TYPICAL_PATH_LENGTH = 11;

/** The output rows that are scored for one predicted word, roughly. */
export function decisionsPerWord({ loss, negative }: TrainSettings): number {
  return loss === "hierarchical" ? TYPICAL_PATH_LENGTH : 1 + negative;
}

/** The words that are predicted at each position, on average. */
export function predictionsPerToken({ model, window, fixedWindow }: TrainSettings): number {
  return model === "cbow" ? 1 : fixedWindow ? 2 * window : window + 1;
}

/** `keptShare` is the share of the ids that thinning leaves. */
export function workloadOf(length: number, keptShare: number, settings: TrainSettings): Workload {
  const rows = predictionsPerToken(settings) * decisionsPerWord(settings) + 2 * settings.window;
  const workPerId = keptShare * (settings.dim + 20) * (rows + (settings.rule ? TYPICAL_NGRAM_WORK : 0));
  return { length, workPerId, spanLength: Math.max(1024, 200 * settings.window) };
}

export function keptShareOf({ counts, tokens }: WordCounts, sample: number): number {
  const kept = keepingChances(counts, sample).reduce((sum, chance, row) => sum + chance * counts[row], 0);
  // Thinning is some work too.
  return Math.max(0.05, kept / tokens);
}
