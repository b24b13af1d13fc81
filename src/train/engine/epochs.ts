import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { forEachJob, type Pool } from "../../runtime/pool.js";
import type { Spool } from "../../text/corpus/spool.js";
import type { TrainOptions, TrainSettings } from "../words/options.js";
import { trainingTask } from "../words/train-task.js";
import type { Place } from "./checkpoint.js";
import type { Schedule } from "./schedule.js";
import type { Trainer } from "./tables.js";

/** Twice the loss of a decision made by tossing a coin. */
const DIVERGED_LOSS = 2 * Math.LN2;
/** However often checkpoints are asked for by default, they take at most one part in this of the time. */
const CHECKPOINT_PATIENCE = 30;
const DEFAULT_CHECKPOINT_SECONDS = 60;

export interface Course {
  readonly settings: TrainSettings;
  readonly hooks: TrainOptions;
  readonly pool: Pool;
  readonly spool: Spool;
  readonly schedule: Schedule;
  readonly trainer: Trainer;
  readonly tokens: number;
  /** It is moved on as the jobs finish. */
  readonly place: Place;
  saveCheckpoint?(): Promise<void>;
  snapshot(): Embedding;
}

export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

export function divergence({ lr }: TrainSettings): InputError {
  return new InputError(`Training diverged at --lr ${lr}. Lower it, to ${Math.min(0.025, lr / 4)} for instance.`);
}

/** Runs the epoch's jobs until they end or `shouldPause`. All that were started have finished when it returns. */
async function runJobs(course: Course, clock: () => number, shouldPause: () => boolean): Promise<void> {
  const { settings, hooks, pool, spool, schedule, trainer, place } = course;
  const { jobsPerEpoch } = schedule;
  const runner = schedule.isBrief ? pool.inline : pool;
  const total = course.tokens * settings.epochs;
  const first = place.job;
  let finished = place.epoch * jobsPerEpoch + first;
  await forEachJob(jobsPerEpoch - first, trainer.lanes.length, async (_, lane) => {
    if (place.job > first && shouldPause()) return;
    const job = place.job++;
    const tally = await runner.run(trainingTask, {
      lane: trainer.lanes[lane],
      spool: spool.descriptor,
      spans: schedule.spans(place.epoch, job),
      seed: settings.seed,
      number: place.epoch * jobsPerEpoch + job,
    });
    if (!(tally.loss <= DIVERGED_LOSS * tally.decisions)) throw divergence(settings);
    place.loss += tally.loss;
    place.predictions += tally.predictions;
    place.hasLearnt ||= tally.predictions > 0;
    place.seconds = clock();
    const done = Math.round((total * ++finished) / (settings.epochs * jobsPerEpoch));
    hooks.onProgress?.({
      phase: "training",
      done,
      total,
      seconds: place.seconds,
      loss: place.loss / (place.predictions || 1),
    });
  });
}

export async function runEpochs(course: Course): Promise<void> {
  const { settings, hooks, schedule, place, saveCheckpoint, snapshot } = course;
  const [earlier, elapsed] = [place.seconds, stopwatch()];
  let due = saveCheckpoint ? (settings.checkpointEvery ?? DEFAULT_CHECKPOINT_SECONDS) : Infinity;
  const shouldPause = () => elapsed() >= due || Boolean(hooks.signal?.aborted);
  const stopping = new AbortController();
  while (place.epoch < settings.epochs && !stopping.signal.aborted) {
    await runJobs(course, () => earlier + elapsed(), shouldPause);
    if (place.job === schedule.jobsPerEpoch) {
      const report = { epoch: place.epoch + 1, loss: place.loss / (place.predictions || 1) };
      Object.assign(place, { epoch: report.epoch, job: 0, loss: 0, predictions: 0 });
      await hooks.onEpoch?.(report, { snapshot, stop: () => stopping.abort() });
    }
    if (!shouldPause()) continue;
    const saving = stopwatch();
    await saveCheckpoint?.();
    hooks.signal?.throwIfAborted();
    due =
      elapsed() + (settings.checkpointEvery ?? Math.max(DEFAULT_CHECKPOINT_SECONDS, CHECKPOINT_PATIENCE * saving()));
  }
}
