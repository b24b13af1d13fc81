import { RowBlocks } from "./blocks.js";
import { DenseRows } from "./dense-rows.js";
import { FileRows } from "./file-rows.js";
import { QuantizedRows } from "./quantized-rows.js";
import type { Rows } from "./rows.js";

/** Rows that were sent to a worker arrive as their fields alone. */
export function receiveRows(sent: Rows): Rows {
  const fields = sent as DenseRows | FileRows | QuantizedRows;
  switch (fields.kind) {
    case "dense":
      return DenseRows.received(fields);
    case "file":
      return new FileRows(fields.file, fields.rowCount, fields.dim);
    case "quantized":
      return new QuantizedRows(new RowBlocks(fields.dim, fields.codes.blocks), fields.scales);
  }
}
