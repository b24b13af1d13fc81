// The state of a run between two jobs: its tables and its position. The corpus is counted again on resuming.
import { existsSync } from "node:fs";
import { InputError } from "../../errors.js";
import { damaged } from "../../io/bytes/byte-reader.js";
import { checkWritable, writeWhole } from "../../io/bytes/write-whole.js";
import { useOwnFile } from "../../io/safetensors/own-file.js";
import { arrayTensor, parseJson, writeTensorFile } from "../../io/safetensors/tensor-file.js";
import { flagName, type Hooks, optionText } from "../../options.js";
import type { TrainSettings } from "../words/options.js";
import type { Trainer } from "./tables.js";

const KIND = {
  format: "umekomi-checkpoint",
  version: 1,
  refusal: "is no checkpoint. Remove it, or name another file with `checkpoint`.",
};
/** A checkpoint of less work than this may be replaced without asking. */
const PRECIOUS_SECONDS = 60;
/** These do not change what is learnt, or show in the corpus's fingerprint. */
const FREE_OPTIONS = [
  "threads",
  "checkpoint",
  "checkpointEvery",
  "resume",
  "keepOutputs",
  "rule",
  "phrases",
  "vocabulary",
];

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

/** What must be the same on resuming, by the name that a message gives it. */
export type CheckpointMetadata = Record<string, unknown>;

interface State {
  readonly place: TrainingPosition;
  /** The threads that the epochs were cut into jobs for. */
  readonly threads: number;
  readonly settings: CheckpointMetadata;
  readonly corpus: CheckpointMetadata;
}

export class Checkpoint {
  readonly path: string;
  /** The state to go on from. */
  readonly saved?: State;
  readonly #settings: CheckpointMetadata;

  private constructor(path: string, settings: CheckpointMetadata, saved?: State) {
    this.path = path;
    this.saved = saved;
    this.#settings = settings;
    if (saved) this.#requireSame(saved.settings, settings, "other settings");
  }

  /** Checks all that can be checked before the corpus is read. */
  static async open(path: string, settings: TrainSettings, { onNotice }: Hooks): Promise<Checkpoint> {
    await checkWritable(path);
    const corpusMetadata = Object.entries(settings).filter(([name]) => !FREE_OPTIONS.includes(name));
    const state = existsSync(path)
      ? await useOwnFile(path, KIND, async ({ metadata }) => parseJson(path, String(metadata.state), "state") as State)
      : undefined;
    if (
      state &&
      !(state.settings && state.corpus && state.threads > 0 && state.place?.job >= 0 && state.place.epoch >= 0)
    )
      throw damaged(path, "its state lacks a part");
    if (settings.resume && !state)
      onNotice?.(`There is no checkpoint at ${path}, so training starts from the beginning.`);
    if (!settings.resume && state && state.place.seconds > PRECIOUS_SECONDS)
      throw new InputError(`${path} holds an unfinished run. Give \`resume\` to go on with it, or remove it.`, {
        code: "WOULD_OVERWRITE",
        path,
      });
    const named = Object.fromEntries(corpusMetadata.map(([name, value]) => [flagName(name), value]));
    return new Checkpoint(path, named, settings.resume ? state : undefined);
  }

  async restore(trainer: Trainer, corpus: CheckpointMetadata): Promise<void> {
    if (!this.saved) return;
    this.#requireSame(this.saved.corpus, corpus, "other input");
    await useOwnFile(this.path, KIND, async (file) => {
      for (const [name, table] of Object.entries({ inputs: trainer.inputTable, outputs: trainer.outputTable })) {
        if (!file.describe(name, ["F32"], [table.length])) throw damaged(this.path, `it has no ${name}`);
        await file.numbers(name, 0, table);
      }
    });
  }

  /** No job may be running. */
  async save(trainer: Trainer, corpus: CheckpointMetadata, threads: number, position: TrainingPosition): Promise<void> {
    const state: State = { place: position, threads, settings: this.#settings, corpus };
    const metadata = { format: KIND.format, version: String(KIND.version), state: JSON.stringify(state) };
    const tensors = {
      inputs: arrayTensor("F32", trainer.inputTable),
      outputs: arrayTensor("F32", trainer.outputTable),
    };
    await writeWhole([[this.path, writeTensorFile(metadata, tensors)]]);
  }

  #requireSame(saved: CheckpointMetadata, given: CheckpointMetadata, what: string): void {
    const shown = (value: unknown) => (value === undefined || String(value) === "" ? "none" : String(value));
    const differences = Object.keys({ ...saved, ...given })
      .filter((name) => shown(saved[name]) !== shown(given[name]))
      .map(
        (name) =>
          `${name.replace(/^--(.*)/, (_, flag) => optionText(flag.replace(/-(.)/g, (_: string, letter: string) => letter.toUpperCase())))} was ${shown(saved[name])} and is now ${shown(given[name])}`,
      );
    if (differences.length > 0)
      throw new InputError(
        `${this.path} was saved with ${what}: ${differences.join("; ")}. Give the same, or remove it to start again.`,
        { code: "MISMATCH", path: this.path },
      );
  }
}
