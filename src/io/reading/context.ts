import type { Metadata, Objective } from "../../embedding/metadata.js";
import type { Space } from "../../embedding/options.js";
import type { VectorType } from "../../math/vector.js";
import type { RowStore, Rows } from "../../storage/rows.js";
import type { TextSettings } from "../../text/tokenizer/options.js";
import type { Tokenizer } from "../../text/tokenizer/tokenizer.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import type { BareFormat } from "../label-paths.js";

/** What a reader is asked for, and what it needs from the place where the file lies. */
export interface ReadContext {
  readonly space?: Space;
  readonly objective?: Objective;
  /** Whether the file is written as hyperbolic ones are, though nothing says that it is one. */
  readonly mayBeHyperbolic?: boolean;
  readonly encoding: string;
  /** The tensor to read of a safetensors file that holds several. */
  readonly member?: string;
  /** Read no more rows than these. */
  readonly limit?: number;
  /** Whether `limit` spares the words that `expand` added. */
  readonly keepAdded?: boolean;
  /** Keep only these words. */
  readonly wanted?: ReadonlySet<string>;
  /** Finds `wanted`, where that depends on how the file's text was split. */
  readonly select?: (tokenizer?: Tokenizer) => Promise<ReadonlySet<string>>;
  /** Finds, on this machine, the dictionaries that a file only names. Version 1 has a path for its user dictionary. */
  readonly findDictionaries?: (settings: TextSettings, words: readonly string[], userPath?: string) => TextSettings;
  /** Read a fastText model's output vectors too. */
  readonly wantsOutputs?: boolean;
  readonly signal?: AbortSignal;
  readonly onNotice?: (message: string) => void;
  /** Where the rows go, if not into memory. */
  readonly store?: (dim: number, Values: VectorType) => RowStore;
  /** Given if a native file's float32 rows, which start at `position`, may be left where they are. */
  readonly leave?: (position: number, rows: number, dim: number) => Rows;
  /** A reader of the rest of the bytes that has a `file`. */
  seekable(reader: ByteReader): Promise<ByteReader>;
  /** The list of words that goes with a file of bare numbers, if there is one. */
  labels(format?: BareFormat): Promise<{ name: string; text: string } | undefined>;
}

export async function withSelection(context: ReadContext, tokenizer?: Tokenizer): Promise<ReadContext> {
  return context.select ? { ...context, wanted: await context.select(tokenizer) } : context;
}

/** Widens a selection by the words that its aliases stand for, and with `keepAdded` a limit by the added words. */
export function withAddedAndAliases(
  context: ReadContext,
  words: readonly string[],
  { aliases, provenance }: Pick<Metadata, "aliases" | "provenance">,
): ReadContext {
  const { limit, keepAdded } = context;
  const listed = context.wanted && aliases && [...context.wanted].flatMap((word) => [word, aliases.get(word) ?? word]);
  const wanted = listed ? new Set(listed) : context.wanted;
  if (!keepAdded || !limit || !provenance) return { ...context, wanted };
  const kept = words.filter((word, row) => (row < limit || provenance.donors[row] > 0) && wanted?.has(word) !== false);
  return { ...context, limit: undefined, wanted: new Set(kept) };
}

/** What a file of a format with no field for it shows of its space. See src/io/formats/space-marks.ts. */
export interface SpaceHint {
  readonly mark?: number;
  readonly isFloat64?: boolean;
}

export function withSpaceHint(context: ReadContext, { mark, isFloat64 }: SpaceHint = {}): ReadContext {
  const objective = mark === 2 && context.space !== "euclidean" ? "distances" : context.objective;
  return context.space
    ? { ...context, objective }
    : { ...context, objective, space: mark ? "poincare" : undefined, mayBeHyperbolic: isFloat64 && !mark };
}
