import { instantiate } from "../../../runtime/kernels.js";
import { defineTask } from "../../../runtime/pool.js";
import { forEachPassage, PASSAGE_BUFFER_IDS, type SpoolView } from "../../../text/corpus/passages.js";

/** The nth occurrence in a document weighs n to minus this power, since it mostly repeats the first. */
const BURST_DECAY = 0.3;
const RECENT_SETTINGS = 8;
const REPEAT_WEIGHT = 0.25;

interface ContextKernel {
  addOccurrence(slot: number, start: number, end: number, own: number, weight: number): void;
  startPassage(start: number, end: number): void;
  addPassage(slot: number, own: number, times: number): void;
}

interface ContextJob {
  readonly memory: WebAssembly.Memory;
  readonly variables: { readonly vectorOf: number };
  /** The address of this thread's buffer. */
  readonly ids: number;
  readonly spool: SpoolView;
  /** By id, or -1. The terms have the last ids. */
  readonly slotOf: Int32Array;
  /** By slot: one occurrence in so many is taken. */
  readonly strides: Uint32Array;
  readonly terms: readonly (readonly number[])[];
  readonly thread: number;
  readonly threadCount: number;
}

export function addContexts({ memory, variables, ids: address, spool, strides, terms, ...job }: ContextJob): void {
  const kernel = instantiate<ContextKernel>("contexts", memory, variables);
  const ids = new Uint32Array(memory.buffer, address, PASSAGE_BUFFER_IDS);
  const vectorOf = new Uint32Array(memory.buffer, variables.vectorOf, job.slotOf.length);
  const slotOf = job.slotOf.map((slot) => (slot % job.threadCount === job.thread ? slot : -1));
  const firstTerm = slotOf.length - terms.length;
  const termsFrom = Array<number[] | undefined>(firstTerm).fill(undefined);
  for (const [term, [first]] of terms.entries())
    if (slotOf[firstTerm + term] >= 0) termsFrom[first] = [...(termsFrom[first] ?? []), term];

  const waits = new Uint32Array(strides.length);
  /** By slot, for the current passage: how often it occurs, and whether an occurrence was taken. */
  const [times, isTaken] = [new Uint32Array(strides.length), new Uint8Array(strides.length)];
  const recent = new Int32Array(RECENT_SETTINGS * strides.length);
  const met: number[] = [];
  const meet = (id: number, start: number, end: number) => {
    const slot = slotOf[id];
    if (times[slot]++ === 0) met.push(id);
    // A footer or a set phrase says the same each time. The words on both sides tell it from a new use.
    const setting = Math.imul(Math.imul(ids[start - 1], 0x9e3779b1) ^ ids[end], 0x85ebca6b) | 1;
    const place = RECENT_SETTINGS * slot + (setting >>> 29);
    const isRepeat = recent[place] === setting;
    recent[place] = setting;
    if (waits[slot]-- > 0) return;
    waits[slot] = strides[slot] - 1;
    isTaken[slot] = 1;
    kernel.addOccurrence(
      slot,
      address + 4 * start,
      address + 4 * end,
      vectorOf[id],
      (isRepeat ? REPEAT_WEIGHT : 1) / times[slot] ** BURST_DECAY,
    );
  };
  const isAt = (pieces: readonly number[], at: number) => pieces.every((id, place) => ids[at + place] === id);

  forEachPassage(spool, ids, (start, end) => {
    for (let at = start; at < end; at++) {
      const id = ids[at];
      if (slotOf[id] >= 0) meet(id, at, at + 1);
      const starting = termsFrom[id];
      if (starting)
        for (const term of starting) if (isAt(terms[term], at)) meet(firstTerm + term, at, at + terms[term].length);
    }
    if (met.some((id) => isTaken[slotOf[id]])) kernel.startPassage(address + 4 * start, address + 4 * end);
    for (const id of met) {
      const slot = slotOf[id];
      if (isTaken[slot]) kernel.addPassage(slot, vectorOf[id], id < firstTerm ? times[slot] : 0);
      times[slot] = 0;
      isTaken[slot] = 0;
    }
    met.length = 0;
  });
}

export const contextTask = defineTask(import.meta.url, addContexts);
