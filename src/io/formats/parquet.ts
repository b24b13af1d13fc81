// Parquet with a column of words and a column of lists of numbers.
import { type ColumnMetaData, type FileMetaData, parquetMetadataAsync } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getMaxDefinitionLevel, getSchemaPath } from "hyparquet/src/schema.js";
import { type Contents, OBJECTIVES, type Provenance } from "../../embedding/metadata.js";
import { checkWordCount } from "../../embedding/vocabulary.js";
import { damaged, InputError } from "../../errors.js";
import { counted, grouped, quoted } from "../../wording.js";
import type { ByteReader } from "../bytes/byte-reader.js";
import { type ReadContext, withAddedAndAliases } from "../reading/context.js";
import { withDeadline } from "../reading/deadline.js";
import { RowCollector } from "../reading/row-collector.js";

/** The most telling first: beside a word, a label is its class. */
const WORD_NAMES = [/^words?$/i, /^(token|term)s?$/i, /^(key|name)s?$/i, /^texts?$/i, /^labels?$/i];
const VECTOR_NAMES = [/^(vector|embedding)s?$/i, /vec|emb/i];
const MAX_PAGE_HEADER_BYTES = 2 ** 16;
const MAX_PAGE_BYTES = 2 ** 28;

/** The one column of a kind, or among several the one with a telling name. */
function findColumn(name: string, columns: ColumnMetaData[], telling: RegExp[], kind: string): string {
  const named = telling
    .map((pattern) => columns.filter(({ path_in_schema }) => pattern.test(path_in_schema[0])))
    .find(({ length }) => length > 0);
  const [column, ...others] = named ?? columns;
  if (column && others.length === 0) return column.path_in_schema.join(".");
  const found = columns.map(({ path_in_schema }) => quoted(path_in_schema[0])).join(", ") || "none";
  throw new InputError(`${name} needs one column of ${kind}, and has ${found}. Name the two "word" and "vector".`, {
    code: "AMBIGUOUS",
    path: name,
  });
}

/** A column's values, a page at a time: the library's own reader would hold a whole row group as nested arrays. */
async function* pagesOf(reader: ByteReader, metadata: FileMetaData, path: string) {
  for (const { columns } of metadata.row_groups) {
    const chunk = columns.find(({ meta_data }) => meta_data?.path_in_schema.join(".") === path)
      ?.meta_data as ColumnMetaData;
    const schemaPath = getSchemaPath(metadata.schema, chunk.path_in_schema);
    const isBuiltIn = chunk.codec === "SNAPPY" || chunk.codec === "UNCOMPRESSED";
    const decoder = {
      pathInSchema: chunk.path_in_schema,
      type: chunk.type,
      element: schemaPath[schemaPath.length - 1].element,
      schemaPath,
      codec: chunk.codec,
      parsers: DEFAULT_PARSERS,
      compressors: isBuiltIn ? undefined : (await import("hyparquet-compressors")).compressors,
      utf8: true,
    };
    let position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const end = position + Number(chunk.total_compressed_size);
    let dictionary: ReturnType<typeof convert> | undefined;
    while (position < end) {
      await reader.seek(position);
      const cursor = ({ buffer, byteOffset, length }: Buffer) => ({
        view: new DataView(buffer, byteOffset, length),
        offset: 0,
      });
      const head = cursor(await reader.peek(MAX_PAGE_HEADER_BYTES));
      const header = parquetHeader(head);
      const count =
        (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values ?? 0;
      if (
        header.uncompressed_page_size > MAX_PAGE_BYTES ||
        count > Math.min(Number(chunk.num_values), MAX_PAGE_BYTES / 4)
      )
        throw damaged(reader.name, "a page is too large");
      reader.at += head.offset;
      const body = await reader.take(header.compressed_page_size, "pages");
      position = reader.position;
      // A damaged run length can keep the library looping for minutes. A sound page takes a hundredth of this time.
      const deadline = 2000 + count / 100 + header.uncompressed_page_size / 1000;
      const {
        data = [],
        definitionLevels,
        repetitionLevels,
      } = withDeadline(deadline, () => readPage(cursor(body), header, decoder, dictionary, 0));
      if (header.type === "DICTIONARY_PAGE") dictionary = convert(data, decoder);
      else {
        const full = getMaxDefinitionLevel(schemaPath);
        yield {
          data,
          starts: (repetitionLevels ?? []) as Uint8Array,
          hasGaps: definitionLevels?.some((level: number) => level !== full),
        };
      }
    }
  }
}

/** The columns `origin` and `confidence` of a file that umekomi wrote. The base's own words have an empty origin. */
async function readProvenance(reader: ByteReader, metadata: FileMetaData): Promise<Provenance | undefined> {
  if (metadata.created_by !== "umekomi" || !metadata.schema.some(({ name }) => name === "origin")) return undefined;
  const [origins, confidences]: [string[], number[]] = [[], []];
  for await (const { data } of pagesOf(reader, metadata, "origin")) for (const origin of data) origins.push(origin);
  for await (const { data } of pagesOf(reader, metadata, "confidence"))
    for (const value of data) confidences.push(value);
  const names = [...new Set(origins)].filter(Boolean);
  return {
    names,
    donors: Uint32Array.from(origins, (origin) => names.indexOf(origin) + 1),
    confidences: Float32Array.from(confidences),
  };
}

async function readColumns(reader: ByteReader, context: ReadContext): Promise<Contents> {
  const { name, file } = reader;
  const byteLength = file?.size ?? 0;
  const slice = async (start: number, end = byteLength) => {
    await reader.seek(start);
    return (await reader.take(end - start, "footer")).buffer as ArrayBuffer;
  };
  const metadata = await parquetMetadataAsync({ byteLength, slice });
  const rows = Number(metadata.num_rows);
  checkWordCount(rows, name);
  if (rows === 0) throw new InputError(`${name} holds no vectors.`, { code: "EMPTY_INPUT", path: name });
  const columns = metadata.row_groups[0].columns.flatMap(({ meta_data }) => meta_data ?? []);
  const texts = columns.filter(({ type, path_in_schema }) => type === "BYTE_ARRAY" && path_in_schema.length === 1);
  const lists = columns.filter(
    ({ type, path_in_schema }) => /FLOAT|DOUBLE|FIXED/.test(type) && path_in_schema.length > 1,
  );
  const [wordPath, vectorPath] = [
    findColumn(name, texts, WORD_NAMES, "text"),
    findColumn(name, lists, VECTOR_NAMES, "lists of floats"),
  ];

  const words: string[] = [];
  for await (const { data } of pagesOf(reader, metadata, wordPath)) {
    for (const word of data) {
      if (typeof word !== "string")
        throw new InputError(`${name}, row ${grouped(words.length + 1)}: the word is missing.`, {
          code: "MALFORMED",
          path: name,
          row: words.length + 1,
        });
      words.push(word);
    }
  }
  if (words.length !== rows) throw damaged(name, "its words do not match its rows");

  const space =
    context.space ??
    (metadata.key_value_metadata?.some(({ key, value }) => key === "space" && value === "poincare")
      ? "poincare"
      : undefined);
  const stated = metadata.key_value_metadata?.find(({ key }) => key === "objective")?.value;
  const kept = {
    objective: OBJECTIVES.find((each) => each === stated),
    provenance: await readProvenance(reader, metadata),
  };
  let collector: RowCollector | undefined;
  let dim = 0;
  /** Takes rows of the given lengths, and returns the numbers that are left. */
  const take = (numbers: Float64Array, lengths: number[]) => {
    if (lengths.length === 0) return numbers;
    dim ||= lengths[0];
    collector ??= new RowCollector(name, { rows, dim }, { ...withAddedAndAliases(context, words, kept), space });
    const { seen } = collector;
    const odd = lengths.findIndex((length) => length !== dim);
    if (odd >= 0)
      throw new InputError(
        `${name}, row ${grouped(seen + odd + 1)}: the vector has ${counted(lengths[odd], "number")} in place of ${dim}.`,
        { code: "MALFORMED", path: name, row: seen + odd + 1, found: lengths[odd], expected: dim },
      );
    collector.take(
      words.slice(seen, seen + lengths.length),
      new collector.Values(numbers.subarray(0, lengths.length * dim)),
    );
    return numbers.subarray(lengths.length * dim);
  };
  // A row may go on in the next page, so the last of each page waits.
  let waiting: Float64Array = new Float64Array(0);
  for await (const { data, starts, hasGaps } of pagesOf(reader, metadata, vectorPath)) {
    if (hasGaps)
      throw new InputError(
        `${name} has an empty vector or a missing number, at or after row ${grouped((collector?.seen ?? 0) + 1)}.`,
        { code: "MALFORMED", path: name },
      );
    const numbers = new Float64Array(waiting.length + data.length);
    numbers.set(waiting);
    numbers.set(data as ArrayLike<number>, waiting.length);
    const lengths: number[] = [];
    for (let at = starts.indexOf(0), last = -waiting.length; at >= 0; last = at, at = starts.indexOf(0, at + 1))
      if (at > last) lengths.push(at - last);
    waiting = take(numbers, lengths);
    if (collector?.isFull) return collector.finish(undefined, kept);
  }
  take(waiting, [waiting.length]);
  return (collector as RowCollector).finish(undefined, kept);
}

export async function readParquet(stream: ByteReader, context: ReadContext): Promise<Contents> {
  return readColumns(await context.seekable(stream), context).catch((error) => {
    throw error instanceof InputError ? error : damaged(stream.name, `it is not valid Parquet (${error.message})`);
  });
}
