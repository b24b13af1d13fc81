import { rm } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { Embedding } from "../../embedding/embedding.js";
import { InputError } from "../../errors.js";
import { Pool } from "../../runtime/pool.js";
import { type Corpus, corpusName } from "../../text/corpus/sources.js";
import { Spool } from "../../text/corpus/spool.js";
import { Tokenizer } from "../../text/tokenizer/tokenizer.js";
import { grouped } from "../../wording.js";
import { Checkpoint } from "../engine/checkpoint.js";
import { divergence, runEpochs } from "../engine/epochs.js";
import { Schedule } from "../engine/schedule.js";
import { extractVectors } from "./extract-vectors.js";
import { lastingSettings, type RequestedSettings, resolveTrainOptions, type TrainOptions } from "./options.js";
import { type Run, readCorpus } from "./read-corpus.js";
import { completeRecipe, describeRecipe } from "./recipe.js";
import { prepareTables, shareHotRows } from "./tables.js";
import { trainingTask } from "./train-task.js";
import { copyStart, joinWithStart, openStart } from "./update.js";
import { keptShareOf, workloadOf } from "./workload.js";

/** Unless they are given, a resumed run takes these from its checkpoint, since their defaults may have changed. */
const ADOPTED = ["textRules", "epochs", "lr", "minLr", "sample", "finalVectors"] as const;

/** A run whose options are checked, with the settings that it takes from its start. */
export interface Training {
  readonly settings: RequestedSettings;
  readonly hooks: TrainOptions;
  readonly start?: Embedding;
  /** Whether the result may stay in the tables' memory. That saves a copy, but holds all of the tables while it lives. */
  readonly inPlace?: boolean;
}

/** Arrays of tokens say nothing about how text is split, so the start's tokenizer holds for them. */
function tokenizerOf(
  { tokenizer, isTokenArrays, wordCounts }: Awaited<ReturnType<typeof readCorpus>>,
  start?: Embedding,
) {
  if (!isTokenArrays || start?.textSettings) return tokenizer;
  const { phrases } = tokenizer.settings;
  return phrases && Tokenizer.inferred(wordCounts.vocabulary.words, phrases);
}

/** `onTraining` is called when the first job is about to start. */
async function learn(
  corpus: Corpus,
  run: Run & Training,
  checkpoint: Checkpoint | undefined,
  onTraining: () => void,
): Promise<Embedding> {
  const { name, hooks, pool, spool, start } = run;
  const text = await readCorpus(corpus, run);
  const { wordCounts } = text;
  const { vocabulary, tokens } = wordCounts;
  const keptTokens = wordCounts.counts.reduce((sum, count) => sum + count);
  const settings = { ...run.settings, ...completeRecipe(run.settings, keptTokens, start) };
  const choices = describeRecipe(run.settings, settings, keptTokens);
  if (choices) hooks.onNotice?.(choices);
  hooks.onOutline?.({ space: settings.space, subwords: settings.rule, words: vocabulary.words });
  const { threads, keptShare } = checkpoint?.saved ?? {
    threads: pool.size,
    keptShare: keptShareOf(wordCounts, settings.sample),
  };
  const schedule = new Schedule(workloadOf(spool.length, keptShare, settings), threads, settings);
  const frozen = settings.freeze ? start : undefined;
  const { trainer, rows } = await prepareTables(wordCounts, schedule, pool, settings, frozen);
  if (start) copyStart(start, trainer, vocabulary.words, rows, settings);

  const corpusMetadata = {
    "the number of tokens": grouped(tokens),
    "the number of words": grouped(wordCounts.ids.length),
    "the corpus's checksum": text.checksum,
    "the checksum of `from`": start && checkpoint && trainer.inputs.blocks.reduce((sum, block) => crc32(block, sum), 0),
  };
  await checkpoint?.restore(trainer, corpusMetadata);
  const position = checkpoint?.saved?.position ?? {
    epoch: 0,
    job: 0,
    loss: 0,
    predictions: 0,
    hasLearnt: false,
    seconds: 0,
  };
  if (checkpoint?.saved) hooks.onNotice?.(`Resuming in epoch ${Math.min(settings.epochs, position.epoch + 1)}.`);
  shareHotRows(trainer, (settings.epochs * tokens * settings.lr) / 2 / schedule.spanLength);

  const tokenizer = tokenizerOf(text, start);
  const result = (inPlace = false) => {
    const { matrix, metadata } = extractVectors(trainer, rows, wordCounts, settings, inPlace);
    if (!matrix.isFinite()) throw divergence(settings);
    const trained = {
      vocabulary,
      matrix,
      metadata: { ...metadata, tokenizer, objective: settings.space === "poincare" ? ("words" as const) : undefined },
    };
    return start ? joinWithStart(start, trained, settings) : new Embedding(trained);
  };
  const total = tokens * settings.epochs;
  onTraining();
  await runEpochs({
    task: trainingTask,
    trainer,
    schedule,
    settings,
    pool,
    spool: spool.descriptor,
    position,
    signal: hooks.signal,
    onJob: (share, loss) =>
      hooks.onProgress?.({
        phase: "training",
        done: Math.round(total * share),
        total,
        seconds: position.seconds,
        loss,
      }),
    onEpoch: (report, stop) => hooks.onEpoch?.(report, { snapshot: () => result(), stop }),
    saveCheckpoint:
      checkpoint &&
      (() =>
        checkpoint.save(trainer, {
          position,
          threads,
          keptShare,
          settings: lastingSettings(settings),
          corpus: corpusMetadata,
        })),
  });
  if (!position.hasLearnt) {
    throw new InputError(
      `No line of ${name} had two words left to learn from. Put a sentence on each line, or keep more words with \`minCount: 1\` and \`sample: 0\`.`,
      { code: "NOTHING_TO_LEARN", path: name },
    );
  }
  return result(run.inPlace);
}

export async function planTraining(given: TrainOptions): Promise<Training> {
  resolveTrainOptions(given);
  const { start, options } = await openStart(given);
  return { start, settings: resolveTrainOptions(options), hooks: options };
}

/** It leaves the checkpoint for the caller to remove once the result is safe. */
export async function runTraining(corpus: Corpus, training: Training): Promise<Embedding> {
  const { hooks } = training;
  const { signal } = hooks;
  const { checkpoint: path, resume } = training.settings;
  const adopted = ADOPTED.filter((name) => hooks[name] === undefined);
  const checkpoint = path
    ? await Checkpoint.open(path, lastingSettings(training.settings), { resume, adopted }, hooks)
    : undefined;
  const settings = { ...training.settings, ...checkpoint?.adopted };
  const listed = settings.vocabulary
    ? new Set(await (await import("../../io/tables/word-list.js")).readWords(settings.vocabulary, settings))
    : undefined;

  // An abort ends the workers at once, unless their jobs must finish for a checkpoint.
  const [ending, listening] = [new AbortController(), new AbortController()];
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => ending.abort(signal.reason), { signal: listening.signal });
  try {
    return await Spool.use((spool) =>
      Pool.use(settings.threads, ending.signal, (pool) =>
        learn(
          corpus,
          { ...training, settings, name: corpusName(corpus), pool, spool, listed },
          checkpoint,
          () => checkpoint && listening.abort(),
        ),
      ),
    );
  } finally {
    listening.abort();
  }
}

/**
 * Trains word2vec vectors. A string is the path of a file or a folder; an iterable gives lines of text or arrays of tokens, and is read once.
 * @example const embedding = await train("corpus.txt", { dim: 100, model: "cbow" })
 */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Embedding> {
  const embedding = await runTraining(corpus, await planTraining(options));
  if (options.checkpoint) await rm(options.checkpoint, { force: true });
  return embedding;
}
