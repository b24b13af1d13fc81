// A WebAssembly memory holds 4 GiB. The rows of a larger table that do not fit are its rarest, so they stay outside, and a
// thread works on a copy of those that it needs. What it changed is added to the row when the copy makes way for another.
import type { DenseRows } from "../../storage/dense-rows.js";

export class RowCache {
  readonly #table: DenseRows;
  readonly #copies: Float32Array;
  /** The copies as they were when they were made. */
  readonly #originals: Float32Array;
  readonly #slotCount: number;
  /** The row in each slot that is in use. Slots are filled in turn. */
  readonly #rows: number[] = [];
  /** For each row, how many copies had been made before its latest. */
  readonly #turns = new Map<number, number>();
  #turn = 0;

  /** `room` lies in the kernel's memory, and holds two rows for each slot. */
  constructor(table: DenseRows, room: Float32Array) {
    this.#table = table;
    this.#copies = room.subarray(0, room.length / 2);
    this.#originals = room.subarray(room.length / 2);
    this.#slotCount = this.#copies.length / table.dim;
  }

  /** The address of a copy. It stays valid while other rows fill up to half of the slots. */
  borrow(row: number): number {
    const { dim } = this.#table;
    let turn = this.#turns.get(row);
    if (turn === undefined || this.#turn - turn > this.#slotCount / 2) {
      if (turn !== undefined) this.#addChanges(turn % this.#slotCount);
      turn = this.#turn++;
      const slot = turn % this.#slotCount;
      if (turn >= this.#slotCount) this.#release(slot, turn - this.#slotCount);
      this.#copies.set(this.#table.row(row), slot * dim);
      this.#originals.set(this.#copies.subarray(slot * dim, (slot + 1) * dim), slot * dim);
      this.#rows[slot] = row;
      this.#turns.set(row, turn);
    }
    return this.#copies.byteOffset + 4 * dim * (turn % this.#slotCount);
  }

  /** Adds all changes to the table. */
  flush(): void {
    for (const slot of this.#rows.keys()) this.#addChanges(slot);
  }

  #release(slot: number, turn: number): void {
    this.#addChanges(slot);
    if (this.#turns.get(this.#rows[slot]) === turn) this.#turns.delete(this.#rows[slot]);
  }

  #addChanges(slot: number): void {
    const [row, copies, originals] = [this.#table.row(this.#rows[slot]), this.#copies, this.#originals];
    for (let i = 0, at = slot * row.length; i < row.length; i++, at++) {
      row[i] += copies[at] - originals[at];
      originals[at] = copies[at];
    }
  }
}
