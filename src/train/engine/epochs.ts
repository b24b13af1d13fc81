// Runs the jobs of a schedule on all threads, epoch by epoch, with checkpoints between them.
import { InputError } from "../../errors.js";
import { forEachJob, type Pool, type Task } from "../../runtime/pool.js";
import type { TrainingPosition } from "./checkpoint.js";
import type { TrainerThread } from "./kernel.js";
import type { Rates, Schedule, Turns } from "./schedule.js";
import type { Trainer } from "./trainer.js";

/** Twice the loss of a decision made by tossing a coin. */
const DIVERGED_LOSS = 2 * Math.LN2;
/** However often checkpoints are asked for by default, they take at most one part in this of the time. */
const CHECKPOINT_PATIENCE = 30;
const DEFAULT_CHECKPOINT_SECONDS = 60;

/** Some spans of the spool, for one thread to make examples from. */
export interface TrainingJob {
  readonly thread: TrainerThread;
  readonly spool: number;
  readonly turns: Turns;
  readonly seed: number;
  readonly number: number;
}

export interface JobResult {
  readonly loss: number;
  readonly predictions: number;
  /** The binary decisions that the predictions took. */
  readonly decisions: number;
}

export interface TrainingPlan {
  /** The model: it says what the examples of a job are. */
  readonly task: Task<TrainingJob, JobResult>;
  readonly trainer: Trainer;
  readonly schedule: Schedule;
  readonly settings: Rates & { readonly seed: number; readonly checkpointEvery?: number };
  readonly pool: Pool;
  /** The descriptor of the spool. */
  readonly spool: number;
  /** It is moved on as the jobs finish. */
  readonly position: TrainingPosition;
  readonly signal?: AbortSignal;
  /** With the share of all jobs that is done, and the epoch's mean loss so far. */
  onJob(share: number, loss: number): void;
  onEpoch(report: { epoch: number; loss: number }, stop: () => void): unknown;
  saveCheckpoint?(): Promise<void>;
}

export function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

export function divergence({ lr }: Rates): InputError {
  return new InputError(`Training diverged at \`lr: ${lr}\`. Lower it, to ${Math.min(0.025, lr / 4)} for instance.`, {
    code: "DIVERGED",
    found: lr,
  });
}

const meanLoss = ({ loss, predictions }: TrainingPosition) => loss / (predictions || 1);

/** Runs the epoch's jobs until they end or `shouldPause`. All that were started have finished when it returns. */
async function runJobs(plan: TrainingPlan, clock: () => number, shouldPause: () => boolean): Promise<void> {
  const { task, settings, pool, spool, schedule, trainer, position } = plan;
  const { jobsPerEpoch } = schedule;
  const runner = schedule.isBrief ? pool.inline : pool;
  const first = position.job;
  let finished = position.epoch * jobsPerEpoch + first;
  await forEachJob(jobsPerEpoch - first, trainer.threads.length, async (_, thread) => {
    if (position.job > first && shouldPause()) return;
    const job = position.job++;
    const result = await runner.run(task, {
      thread: trainer.threads[thread],
      spool,
      turns: schedule.turns(position.epoch, job),
      seed: settings.seed,
      number: position.epoch * jobsPerEpoch + job,
    });
    if (!(result.loss <= DIVERGED_LOSS * result.decisions)) throw divergence(settings);
    position.loss += result.loss;
    position.predictions += result.predictions;
    position.hasLearnt ||= result.predictions > 0;
    position.seconds = clock();
    plan.onJob(++finished / (settings.epochs * jobsPerEpoch), meanLoss(position));
  });
}

export async function runEpochs(plan: TrainingPlan): Promise<void> {
  const { settings, signal, schedule, position, saveCheckpoint } = plan;
  const [earlier, elapsed] = [position.seconds, stopwatch()];
  let due = saveCheckpoint ? (settings.checkpointEvery ?? DEFAULT_CHECKPOINT_SECONDS) : Infinity;
  const shouldPause = () => elapsed() >= due || Boolean(signal?.aborted);
  const stopping = new AbortController();
  while (position.epoch < settings.epochs && !stopping.signal.aborted) {
    await runJobs(plan, () => earlier + elapsed(), shouldPause);
    if (position.job === schedule.jobsPerEpoch) {
      const report = { epoch: position.epoch + 1, loss: meanLoss(position) };
      Object.assign(position, { epoch: report.epoch, job: 0, loss: 0, predictions: 0 });
      await plan.onEpoch(report, () => stopping.abort());
    }
    if (!shouldPause()) continue;
    const saving = stopwatch();
    await saveCheckpoint?.();
    signal?.throwIfAborted();
    due =
      elapsed() + (settings.checkpointEvery ?? Math.max(DEFAULT_CHECKPOINT_SECONDS, CHECKPOINT_PATIENCE * saving()));
  }
}
