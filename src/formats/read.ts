import type { Contents } from "../embedding/traits.js";
import type { ByteReader } from "./byte-reader.js";
import type { ReadContext } from "./context.js";
import { type Detected, detectFormat } from "./detect.js";
import { readFastText } from "./fasttext.js";
import { readSafetensors } from "./native.js";
import { readNpy } from "./npy.js";
import type { Format } from "./options.js";
import { readProjector } from "./projector.js";
import { readBinaryRows } from "./word2vec-binary.js";
import { readTextRows } from "./word2vec-text.js";

export type VectorFile = Contents & { readonly format: Format };

async function readAs(found: Detected, reader: ByteReader, context: ReadContext): Promise<Contents> {
  switch (found.format) {
    case "safetensors":
      return readSafetensors(reader, context);
    case "fasttext":
      return readFastText(reader, context);
    case "npy":
      return readNpy(reader, context);
    case "parquet":
      return (await import("./parquet.js")).readParquet(reader, context);
    case "projector":
      return readProjector(reader, found.dim, context);
    case "word2vec-binary":
      return readBinaryRows(reader, found.shape, context);
    default:
      return readTextRows(reader, found.shape, found.firstLine, context);
  }
}

/** Reads an unpacked file in any format, from its first byte. */
export async function readVectorFile(reader: ByteReader, context: ReadContext): Promise<VectorFile> {
  const found = await detectFormat(reader, context);
  return { ...(await readAs(found, reader, context)), format: found.format };
}
