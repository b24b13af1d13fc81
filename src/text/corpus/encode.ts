import { mapInOrder, type Pool } from "../../runtime/pool.js";
import type { CorpusSettings } from "../options.js";
import { type ChunkJob, encodeTask } from "./chunk-tasks.js";
import { DocumentIndex, type EncodedDocument } from "./document-index.js";
import { type OpenCorpus, openCorpus, type Reading } from "./open.js";
import { DocumentMarker } from "./passages.js";
import type { Corpus } from "./sources.js";
import type { Spool } from "./spool.js";
import { WordTable } from "./word-table.js";

/** A corpus as word ids on disk. The table has the word and the count of each id. */
export interface EncodedCorpus extends Omit<OpenCorpus, "jobs"> {
  readonly table: WordTable;
  readonly spool: Spool;
  /** Empty unless they were asked for. */
  readonly documents: readonly EncodedDocument[];
}

interface Encoding {
  readonly pool: Pool;
  readonly spool: Spool;
  /** Their list grows with the corpus, so work that has no use for documents goes without. */
  readonly keepsDocuments?: boolean;
  /** For `forEachPassage`, which alone can then read the spool. */
  readonly marksDocuments?: boolean;
  readonly reading?: Reading;
  readonly onIds?: (ids: Uint32Array) => void;
}

/**
 * Counts the words of a corpus, and passes it on as ids. Threads split and number each chunk on their own and the
 * chunks are merged in order, so the result does not depend on the number of threads.
 */
export async function countCorpus(
  jobs: AsyncIterable<ChunkJob>,
  pool: Pool,
  onChunk?: (ids: Uint32Array, lineEnds: Uint32Array) => Promise<void>,
): Promise<WordTable> {
  const table = new WordTable("corpus");
  for await (const chunk of mapInOrder(pool, encodeTask, jobs)) {
    const ids = table.merge(chunk);
    await onChunk?.(ids, chunk.lineEnds);
  }
  return table;
}

/** Reads a corpus once, into the spool. */
export async function encodeCorpus(
  corpus: Corpus,
  settings: CorpusSettings,
  { pool, spool, keepsDocuments, marksDocuments, reading, onIds }: Encoding,
): Promise<EncodedCorpus> {
  const index = keepsDocuments ? new DocumentIndex() : undefined;
  const marker = marksDocuments ? new DocumentMarker() : undefined;
  const { jobs, ...opened } = await openCorpus(corpus, settings, pool.size, {
    ...reading,
    onPiece(piece) {
      index?.addPiece(piece);
      marker?.addPiece(piece);
      reading?.onPiece?.(piece);
    },
  });
  const table = await countCorpus(jobs, pool, async (ids, lineEnds) => {
    index?.addChunk(lineEnds, spool.length);
    marker?.mark(ids, lineEnds);
    await spool.append(ids);
    onIds?.(ids);
  });
  return { ...opened, table, spool, documents: index?.finish() ?? [] };
}
