import { lineCountOf, type Piece } from "./sources.js";

/** A document of an encoded corpus. Its ids, with their sentence ends, run from `offset` for `length`. */
export interface EncodedDocument {
  /** Its own id, its path in a folder, or else its number from 1. */
  readonly id: string;
  readonly labels: readonly string[];
  readonly offset: number;
  readonly length: number;
}

/** Finds documents among the ids by their lines, which every tokenizer keeps. So no thread needs to know of documents. */
export class DocumentIndex {
  readonly #heads: { id?: string; label?: string; lastLine: number }[] = [];
  /** Where each line's ids end. */
  readonly #lineEnds: number[] = [];
  #linesRead = 0;

  /** Takes the text as it is read. */
  addPiece(piece: Piece): void {
    const { id, label, endsDocument, isLineFile } = piece;
    const first = this.#linesRead;
    this.#linesRead += lineCountOf(piece);
    if (isLineFile) for (let lastLine = first; lastLine < this.#linesRead; lastLine++) this.#heads.push({ lastLine });
    else if (endsDocument) this.#heads.push({ id, label, lastLine: this.#linesRead - 1 });
  }

  /** Takes each chunk as it is encoded. `offset` is where its ids start. */
  addChunk(lineEnds: Uint32Array, offset: number): void {
    for (const end of lineEnds) this.#lineEnds.push(offset + end);
  }

  finish(): EncodedDocument[] {
    const endOf = (index: number) => this.#lineEnds[this.#heads[index]?.lastLine] ?? 0;
    return this.#heads.map(({ id, label }, index) => ({
      id: id || String(index + 1),
      labels: label ? [label] : [],
      offset: endOf(index - 1),
      length: endOf(index) - endOf(index - 1),
    }));
  }
}
