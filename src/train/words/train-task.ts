import { defineTask } from "../../runtime/pool.js";
import { readSpool } from "../../text/corpus/spool.js";
import type { JobResult, TrainingJob } from "../engine/epochs.js";
import { openTrainKernel } from "../engine/kernel.js";
import { spansOf } from "../engine/schedule.js";

export function runTrainingJob({ thread, spool, turns, seed, number }: TrainingJob): JobResult {
  const { kernel, ids, flush } = openTrainKernel(thread);
  const spans = spansOf(turns);
  kernel.startJob(seed, number);
  for (const [index, { first, length, rate }] of spans.entries()) {
    readSpool(spool, first, ids.subarray(0, length));
    kernel.trainSpan(ids.byteOffset, length, rate);
    // The busiest rows are exchanged after each span, the next after every second, and so on: all after the last.
    const done = index + 1;
    kernel.exchangeHotRows(done === spans.length ? Infinity : done & -done, rate);
  }
  flush();
  return { loss: kernel.loss.value, predictions: kernel.predictions.value >>> 0, decisions: kernel.decisions.value };
}

export const trainingTask = defineTask(import.meta.url, runTrainingJob);
