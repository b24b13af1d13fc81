import { OptionError } from "./errors.js";
import { grouped, quoted } from "./wording.js";

/** One option, declared once for the library and the command. */
export interface Option<Value> {
  readonly kind: "number" | "text" | "flag" | "list";
  readonly help: string;
  readonly fallback: Value;
  /** Completes the sentence "`name` must be …". */
  readonly expected: string;
  readonly choices?: readonly string[];
  accepts(value: unknown): boolean;
}

export type OptionTable = Record<string, Option<unknown>>;
export type Settings<Table extends OptionTable> = { [Name in keyof Table]: Table[Name]["fallback"] };
export type Given<Table extends OptionTable> = Partial<Settings<Table>>;

/** What every long call takes beside its options. */
export interface Hooks {
  /** Ends the call promptly; it then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Receives what the command prints as notices. */
  onNotice?: (message: string) => void;
}

const HOOK_NAMES = ["signal", "onNotice", "onProgress", "onEpoch", "onOutline"];

type Or<Value, Fallback> = Fallback extends undefined ? Value | undefined : Value;

export function integer<Fallback extends number | undefined>(
  help: string,
  fallback: Fallback,
  min: number,
  max: number,
) {
  return {
    kind: "number",
    help,
    fallback,
    expected: `a whole number from ${grouped(min)} to ${grouped(max)}`,
    accepts: (value) => typeof value === "number" && Number.isInteger(value) && value >= min && value <= max,
  } as Option<Or<number, Fallback>>;
}

export function real<Fallback extends number | undefined>(
  help: string,
  fallback: Fallback,
  expected: string,
  inRange: (value: number) => boolean,
) {
  return {
    kind: "number",
    help,
    fallback,
    expected,
    accepts: (value) => typeof value === "number" && Number.isFinite(value) && inRange(value),
  } as Option<Or<number, Fallback>>;
}

export function choice<const Choice extends string, Fallback extends Choice | undefined>(
  help: string,
  choices: readonly Choice[],
  fallback: Fallback,
) {
  return {
    kind: "text",
    help,
    fallback,
    choices,
    expected: `one of ${choices.join(", ")}`,
    accepts: (value) => choices.includes(value as Choice),
  } as Option<Or<Choice, Fallback>>;
}

export function text(help: string, expected: string): Option<string | undefined> {
  return { kind: "text", help, fallback: undefined, expected, accepts: (value) => typeof value === "string" };
}

export function list(help: string): Option<readonly string[]> {
  const accepts = (value: unknown) =>
    Array.isArray(value) && value.every((item) => typeof item === "string" && item !== "");
  return { kind: "list", help, fallback: [], expected: "a list of patterns", accepts };
}

/** One path or several. The command takes the flag again for each. */
export function paths(help: string): Option<string | readonly string[] | undefined> {
  const accepts = (value: unknown) => [value].flat().every((item) => typeof item === "string" && item !== "");
  return {
    kind: "list",
    help: `${help}; may be given again`,
    fallback: undefined,
    expected: "a path, or a list of paths",
    accepts,
  };
}

/** Words themselves in the library; for the command, a file that lists them, or the words with commas between. */
export function wordList(help: string): Option<string | Iterable<string> | undefined> {
  const accepts = (value: unknown) => Symbol.iterator in Object(value);
  return {
    kind: "text",
    help: `${help}: a file, or words with commas between`,
    fallback: undefined,
    expected: "a list of words",
    accepts,
  };
}

/** For one that is on by default, the command has --no-name, and `help` describes that. */
export function flag(help: string, fallback = false): Option<boolean> {
  return { kind: "flag", help, fallback, expected: "true or false", accepts: (value) => value === !!value };
}

export const threadsOption = integer("most threads to use (default: all cores)", undefined, 1, 4096);
export const seedOption = integer("seed of the random numbers", 1, 0, 2 ** 32 - 1);

/** The names that Python and Windows give to encodings that the web knows by another. */
const ENCODING_NAMES = new Map([
  ["cp932", "shift_jis"],
  ["shiftjis", "shift_jis"],
  ["euc_jp", "euc-jp"],
  ["eucjp", "euc-jp"],
  ["utf_8", "utf-8"],
  ["utf-8-sig", "utf-8"],
  ["latin-1", "latin1"],
  ["utf16le", "utf-16le"],
  ["cp936", "gbk"],
  ["cp949", "euc-kr"],
]);

/** Always call `decode` with `stream`: without it, Node 20 and 22 take windows-1252 for ISO 8859-1. */
export function decoderFor(encoding: string, options?: { fatal?: boolean; ignoreBOM?: boolean }): TextDecoder {
  return new TextDecoder(ENCODING_NAMES.get(encoding.toLowerCase()) ?? encoding, options);
}

const encodingOption: Option<string> = {
  kind: "text",
  help: "encoding of text files",
  fallback: "utf-8",
  expected: "the name of an encoding, such as utf-8, utf-16le, cp932, euc-jp or windows-1252",
  accepts(value) {
    try {
      return Boolean(decoderFor(value as string));
    } catch {
      return false;
    }
  },
};

export const decodingOptions = {
  encoding: encodingOption,
  replaceInvalid: flag("put U+FFFD for bytes of a text file that are not valid in its encoding"),
};

/** `minCount` as `--min-count` */
export function flagName(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/**
 * How a message names an option: `minCount`, or with a value `space: "poincare"`. The command rewrites this form as
 * flags, so the library never speaks of those.
 */
export function optionText(name: string, value?: unknown): string {
  return value === undefined ? `\`${name}\`` : `\`${name}: ${JSON.stringify(value)}\``;
}

/** Checks the given options against their table, and fills in the defaults. */
export function resolveOptions<Table extends OptionTable>(table: Table, given: Given<Table>): Settings<Table> {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(table, name) && !HOOK_NAMES.includes(name));
  if (unknown)
    throw new OptionError(`${quoted(unknown)} is no option here. The options are ${Object.keys(table).join(", ")}.`, {
      code: "UNKNOWN_OPTION",
      found: unknown,
    });
  const settings = Object.entries(table).map(([name, option]) => {
    const value = given[name];
    if (value !== undefined && !option.accepts(value)) {
      throw new OptionError(`${optionText(name)} must be ${option.expected}, not ${quoted(String(value))}.`, {
        code: "INVALID_OPTION",
        found: String(value),
        expected: option.expected,
      });
    }
    return [name, value ?? option.fallback];
  });
  return Object.fromEntries(settings);
}

/** The options of `table` among `given`, for a call that serves several tables. */
export function pickOptions<Table extends OptionTable>(table: Table, given: Given<Table>): Given<Table> {
  return Object.fromEntries(Object.keys(table).map((name) => [name, given[name]])) as Given<Table>;
}
