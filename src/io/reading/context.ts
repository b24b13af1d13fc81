import type { Space } from "../../embedding/options.js";
import type { VectorType } from "../../math/vector.js";
import type { RowSource, RowStore } from "../../storage/dense-rows.js";
import type { ByteReader } from "../bytes/byte-reader.js";

/** What a reader is asked for, and what it needs from the place where the file lies. */
export interface ReadContext {
  readonly space?: Space;
  readonly encoding: string;
  /** Read no more rows than these. */
  readonly limit?: number;
  /** Keep only these words. */
  readonly wanted?: ReadonlySet<string>;
  /** Read a fastText model's output vectors too. */
  readonly wantsOutputs?: boolean;
  readonly signal?: AbortSignal;
  readonly onNotice?: (message: string) => void;
  /** Where the rows go, if not into memory. */
  readonly store?: (dim: number, Values: VectorType) => RowStore<RowSource>;
  /** Given if a native file's float32 rows, which start at `position`, may be left where they are. */
  readonly leave?: (position: number, rows: number, dim: number) => RowSource;
  /** A reader of the rest of the bytes that has a `file`. */
  seekable(reader: ByteReader): Promise<ByteReader>;
  /** The list of words that goes with a file of bare numbers, if there is one. */
  labels(): Promise<{ name: string; text: string } | undefined>;
}
