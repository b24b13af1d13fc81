/** 1234567 as "1,234,567". `Intl` would take longer to load than a small command takes to run. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 word", "2,000 words" */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function byteSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** Users' text inside a message: quoted, cut to a readable length, with control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

const escapeOf = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;

/** Text that cannot steer a terminal. It keeps its tabs and line feeds. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, escapeOf);
}

/** A word with its control characters as \xNN, so that it cannot break a line either. `parsePrintable` reads it back. */
export function printable(word: string): string {
  return word.replace(/\p{Cc}|\\(?=x(?:[0189][\da-f]|5c|7f))/gu, escapeOf);
}

export function parsePrintable(printed: string): string {
  return printed.replace(/\\x([0189][\da-f]|5c|7f)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
