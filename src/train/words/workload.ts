// How much work a token is, roughly.
import type { Workload } from "../engine/schedule.js";
import type { TrainSettings } from "./options.js";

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

export function workloadOf(length: number, settings: TrainSettings): Workload {
  const rows = predictionsPerToken(settings) * decisionsPerWord(settings) + 2 * settings.window;
  const workPerId = (settings.dim + 20) * (rows + (settings.rule ? TYPICAL_NGRAM_WORK : 0));
  return { length, workPerId, spanLength: Math.max(1024, 200 * settings.window) };
}
