import { defineTask } from "../compute/pool.js";
import { type EncodedChunk, type TextChunk, WordTable } from "../compute/word-table.js";

let table: WordTable | undefined;

export function encodeChunk(chunk: TextChunk): EncodedChunk {
  table ??= new WordTable();
  return table.encodeAlone(chunk);
}

export const encodeTask = defineTask(import.meta.url, encodeChunk);
