import { defineTask } from "../compute/pool.js";
import { type EncodedChunk, SENTENCE_END, type TextChunk, TOKEN_END, WordTable } from "../compute/word-table.js";
import type { Chunk } from "../tokenize/chunker.js";
import { joinTokens, type Splitter, splitText } from "../tokenize/splitter.js";

export interface ChunkJob {
  readonly chunk: Chunk;
  readonly splitter: Splitter;
}

let table: WordTable | undefined;

function split({ chunk, splitter }: ChunkJob): TextChunk {
  return typeof chunk === "string" ? splitText(splitter, chunk) : chunk;
}

export function encodeChunk(job: ChunkJob): EncodedChunk {
  table ??= new WordTable();
  return table.encodeAlone(split(job));
}

export function spaceChunk(job: ChunkJob): Uint8Array {
  return joinTokens(split(job), 0x20, 0x0a);
}

export function markChunk(job: ChunkJob): Uint8Array {
  return joinTokens(split(job), TOKEN_END, SENTENCE_END);
}

export const encodeTask = defineTask(import.meta.url, encodeChunk);
export const spaceTask = defineTask(import.meta.url, spaceChunk);
export const markTask = defineTask(import.meta.url, markChunk);
