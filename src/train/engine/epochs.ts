import type { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { forEachJob, type Pool } from "../../runtime/pool.js";
import type { Spool } from "../../text/corpus/spool.js";
import type { TrainOptions, TrainSettings } from "../words/options.js";
import { trainingTask } from "../words/train-task.js";
import type { TrainingPosition } from "./checkpoint.js";
import type { Schedule } from "./schedule.js";
import type { Trainer } from "./tables.js";

/** Twice the loss of a decision made by tossing a coin. */
const DIVERGED_LOSS = 2 * Math.LN2;
/** However often checkpoints are asked for by default, they take at most one part in this of the time. */
const CHECKPOINT_PATIENCE = 30;
const DEFAULT_CHECKPOINT_SECONDS = 60;

export interface TrainingPlan {
  readonly settings: TrainSettings;
  readonly hooks: TrainOptions;
  readonly pool: Pool;
  readonly spool: Spool;
  readonly schedule: Schedule;
  readonly trainer: Trainer;
  readonly tokens: number;
  /** It is moved on as the jobs finish. */
  readonly position: TrainingPosition;
  saveCheckpoint?(): Promise<void>;
  snapshot(): Embedding;
}

export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

export function divergence({ lr }: TrainSettings): InputError {
  return new InputError(`Training diverged at \`lr: ${lr}\`. Lower it, to ${Math.min(0.025, lr / 4)} for instance.`, {
    code: "DIVERGED",
    found: lr,
  });
}

/** Runs the epoch's jobs until they end or `shouldPause`. All that were started have finished when it returns. */
async function runJobs(plan: TrainingPlan, clock: () => number, shouldPause: () => boolean): Promise<void> {
  const { settings, hooks, pool, spool, schedule, trainer, position } = plan;
  const { jobsPerEpoch } = schedule;
  const runner = schedule.isBrief ? pool.inline : pool;
  const total = plan.tokens * settings.epochs;
  const first = position.job;
  let finished = position.epoch * jobsPerEpoch + first;
  await forEachJob(jobsPerEpoch - first, trainer.threads.length, async (_, thread) => {
    if (position.job > first && shouldPause()) return;
    const job = position.job++;
    const result = await runner.run(trainingTask, {
      thread: trainer.threads[thread],
      spool: spool.descriptor,
      spans: schedule.spans(position.epoch, job),
      seed: settings.seed,
      number: position.epoch * jobsPerEpoch + job,
    });
    if (!(result.loss <= DIVERGED_LOSS * result.decisions)) throw divergence(settings);
    position.loss += result.loss;
    position.predictions += result.predictions;
    position.hasLearnt ||= result.predictions > 0;
    position.seconds = clock();
    const done = Math.round((total * ++finished) / (settings.epochs * jobsPerEpoch));
    hooks.onProgress?.({
      phase: "training",
      done,
      total,
      seconds: position.seconds,
      loss: position.loss / (position.predictions || 1),
    });
  });
}

export async function runEpochs(plan: TrainingPlan): Promise<void> {
  const { settings, hooks, schedule, position, saveCheckpoint, snapshot } = plan;
  const [earlier, elapsed] = [position.seconds, stopwatch()];
  let due = saveCheckpoint ? (settings.checkpointEvery ?? DEFAULT_CHECKPOINT_SECONDS) : Infinity;
  const shouldPause = () => elapsed() >= due || Boolean(hooks.signal?.aborted);
  const stopping = new AbortController();
  while (position.epoch < settings.epochs && !stopping.signal.aborted) {
    await runJobs(plan, () => earlier + elapsed(), shouldPause);
    if (position.job === schedule.jobsPerEpoch) {
      const report = { epoch: position.epoch + 1, loss: position.loss / (position.predictions || 1) };
      Object.assign(position, { epoch: report.epoch, job: 0, loss: 0, predictions: 0 });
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
