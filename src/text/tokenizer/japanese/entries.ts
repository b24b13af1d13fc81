// The lines of a MeCab dictionary's CSV, and of a user's list of words.
import { malformed } from "../../../errors.js";
import { quoted } from "../../../wording.js";
import type { Entry } from "./lexicon.js";
import type { LexiconBuilder } from "./lexicon-builder.js";

/** The surface, the two context ids, the cost and the feature. Any may be quoted, and all but the first may lack. */
const ENTRY_LINE =
  /^(?:"((?:[^"]|"")+)"|([^,]+))(?:, *"?(-?\d*)"? *, *"?(-?\d*)"? *, *"?(-?\d*)"? *(?:,(.*))?|(?:,(?:"")?)*)$/s;
const LONGEST_SURFACE = 1000;
/** A spreadsheet's header names the first column so. */
const HEADER = /^"?(表層形|見出し語?|surface)"?,(?! *"?-?\d*"? *(,|$))/i;

/** How a user's entries are completed and spelt. */
export interface UserRules {
  /** The context ids and the cost for a feature, and the feature itself if the line has none. */
  defaultsFor(feature: string | undefined): Omit<Entry, "surface">;
  respell(entry: Entry): Entry;
}

/** A spreadsheet may have put tabs or semicolons between the cells. */
function withCommas(line: string): string {
  const separator = /^[^,\t;]+([\t;])-?\d*\1-?\d*\1[^,]*$/.exec(line)?.[1];
  return separator ? line.replaceAll(separator, ",") : line;
}

function parseEntry(line: string, user?: UserRules): Entry {
  const [, inQuotes, bare, left, right, cost, given] = ENTRY_LINE.exec(user ? withCommas(line) : line) ?? [];
  const surface = inQuotes?.replaceAll('""', '"') ?? (user ? bare?.trim() : bare) ?? "";
  const feature = user && given?.includes('"') ? given.replace(/(?<=^|,)"([^",]*)"(?=,|$)/g, "$1") : given;
  const isBlank = feature === undefined || /^,*$/.test(feature);
  const isWhole = left && right && cost && left !== "-1" && right !== "-1" && !isBlank;
  const fallback = isWhole ? undefined : user?.defaultsFor(isBlank ? undefined : feature);
  const contextId = (cell?: string, otherwise = NaN) => (cell && cell !== "-1" ? Number(cell) : otherwise);
  return {
    surface: !given && /[\t;]\S|^\P{ASCII}+ \d+ [a-z]+$/u.test(surface) ? "" : surface,
    leftId: contextId(left, fallback?.leftId),
    rightId: contextId(right, fallback?.rightId),
    cost: cost ? Number(cost) : (fallback?.cost ?? NaN),
    feature: fallback?.feature ?? feature ?? "*",
  };
}

/** Adds the entries of whole lines, of which the first has the number `firstLine`. */
export function addEntries(
  lexicon: LexiconBuilder,
  text: string,
  { path, firstLine = 1 }: { path: string; firstLine?: number },
  user?: UserRules,
): void {
  const [rightIds, leftIds] = lexicon.shape;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if ((/^[\s,]*$/.test(line) && !line.startsWith("\u3000,")) || (user && firstLine + index < 5 && HEADER.test(line)))
      continue;
    // UniDic has an entry for the empty word, which MeCab drops.
    if (!user && /^,\d/.test(line)) continue;
    const entry = parseEntry(line, user);
    const { surface, leftId, rightId, cost } = entry;
    const idsFit = leftId >= 0 && leftId < leftIds && rightId >= 0 && rightId < rightIds;
    if (!surface || surface.length > LONGEST_SURFACE || !idsFit || !(Math.abs(cost) < 2 ** 15 || cost === -(2 ** 15))) {
      const form = `a word alone, or word,left id,right id,cost,features with ids under ${leftIds} and a cost within ±32,767`;
      throw malformed(
        { path, line: firstLine + index },
        `${quoted(line)} is not ${form}. Quote a word that holds a comma.`,
      );
    }
    lexicon.add(user ? user.respell(entry) : entry);
  }
}
