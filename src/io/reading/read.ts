import type { Contents } from "../../embedding/metadata.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import { readSafetensors } from "../formats/native.js";
import type { Format } from "../options.js";
import { type ReadContext, withSelection, withSpaceHint } from "./context.js";
import { type Detected, detectFormat } from "./detect.js";

export type VectorFile = Contents & { readonly format: Format };

/** Each reader is loaded when it is needed, since loading all takes longer than a query on a small file. */
async function readAs(found: Detected, reader: ByteReader, context: ReadContext): Promise<Contents> {
  switch (found.format) {
    case "safetensors":
      return readSafetensors(reader, context);
    case "fasttext":
      return (await import("../formats/fasttext.js")).readFastText(reader, context);
    case "npy":
      return (await import("../formats/npy.js")).readNpy(reader, context);
    case "parquet":
      return (await import("../formats/parquet.js")).readParquet(reader, context);
    case "projector":
      return (await import("../formats/projector.js")).readProjector(reader, found.dim, context);
    case "word2vec-binary":
      return (await import("../formats/word2vec-binary.js")).readBinaryRows(reader, found.shape, context);
    default:
      return (await import("../formats/word2vec-text.js")).readTextRows(reader, found.shape, found.firstLine, context);
  }
}

/** Reads an unpacked file in any format, from its first byte. */
export async function readVectorFile(reader: ByteReader, context: ReadContext): Promise<VectorFile> {
  const found = await detectFormat(reader, context);
  // A native file makes its own selection, once it has read its tokenizer.
  const selected = found.format === "safetensors" ? context : await withSelection(context);
  return { ...(await readAs(found, reader, withSpaceHint(selected, found.hint))), format: found.format };
}
