import { grouped } from "./wording.js";

/** What went wrong. Programs can rely on these, where a message may be reworded. docs/errors.md explains each. */
export type ErrorCode =
  | "UNKNOWN_OPTION"
  | "INVALID_OPTION"
  | "MISSING_OPTION"
  | "CONFLICTING_OPTIONS"
  | "MISSING_FILE"
  | "CANNOT_READ"
  | "CANNOT_WRITE"
  | "CANNOT_LISTEN"
  | "WOULD_OVERWRITE"
  | "FORMAT_CANNOT_HOLD"
  | "DAMAGED_FILE"
  | "LATER_VERSION"
  | "UNSUPPORTED"
  | "WRONG_ENCODING"
  | "MALFORMED"
  | "AMBIGUOUS"
  | "MISMATCH"
  | "EMPTY_INPUT"
  | "OVER_LIMIT"
  | "OUT_OF_MEMORY"
  | "UNKNOWN_WORD"
  | "WRONG_SPACE"
  | "NO_HIERARCHY"
  | "DICTIONARY_NEEDED"
  | "TOO_FEW_WORDS"
  | "TOO_FEW_DOCUMENTS"
  | "NOTHING_TO_LEARN"
  | "NO_BETTER_THAN_CHANCE"
  | "DIVERGED"
  | "CYCLE"
  | "SPARK_FAILED";

/** What an error's message tells, as values. Each is there only where it applies. */
export interface ErrorFacts {
  /** The file at fault, or what the message calls an input that is no file. */
  readonly path?: string;
  /** From 1. */
  readonly line?: number;
  /** From 1. */
  readonly row?: number;
  readonly word?: string;
  readonly found?: number | string;
  readonly expected?: number | string;
  readonly limit?: number;
  /** The options that the message names, as its cause or as the way out. */
  readonly options?: readonly string[];
}

type ErrorDetails = ErrorFacts & { readonly code: ErrorCode; readonly cause?: unknown };

/** An option as `optionText` writes it. Quoted text is the user's, and matches without a name so that it is passed over. */
export const OPTION_IN_MESSAGE = /"(?:[^"\\\n]|\\.)*"|`([a-z][A-Za-z]*)(?:: ([^`]*))?`/g;

/** The message names the place, the cause and the way out. */
export abstract class UmekomiError extends Error {
  readonly code: ErrorCode;
  readonly facts: ErrorFacts;

  /** @internal */
  constructor(message: string, { code, cause, ...facts }: ErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    const options = new Set([...message.matchAll(OPTION_IN_MESSAGE)].flatMap(([, name]) => name ?? []));
    this.code = code;
    this.facts = options.size > 0 ? { ...facts, options: [...options] } : facts;
  }
}

/** A problem with a file, a corpus or a query. */
export class InputError extends UmekomiError {
  override name = "InputError";
}

/** An option that is unknown, out of range or at odds with another. */
export class OptionError extends UmekomiError {
  override name = "OptionError";
}

export function hasCode(error: unknown, code: ErrorCode): error is UmekomiError {
  return error instanceof UmekomiError && error.code === code;
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder exists",
  ENOTDIR: "a part of the path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  EFBIG: "the file is larger than the system allows",
  EDQUOT: "the disk quota is used up",
  ENOSPC: "the disk is full",
};

const ACTION_CODES = { read: "CANNOT_READ", write: "CANNOT_WRITE", "listen on": "CANNOT_LISTEN" } as const;

/** Rewords an error of the operating system as an `InputError`. Any other error is returned as it is. */
export function explainSystemError(
  error: unknown,
  action: keyof typeof ACTION_CODES,
  path: string,
  advice = "",
): unknown {
  if (!(error instanceof Error && "errno" in error && "code" in error)) return error;
  const found = String(error.code);
  const code = action === "read" && found === "ENOENT" ? "MISSING_FILE" : ACTION_CODES[action];
  const message = `Cannot ${action} ${path}: ${SYSTEM_CAUSES[found] ?? error.message}. ${advice}`;
  return new InputError(message.trimEnd(), { code, path, found, cause: error });
}

export function damaged(name: string, cause: string): InputError {
  return new InputError(`${name} is damaged: ${cause}. The download may be incomplete.`, {
    code: "DAMAGED_FILE",
    path: name,
  });
}

/** Where in a file something is. */
export type FilePlace = { readonly path: string } & ({ readonly line: number } | { readonly row: number });

/** An error that names a line or a row of a file. */
export function malformed(place: FilePlace, cause: string, facts: ErrorFacts = {}): InputError {
  const where = "line" in place ? `line ${grouped(place.line)}` : `row ${grouped(place.row)}`;
  return new InputError(`${place.path}, ${where}: ${cause}`, { code: "MALFORMED", ...place, ...facts });
}
