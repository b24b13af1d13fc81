import { forEachJob, Pool } from "../compute/pool.js";
import { Embedding } from "../embedding/embedding.js";
import { RowMatrix } from "../embedding/matrix.js";
import { InputError } from "../errors.js";
import { type OpenCorpus, openCorpus } from "../text/chunks.js";
import { type Corpus, corpusName } from "../text/corpus.js";
import { type Census, countCorpus, takeCensus } from "../text/encode.js";
import { Spool } from "../text/spool.js";
import { counted } from "../wording.js";
import { resolveTrainOptions, type TrainOptions, type TrainSettings } from "./options.js";
import { Schedule } from "./schedule.js";
import { toBall } from "./shells.js";
import { prepareTables } from "./tables.js";
import { trainingTask } from "./train-task.js";

/** Twice the loss of a decision made by tossing a coin. */
const DIVERGED_LOSS = 2 * Math.LN2;

interface Run {
  readonly name: string;
  readonly settings: TrainSettings;
  readonly hooks: TrainOptions;
  readonly pool: Pool;
  readonly spool: Spool;
}

/**
 * Trains word2vec vectors. A string is the path of a file or a folder; an iterable gives lines of text or arrays of tokens, and is read once.
 * @example const embedding = await train("corpus.txt", { dim: 100, model: "cbow" })
 */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Embedding> {
  const settings = resolveTrainOptions(options);
  return Spool.use((spool) =>
    Pool.use(settings.threads, options.signal, async (pool) => {
      const run = { name: corpusName(corpus), settings, hooks: options, pool, spool };
      const { text, jobs } = await openCorpus(corpus, { ...options, ...settings }, pool.size);
      const census = await countWords(jobs, run);
      return new Embedding(census.vocabulary, await learnVectors(census, run), {
        space: settings.space,
        textSettings: text,
      });
    }),
  );
}

function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

async function countWords(jobs: OpenCorpus["jobs"], { name, settings, hooks, pool, spool }: Run): Promise<Census> {
  const { minCount } = settings;
  const elapsed = stopwatch();
  const table = await countCorpus(jobs, pool, async (ids) => {
    await spool.append(ids);
    hooks.onProgress?.({ phase: "counting", done: spool.length, seconds: elapsed() });
  });
  const census = takeCensus(table, minCount);
  const kept = census.ids.length;
  if (census.tokens === 0) throw new InputError(`There is nothing to train on: ${name} has no words.`);
  if (kept === 0) {
    const best = `the most frequent occurs ${counted(census.highestCount, "time")}`;
    throw new InputError(
      `No word of ${name} reaches --min-count ${minCount}: ${best}. Lower --min-count, or give more text.`,
    );
  }
  if (kept === 1)
    throw new InputError(
      `Only one word of ${name} reaches --min-count ${minCount}. Lower --min-count, or give more text.`,
    );
  hooks.onNotice?.(
    `Read ${counted(census.tokens, "token")}. Training on ${counted(kept, "word")} that reach --min-count ${minCount}.`,
  );
  return census;
}

function divergence({ lr }: TrainSettings): InputError {
  return new InputError(`Training diverged at --lr ${lr}. Lower it, to ${Math.min(0.025, lr / 4)} for instance.`);
}

async function learnVectors(census: Census, { name, settings, hooks, pool, spool }: Run): Promise<RowMatrix> {
  const { epochs, seed } = settings;
  const schedule = new Schedule(spool.length, pool.size, settings);
  const trainer = prepareTables(census, schedule, settings);
  const runner = schedule.isBrief ? pool.inline : pool;
  const total = census.tokens * epochs;
  const elapsed = stopwatch();
  let jobsDone = 0;
  let learnt = false;

  for (let epoch = 0; epoch < epochs; epoch++) {
    let loss = 0;
    let predictions = 0;
    await forEachJob(schedule.jobsPerEpoch, schedule.lanes, async (job, lane) => {
      const spans = schedule.spans(epoch, job);
      const number = epoch * schedule.jobsPerEpoch + job;
      const tally = await runner.run(trainingTask, {
        lane: trainer.lanes[lane],
        spool: spool.descriptor,
        spans,
        seed,
        number,
      });
      if (!(tally.loss <= DIVERGED_LOSS * tally.decisions)) throw divergence(settings);
      loss += tally.loss;
      predictions += tally.predictions;
      const done = Math.round((total * ++jobsDone) / (epochs * schedule.jobsPerEpoch));
      hooks.onProgress?.({ phase: "training", done, total, seconds: elapsed(), loss: loss / (predictions || 1) });
    });
    learnt ||= predictions > 0;
    hooks.onEpoch?.({ epoch: epoch + 1, loss: loss / (predictions || 1) });
  }

  if (!learnt) {
    throw new InputError(
      `No line of ${name} had two words left to learn from. Put a sentence on each line, or keep more words with --min-count 1 and --sample 0.`,
    );
  }
  const rows = new RowMatrix(settings.dim, [trainer.takeVectors()]);
  const matrix = settings.space === "poincare" ? toBall(rows, census.counts) : rows;
  if (!matrix.isFinite()) throw divergence(settings);
  return matrix;
}
