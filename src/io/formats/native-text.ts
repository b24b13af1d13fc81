// The tokenizer of a native file. docs/files.md specifies it.
import { damaged } from "../../errors.js";
import { resolveOptions } from "../../options.js";
import { bytesOf } from "../../runtime/scratch.js";
import { type TextSettings, textOptions, type UserDictionary } from "../../text/tokenizer/options.js";
import { Tokenizer } from "../../text/tokenizer/tokenizer.js";
import type { ReadContext } from "../reading/context.js";
import { parseJson, type TensorFile } from "../safetensors/tensor-file.js";

export function isTextList(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

/** A tensor that holds a JSON array of strings. */
export async function readTextList(file: TensorFile, name: string): Promise<string[] | undefined> {
  const bytes = await file.array(name, "U8", undefined);
  if (!bytes) return undefined;
  const json = bytesOf(bytes).toString().trimEnd();
  // Splitting is five times as fast as parsing, and gives the same where nothing is escaped or spaced out.
  const isPlain = json.startsWith('["') && json.endsWith('"]') && !/\\|"[ \t\n\r]|[ \t\n\r]"/.test(json);
  const list = isPlain ? json.slice(2, -2).split('","') : parseJson(file.name, json, `list of ${name}`);
  if (isTextList(list)) return list;
  throw damaged(file.name, `its ${name} are not text`);
}

/** Each alias is followed by its word. */
export async function readAliases(file: TensorFile): Promise<Map<string, string> | undefined> {
  const list = await readTextList(file, "aliases");
  if (list && list.length % 2) throw damaged(file.name, "its aliases do not come in pairs");
  return list && new Map(Array.from({ length: list.length / 2 }, (_, pair) => [list[2 * pair], list[2 * pair + 1]]));
}

const lastPart = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

function readChoices({ name, metadata }: TensorFile) {
  try {
    const { tokenizer, ...rest } = resolveOptions(textOptions, {
      ...JSON.parse(metadata.text as string),
      textRules: Number(metadata.textRules ?? 1),
      mixed: metadata.mixed === "true",
    });
    if (tokenizer !== "auto") return { tokenizer, ...rest };
  } catch {
    // Reported below.
  }
  throw damaged(name, "its text settings are not valid");
}

async function readEntries(file: TensorFile): Promise<string | Uint8Array | undefined> {
  const text = await file.array("userDictionary", "U8", undefined);
  return text ? bytesOf(text).toString() : file.array("compiledUserDictionary", "U8", undefined);
}

export async function readTokenizer(
  file: TensorFile,
  words: readonly string[],
  context: ReadContext,
): Promise<Tokenizer | undefined> {
  const lines = (await readTextList(file, "phrases"))?.map((line) => line.split(" "));
  const phrases = lines?.map(([pass, ...parts]) => ({ words: parts, pass: Number(pass) }));
  if (file.metadata.text === undefined) return phrases && Tokenizer.inferred(words, phrases);
  // Version 1 has the dictionaries' paths, and later versions their names.
  const { mecabDictionary: system, userDictionary: user, ...rules } = readChoices(file);
  const settings: TextSettings = {
    ...rules,
    mecabDictionary:
      typeof system === "string"
        ? { name: lastPart(system), folder: system }
        : system && { name: lastPart(system.name), fingerprint: system.fingerprint },
    userDictionary:
      typeof user === "string"
        ? { name: lastPart(user) }
        : user && { name: lastPart((user as UserDictionary).name), entries: await readEntries(file) },
    ...(phrases && { phrases }),
  };
  return new Tokenizer(
    context.findDictionaries?.(settings, words, typeof user === "string" ? user : undefined) ?? settings,
  );
}
