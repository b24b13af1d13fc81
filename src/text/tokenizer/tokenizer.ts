import { type Given, resolveOptions } from "../../options.js";
import { settleText } from "./choose.js";
import { Chunker } from "./chunker.js";
import { withLineFeeds } from "./normalize.js";
import { textOptions } from "./options.js";
import type { Phrase } from "./phrases.js";
import { prepareSplitters, type Splitter, tokensOf } from "./splitter.js";

/**
 * A function that splits one text at a time, on the calling thread. With `auto`, it chooses anew for each text.
 * @example createTokenizer({ lemma: true })("猫が魚を食べた") // ["猫", "が", "魚", "を", "食べる", "た"]
 */
export function createTokenizer({
  phrases,
  ...options
}: Given<typeof textOptions> & { phrases?: readonly Phrase[] } = {}): (text: string) => string[] {
  const choices = resolveOptions(textOptions, options);
  const splitters: Record<string, Splitter> = {};
  return (text) => {
    const settings = settleText(choices, text.slice(0, 2 ** 16));
    splitters[settings.tokenizer] ??= prepareSplitters(settings, 1, phrases)[0];
    const chunker = new Chunker(settings.tokenizer);
    chunker.add(withLineFeeds(text));
    const tokens = chunker.finish().flatMap((chunk) => tokensOf(splitters[settings.tokenizer], chunk as string));
    return restoreSurrogates(tokens, text);
  };
}

/** UTF-8 has no lone surrogates, so they come back from the splitter as U+FFFD. */
function restoreSurrogates(tokens: string[], text: string): string[] {
  const originals = /\p{Surrogate}/u.test(text) ? text.match(/[\p{Surrogate}\ufffd]/gu) : null;
  if (!originals || originals.length !== tokens.join("").split("\ufffd").length - 1) return tokens;
  let next = 0;
  return tokens.map((token) => token.replaceAll("\ufffd", () => originals[next++]));
}
