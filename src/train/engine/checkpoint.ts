// The state of a run between two jobs: its tables and its position. The corpus is counted again on resuming.
import { existsSync } from "node:fs";
import { damaged, hasCode, InputError } from "../../errors.js";
import { checkWritable, writeWhole } from "../../io/bytes/write-whole.js";
import { useOwnFile } from "../../io/safetensors/own-file.js";
import { CHECKSUMS } from "../../io/safetensors/tensor.js";
import { parseJson, type TensorFile } from "../../io/safetensors/tensor-file.js";
import { writeTensorFile } from "../../io/safetensors/write.js";
import { type Hooks, optionText } from "../../options.js";
import type { DenseRows } from "../../storage/dense-rows.js";
import type { Trainer } from "./trainer.js";

const KIND = {
  format: "umekomi-checkpoint",
  version: 2,
  isReadBack: true,
  refusal: "is no checkpoint. Remove it, or name another file as `checkpoint`.",
};
/** A checkpoint of less work than this may be replaced without asking. */
const PRECIOUS_SECONDS = 60;
const TABLES = ["inputs", "outputs"] as const;

export interface TrainingPosition {
  epoch: number;
  /** The next job of the epoch. */
  job: number;
  /** Summed over the epoch so far. */
  loss: number;
  predictions: number;
  hasLearnt: boolean;
  seconds: number;
}

/** What must be the same on resuming. */
export type CheckpointMetadata = Record<string, unknown>;

interface State {
  readonly position: TrainingPosition;
  /** What the epochs were cut into jobs for: so many threads, and this share of the tokens. */
  readonly threads: number;
  readonly keptShare: number;
  /** By option. */
  readonly settings: CheckpointMetadata;
  /** By the name that a message gives each. */
  readonly corpus: CheckpointMetadata;
}

/** Version 1 had other names for the position, for each setting, and for one checksum. */
function fromVersion1({
  place,
  threads,
  settings = {},
  corpus,
}: Omit<State, "position"> & { place: TrainingPosition }): State {
  const { "the checksum of --from": start, ...rest } = corpus ?? {};
  const optionOf = (flag: string) => flag.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return {
    position: place,
    threads,
    keptShare: 1,
    settings: Object.fromEntries(Object.entries(settings).map(([flag, value]) => [optionOf(flag), value])),
    corpus: { ...rest, "the checksum of `from`": start },
  };
}

async function readState({ name, metadata, tensors }: TensorFile, version: number): Promise<State> {
  const stored = Object(parseJson(name, String(metadata.state), "state"));
  const state: State = version === 1 ? fromVersion1(stored) : stored;
  const { settings, corpus, threads, keptShare = 1, position } = state;
  if (
    settings &&
    corpus &&
    threads > 0 &&
    keptShare > 0 &&
    position?.job >= 0 &&
    position.epoch >= 0 &&
    (version === 1 || tensors.has(CHECKSUMS))
  )
    return { ...state, keptShare, settings: { textRules: 1, finalVectors: "input", ...settings } };
  throw damaged(name, "its state lacks a part");
}

async function useCheckpoint<Result>(
  path: string,
  work: (file: TensorFile, version: number) => Promise<Result>,
): Promise<Result> {
  return useOwnFile(path, KIND, work).catch((error) => {
    if (!hasCode(error, "DAMAGED_FILE")) throw error;
    throw new InputError(
      `The checkpoint ${path} is damaged, so the run cannot go on from it. Remove it to start again.`,
      { code: "DAMAGED_FILE", path, cause: error },
    );
  });
}

export class Checkpoint {
  readonly path: string;
  /** The state to go on from. */
  readonly saved?: State;
  /** The saved values of the settings that are `adopted`. */
  readonly adopted: CheckpointMetadata;
  readonly #hooks: Hooks;
  #isFailing = false;

  private constructor(
    path: string,
    settings: CheckpointMetadata,
    adopted: CheckpointMetadata,
    hooks: Hooks,
    saved?: State,
  ) {
    this.path = path;
    this.saved = saved;
    this.adopted = adopted;
    this.#hooks = hooks;
    if (saved) this.#requireSame(saved.settings, { ...settings, ...adopted }, "other settings", optionText);
  }

  /** Checks all that can be checked before the corpus is read. `settings` are the options that change what is learnt.
   * Those that are `adopted` take their saved value, since their default may differ from that of the release that saved it. */
  static async open(
    path: string,
    settings: CheckpointMetadata,
    { resume, adopted }: { resume: boolean; adopted: readonly string[] },
    hooks: Hooks,
  ): Promise<Checkpoint> {
    await checkWritable(path);
    const state = existsSync(path) ? await useCheckpoint(path, readState) : undefined;
    if (resume && !state) hooks.onNotice?.(`There is no checkpoint at ${path}, so training starts from the beginning.`);
    if (!resume && state && state.position.seconds > PRECIOUS_SECONDS)
      throw new InputError(`${path} holds an unfinished run. Give \`resume\` to go on with it, or remove it.`, {
        code: "WOULD_OVERWRITE",
        path,
      });
    const saved = resume ? state : undefined;
    const taken = Object.fromEntries(saved ? adopted.map((name) => [name, saved.settings[name]]) : []);
    return new Checkpoint(path, settings, taken, hooks, saved);
  }

  async restore(trainer: Trainer, corpus: CheckpointMetadata): Promise<void> {
    if (!this.saved) return;
    this.#requireSame(this.saved.corpus, corpus, "other input", String);
    await useCheckpoint(this.path, async (file) => {
      for (const name of TABLES) {
        const table = trainer[name];
        if (!file.describe(name, ["F32"], [table.rowCount * table.dim])) throw damaged(this.path, `it has no ${name}`);
        for (const { first, values } of table.tiles(table.rowCount))
          await file.numbers(name, first * table.dim, values);
        if (!table.isFinite()) throw damaged(this.path, `its ${name} hold NaN or an infinity`);
      }
    });
  }

  /** No job may be running. A checkpoint only protects a run, so one that cannot be written does not end it. */
  async save(trainer: Trainer, state: State): Promise<void> {
    const { signal, onNotice } = this.#hooks;
    const metadata = { format: KIND.format, version: String(KIND.version), state: JSON.stringify(state) };
    const flat = ({ rowCount, dim, blocks }: DenseRows) => ({
      dtype: "F32" as const,
      shape: [rowCount * dim],
      chunks: blocks,
    });
    const tensors = Object.fromEntries(TABLES.map((name) => [name, flat(trainer[name])]));
    try {
      await writeWhole([[this.path, writeTensorFile(metadata, tensors)]]);
      this.#isFailing = false;
      if (signal?.aborted) onNotice?.(`Saved ${this.path}. Give \`resume\` to go on from there.`);
    } catch (error) {
      if (!hasCode(error, "CANNOT_WRITE")) throw error;
      if (signal?.aborted) onNotice?.(error.message);
      else if (!this.#isFailing) onNotice?.(`${error.message} Training goes on, and will try again.`);
      this.#isFailing = true;
    }
  }

  /** Only what is `given` is compared, since a run may have stored more. */
  #requireSame(
    saved: CheckpointMetadata,
    given: CheckpointMetadata,
    what: string,
    nameOf: (key: string) => string,
  ): void {
    const shown = (value: unknown) => (value === undefined || String(value) === "" ? "none" : String(value));
    const differences = Object.keys(given)
      .filter((key) => shown(saved[key]) !== shown(given[key]))
      .map((key) => `${nameOf(key)} was ${shown(saved[key])} and is now ${shown(given[key])}`);
    if (differences.length === 0) return;
    throw new InputError(
      `${this.path} was saved with ${what}: ${differences.join("; ")}. Give the same, or remove it to start again.`,
      { code: "MISMATCH", path: this.path },
    );
  }
}
