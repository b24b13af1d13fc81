// Paths such as "Home > Lamps > Desk", one on a line or in a cell.
import { InputError, malformed } from "../../errors.js";
import { quoted } from "../../wording.js";
import { LabelledNodes } from "./labelled-nodes.js";

export interface PathLine {
  readonly line: number;
  readonly text: string;
}

const ARROW = /(?<![-=>])[>＞›»]+/;
const MARKED_COUNT = /(?: *[([][\d,]+[)\]]|(?: +[-–|]|[:,;]) *[\d,]*\d)$/;
/** What may stand before or after each path: an id, as in Google's product taxonomy, or a count. */
const EXTRAS = [/^[\w.]*\d[\w.]*(?: +[-–:|] +|: +)/, /^\d+[.)]? +|^\S+ +: +/, MARKED_COUNT];
const BARE_COUNT = / +\d+$/;

/** The arrow, if a text has one that is no part of a tag. */
export const hasArrow = (text: string) => ARROW.test(text) && !/<\w[^ ]*>/.test(text);

/** The separator of texts that are paths. Only with `mayBeSlashed` can it be one that names often hold. */
export function separatorOf(texts: readonly string[], mayBeSlashed: boolean): RegExp | string | undefined {
  if (texts.some(hasArrow)) return ARROW;
  const isUsual = (mark: string) => texts.filter((text) => text.includes(mark)).length >= texts.length / 3;
  return mayBeSlashed ? ["::", "→", "|", ";", "/", "\\"].find(isUsual) : undefined;
}

const partsOf = (text: string, separator: RegExp | string) =>
  (typeof separator === "string" && text.startsWith(separator) ? text.slice(separator.length) : text)
    .split(separator)
    .map((part) => part.trim());

/** How many nodes the paths have. An id or a count that is left on makes a node of its own. */
function nodeCount(texts: readonly string[], separator: RegExp | string): number {
  return new Set(
    texts.flatMap((text) => partsOf(text, separator).map((_, end, parts) => parts.slice(0, end + 1).join(">"))),
  ).size;
}

/** Takes off what stands at the start or the end of nearly every line, unless it is part of the names. */
function withoutExtras(lines: readonly PathLine[], separator: RegExp | string, source: string): readonly PathLine[] {
  let kept = lines;
  for (const extra of [...EXTRAS, BARE_COUNT]) {
    if (
      kept.length < 2 ||
      kept.filter(({ text }) => extra.test(text)).length < (extra === BARE_COUNT ? 1 : 0.8) * kept.length
    )
      continue;
    const bare = kept.map(({ line, text }) => ({ line, text: text.replace(extra, "") }));
    const [before, after] = [kept, bare].map((each) => each.slice(0, 2000).map(({ text }) => text));
    // "iPhone 12" and "iPhone 13" are two nodes, and a root such as "2024 - Plans" is no id.
    const isPartOfNames =
      new Set(after).size < new Set(before).size || after.some((text) => partsOf(text, separator).includes(""));
    if (isPartOfNames) continue;
    if (nodeCount(after, separator) < nodeCount(before, separator) || extra === MARKED_COUNT) kept = bare;
    else if (extra === BARE_COUNT && kept.length > 2)
      throw new InputError(
        `Every path in ${source} ends in a number, such as ${quoted(before[0])}. If it is part of the name, give \`pathColumn: 1\`. If it is a count, put a tab before it.`,
        { code: "AMBIGUOUS", path: source },
      );
  }
  return kept;
}

/** With `isExact`, nothing is taken off the texts. Returns the nodes, and whether anything was. */
export function parsePaths(lines: readonly PathLine[], separator: RegExp | string, source: string, isExact: boolean) {
  const paths = isExact ? lines : withoutExtras(lines, separator, source);
  const nodes = new LabelledNodes();
  for (const { line, text } of paths) {
    const labels = partsOf(
      typeof separator === "string" && text.endsWith(separator) ? text.slice(0, -separator.length) : text,
      separator,
    );
    if (labels.includes("")) throw malformed({ path: source, line }, `the path ${quoted(text)} has an empty part.`);
    nodes.addPath(labels);
  }
  return { nodes, hadExtras: paths !== lines };
}

/** An outline, in which a line's parent is the last line above it with less indentation. */
export function parseOutline(text: string): LabelledNodes | undefined {
  const indentOf = (line: string) => line.search(/\S/);
  const isLine = (line: string) => line.trim() && !/^#+ /.test(line);
  const opening = text.split("\n", 200).filter(isLine);
  const isIndented =
    opening.filter((line) => line[0] === " ").length >= opening.length / 3 && indentOf(opening[0] ?? " ") === 0;
  // The columns of a table may be padded too.
  const isTable =
    opening.some(hasArrow) ||
    opening.every((line) => /\S[\t,;|]/.test(line)) ||
    opening.every((line) => /^ *\d+ +\d/.test(line));
  if (!isIndented || isTable) return undefined;
  const nodes = new LabelledNodes();
  const above: string[] = [];
  for (const line of text.split("\n").filter(isLine)) {
    while (above.length > 0 && indentOf(above.at(-1) as string) >= indentOf(line)) above.pop();
    above.push(line);
    nodes.addPath(above.map((each) => each.trim().replace(/^[-*+] +/, "")));
  }
  return nodes;
}
