// Reads an encoded corpus a document at a time, with no list of the documents in memory.
import { lineCountOf, type Piece } from "./sources.js";
import { readSpool } from "./spool.js";

/** Stands in place of the sentence end that also ends a document. */
const DOCUMENT_END = 0xffffffff;
/** A longer document comes in parts, since its topic drifts. */
export const LONGEST_PASSAGE = 2048;
export const PASSAGE_BUFFER_IDS = 2 ** 16;

/** Marks the ends of documents among the ids. It holds only those that are read and not yet encoded. */
export class DocumentMarker {
  readonly #ranges: { first: number; end: number }[] = [];
  #linesRead = 0;
  #linesEncoded = 0;

  addPiece(piece: Piece): void {
    const { endsDocument, isLineFile } = piece;
    const first = this.#linesRead;
    const end = first + lineCountOf(piece);
    this.#linesRead = end;
    if (isLineFile || endsDocument) this.#ranges.push({ first: isLineFile ? first : end - 1, end });
  }

  mark(ids: Uint32Array, lineEnds: Uint32Array): void {
    let next = 0;
    for (const end of lineEnds) {
      const line = this.#linesEncoded++;
      while (this.#ranges[next]?.end <= line) next++;
      if (this.#ranges[next]?.first <= line && ids[end - 1] === 0) ids[end - 1] = DOCUMENT_END;
    }
    this.#ranges.splice(0, next);
  }
}

export interface SpoolView {
  readonly descriptor: number;
  readonly length: number;
}

/** Calls `visit` for each passage, which lies in `buffer` from `start` to `end` with a sentence end on either side. */
export function forEachPassage(
  spool: SpoolView,
  buffer: Uint32Array,
  visit: (start: number, end: number) => void,
): void {
  for (let position = 0; position < spool.length; ) {
    const filled = 1 + Math.min(buffer.length - 2, spool.length - position);
    const isLast = position + filled - 1 === spool.length;
    readSpool(spool.descriptor, position, buffer.subarray(1, filled));
    let start = 1;
    while (start < filled && (isLast || start + LONGEST_PASSAGE < filled)) {
      const most = Math.min(filled, start + LONGEST_PASSAGE);
      let end = start;
      while (end < most && buffer[end] !== DOCUMENT_END) end++;
      const next = end < filled ? buffer[end] : DOCUMENT_END;
      buffer[start - 1] = 0;
      buffer[end] = 0;
      visit(start, end);
      buffer[end] = next;
      start = next === DOCUMENT_END ? end + 1 : end;
    }
    position += start - 1;
  }
}
