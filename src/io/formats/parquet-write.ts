// The library writes the headers and the footer. The vectors go out as they lie in memory, because its own column
// writer takes each number through several JavaScript arrays.
import { ByteWriter } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import type { Contents } from "../../embedding/metadata.js";
import { bytesOf } from "../../runtime/scratch.js";
import { lastingTiles } from "../../storage/rows.js";

type Metadata = Parameters<typeof writeMetadata>[1];
type RowGroup = Metadata["row_groups"][number];

const MAGIC = Buffer.from("PAR1");
/** Each row group has one page for each column. */
const GROUP_VALUES = 2 ** 20;

function written(write: (writer: ByteWriter) => void): Uint8Array {
  const writer = new ByteWriter();
  write(writer);
  return writer.getBytes();
}

/** Run-length encoded levels, after their size. */
function levels(runs: readonly (readonly [count: number, level: number])[], times = 1): Buffer {
  const once = written((writer) => {
    for (const [count, level] of runs.filter(([length]) => length > 0)) {
      writer.appendVarInt(2 * count);
      writer.appendUint8(level);
    }
  });
  return Buffer.concat([bytesOf(Uint32Array.of(once.length * times)), Buffer.alloc(once.length * times, once)]);
}

function plainWords(words: readonly string[]): Buffer {
  const bytes = Buffer.alloc(words.reduce((size, word) => size + 4 + Buffer.byteLength(word), 0));
  let at = 0;
  for (const word of words) {
    const length = bytes.write(word, at + 4);
    at = bytes.writeUInt32LE(length, at) + length;
  }
  return bytes;
}

export function* writeParquet({ vocabulary: { words }, matrix, metadata }: Contents): Generator<Uint8Array> {
  const { dim } = matrix;
  const { provenance } = metadata;
  const numberType = metadata.space === "poincare" ? "DOUBLE" : "FLOAT";
  const schema: Metadata["schema"] = [
    { name: "root", num_children: provenance ? 4 : 2 },
    { name: "word", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
    { name: "vector", converted_type: "LIST", repetition_type: "REQUIRED", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", type: numberType, repetition_type: "REQUIRED" },
  ];
  if (provenance)
    schema.push(
      { name: "origin", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
      { name: "confidence", type: "FLOAT", repetition_type: "REQUIRED" },
    );
  let position = MAGIC.length;
  function* column(
    path: string[],
    type: "BYTE_ARRAY" | "FLOAT" | "DOUBLE",
    count: number,
    parts: Uint8Array[],
  ): Generator<Uint8Array, RowGroup["columns"][number]> {
    const size = parts.reduce((sum, { length }) => sum + length, 0);
    const header = written((writer) =>
      writePageHeader(writer, {
        type: "DATA_PAGE",
        uncompressed_page_size: size,
        compressed_page_size: size,
        data_page_header: {
          num_values: count,
          encoding: "PLAIN",
          definition_level_encoding: "RLE",
          repetition_level_encoding: "RLE",
        },
      }),
    );
    yield* [header, ...parts];
    const [start, total] = [BigInt(position), BigInt(header.length + size)];
    position += header.length + size;
    const sizes = { num_values: BigInt(count), total_uncompressed_size: total, total_compressed_size: total };
    return {
      file_offset: start,
      meta_data: {
        type,
        encodings: ["PLAIN", "RLE"],
        path_in_schema: path,
        codec: "UNCOMPRESSED",
        data_page_offset: start,
        ...sizes,
      },
    };
  }

  yield MAGIC;
  const groups: RowGroup[] = [];
  for (const { first, values } of lastingTiles(matrix, GROUP_VALUES)) {
    const [rows, start] = [values.length / dim, position];
    const [repetitions, definitions] = [
      levels(
        [
          [1, 0],
          [dim - 1, 1],
        ],
        rows,
      ),
      levels([[values.length, 1]]),
    ];
    const columns = [
      yield* column(["word"], "BYTE_ARRAY", rows, [plainWords(words.slice(first, first + rows))]),
      yield* column(["vector", "list", "element"], numberType, values.length, [
        repetitions,
        definitions,
        bytesOf(values),
      ]),
    ];
    if (provenance) {
      const donors = provenance.donors.subarray(first, first + rows);
      const confidences = provenance.confidences
        .slice(first, first + rows)
        .map((value, at) => (donors[at] ? value : 1));
      columns.push(
        yield* column(["origin"], "BYTE_ARRAY", rows, [
          plainWords(Array.from(donors, (donor) => provenance.names[donor - 1] ?? "")),
        ]),
        yield* column(["confidence"], "FLOAT", rows, [bytesOf(confidences)]),
      );
    }
    groups.push({ columns, num_rows: BigInt(rows), total_byte_size: BigInt(position - start) });
  }
  const described = {
    version: 1,
    created_by: "umekomi",
    schema,
    num_rows: BigInt(words.length),
    row_groups: groups,
    metadata_length: 0,
  };
  yield written((writer) =>
    writeMetadata(writer, {
      ...described,
      key_value_metadata: [
        { key: "space", value: metadata.space },
        { key: "objective", value: metadata.objective ?? "" },
      ],
    }),
  );
  yield MAGIC;
}
