import { defineTask } from "../../runtime/pool.js";
import { SENTENCE_END, TOKEN_END } from "../tokenizer/chunk.js";
import type { Chunk } from "../tokenizer/chunker.js";
import { joinTokens, type Splitter, splitChunk } from "../tokenizer/splitter.js";
import { type EncodedChunk, WordTable } from "./word-table.js";

export interface ChunkJob {
  readonly chunk: Chunk;
  readonly splitter: Splitter;
}

let table: WordTable | undefined;

export function encodeChunk({ chunk, splitter }: ChunkJob): EncodedChunk {
  table ??= new WordTable("chunk");
  return table.encodeAlone(splitChunk(splitter, chunk));
}

export function spaceChunk({ chunk, splitter }: ChunkJob): Uint8Array {
  return joinTokens(splitChunk(splitter, chunk), 0x20, 0x0a);
}

export function markChunk({ chunk, splitter }: ChunkJob): Uint8Array {
  return joinTokens(splitChunk(splitter, chunk), TOKEN_END, SENTENCE_END);
}

export const encodeTask = defineTask(import.meta.url, encodeChunk);
export const spaceTask = defineTask(import.meta.url, spaceChunk);
export const markTask = defineTask(import.meta.url, markChunk);
