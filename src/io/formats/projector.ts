// The Embedding Projector's pair of files: numbers with tabs between, and a word list.
import type { Contents } from "../../embedding/metadata.js";
import { ByteReader, type Seekable } from "../bytes/byte-reader.js";
import type { ReadContext } from "../reading/context.js";
import { readLabels } from "./labels.js";
import { lineRuns, readTextRows } from "./word2vec-text.js";

export async function readProjector(stream: ByteReader, dim: number, context: ReadContext): Promise<Contents> {
  const reader = await context.seekable(stream);
  const start = reader.position;
  // The rows are counted first, because only their number tells whether the word list has a header.
  let rows = 0;
  for await (const text of lineRuns(reader)) {
    for (let at = 0; at < text.length; at = text.indexOf(0x0a, at) + 1) {
      while (text[at] !== 0x0a && text[at] <= 0x20) at++;
      if (text[at] !== 0x0a) rows++;
    }
  }
  const again = new ByteReader(reader.file as Seekable, reader.name);
  await again.seek(start);
  return readTextRows(again, { dim, rows }, 1, context, await readLabels(reader.name, rows, context, "projector"));
}
