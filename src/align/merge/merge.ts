import { stat } from "node:fs/promises";
import type { Embedding } from "../../embedding/embedding.js";
import { InputError, OptionError } from "../../errors.js";
import { load } from "../../io/load.js";
import { loadOptions } from "../../io/options.js";
import { pickOptions, resolveOptions } from "../../options.js";
import { Pool } from "../../runtime/pool.js";
import { counted } from "../../wording.js";
import { type MergeOptions, mergeOptions } from "../options.js";
import { combineSteps } from "./combine-steps.js";
import { superimpose } from "./superimpose.js";

export interface Merger {
  embedding: Embedding;
  /** `agreement` is the correlation, from 0 to 1, of an input's vectors with the mean of the others. */
  report: { size: number; inputs: { name: string; words: number; shared: number; agreement?: number }[] };
}

type Input = { readonly name: string; readonly given: Embedding | string };

async function filledInputs(all: readonly (Embedding | string)[], { onNotice }: MergeOptions): Promise<Input[]> {
  if (all.includes("-"))
    throw new OptionError("merge reads its inputs more than once, so they must be files.", { code: "INVALID_OPTION" });
  const inputs: Input[] = [];
  for (const [index, given] of all.entries()) {
    const isEmpty = typeof given === "string" && (await stat(given).catch(() => undefined))?.size === 0;
    if (isEmpty) onNotice?.(`${given} is empty, and is left out.`);
    else inputs.push({ name: typeof given === "string" ? given : `input ${index + 1}`, given });
  }
  if (inputs.length === 0) throw new InputError("There is nothing to merge.", { code: "EMPTY_INPUT" });
  return inputs;
}

/**
 * Aligns embeddings into one space, and averages them over the union of their words, weighted by counts. Files are
 * read once for each iteration, and only one is in memory at a time.
 * @example const { embedding } = await merge(["shard-1.safetensors", "shard-2.safetensors"])
 */
export async function merge(
  all: readonly (Embedding | string)[],
  { from, ...options }: MergeOptions = {},
): Promise<Merger> {
  const { iterations, threads } = resolveOptions({ ...mergeOptions, ...loadOptions }, options);
  const { signal } = options;
  const inputs = await filledInputs(all, options);
  let first: { name: string; space: string; dim: number } | undefined;
  const noticed = new Set<string>();
  const onNotice = (message: string) => noticed.size < noticed.add(message).size && options.onNotice?.(message);

  const open = async ({ name, given }: Input) => {
    const embedding =
      typeof given === "string" ? await load(given, { ...pickOptions(loadOptions, options), signal, onNotice }) : given;
    const { space, dim } = embedding;
    first ??= { name, space, dim };
    if (space !== first.space || dim !== first.dim) {
      throw new InputError(
        `${first.name} is ${first.space} in ${counted(first.dim, "dimension")}, and ${name} is ${space} in ${dim}. Move one into the other's space with align first.`,
        { code: "WRONG_SPACE", path: name },
      );
    }
    options.onOutline?.({ space, words: embedding.words });
    if (embedding.metadata.subwords) onNotice(`The subwords of ${name} are not merged, only its words.`);
    return embedding;
  };
  async function* readAll() {
    for (const input of inputs) yield { name: input.name, embedding: await open(input) };
  }

  const { embedding, reports } = from
    ? await combineSteps(await open({ name: "`from`", given: from }), readAll(), signal)
    : await Pool.use(threads, signal, (pool) => superimpose(readAll, inputs.length > 1 ? iterations : 1, pool, signal));
  return { embedding, report: { size: embedding.size, inputs: reports } };
}
