import type { Hooks } from "../../options.js";
import { sourceName } from "../bytes/source.js";
import { readWholeText, type TextFileOptions } from "../bytes/text-file.js";
import { parseTable } from "./rows.js";
import type { Table, TableSpec } from "./table.js";

export type TableOptions = TextFileOptions & Hooks;

export async function readTable(path: string, spec: TableSpec, options: TableOptions): Promise<Table> {
  return parseTable(await readWholeText(path, options), sourceName(path), spec);
}
