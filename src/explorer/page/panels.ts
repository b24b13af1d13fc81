import type { Comparison } from "../../align/compare.js";
import { grouped } from "../../wording.js";
import { relativesOf } from "../drawing/marks.js";
import type { Found, ListedWord, Summary } from "../server/answers.js";
import type { Loaded } from "./api.js";
import { byId, element } from "./dom.js";

const MOST_RELATIVES = 1000;

type Item = Omit<ListedWord, "row">;
type Choose = (word: string) => void;

function originNote({ origin }: Item) {
  return (
    origin &&
    element("span", { className: "origin" }, `from ${origin.donor}, confidence ${origin.confidence.toFixed(2)}`)
  );
}

function neighborList(items: readonly Item[], choose: Choose, digits = 3): HTMLElement {
  const line = (item: Item) =>
    element(
      "button",
      { type: "button", onclick: () => choose(item.word) },
      element("span", {}, item.word, originNote(item)),
      element("span", { className: "score" }, item.score?.toFixed(digits)),
    );
  return element("ol", {}, ...items.map((item) => element("li", {}, line(item))));
}

function relativeLists(row: number, { edges, words }: Loaded, choose: Choose): HTMLElement[] {
  return Object.entries(relativesOf(row, edges)).flatMap(([name, rows]) =>
    rows.length === 0
      ? []
      : [
          element("h3", {}, `${name === "parents" ? "Parents" : "Children"} (${grouped(rows.length)})`),
          neighborList(
            rows.slice(0, MOST_RELATIVES).map((other) => ({ word: words[other] })),
            choose,
          ),
        ],
  );
}

/** A column for each embedding. */
export function showResults(
  query: string,
  results: readonly Found[],
  summaries: readonly Summary[],
  drawn: Loaded,
  choose: Choose,
): void {
  const column = ({ own, neighbors, problem }: Found, index: number) =>
    element(
      "section",
      { ariaLabel: summaries[index].name },
      summaries.length > 1 ? element("h3", {}, summaries[index].name) : undefined,
      element("h2", {}, own?.word ?? query, own && originNote(own)),
      ...(own && index === drawn.index ? relativeLists(own.row, drawn, choose) : []),
      problem
        ? element("p", { className: "problem" }, problem)
        : element("h3", {}, summaries[index].isHyperbolic ? "Nearest, by distance" : "Nearest, by cosine"),
      neighborList(
        neighbors.map((item) => ({
          ...item,
          score: summaries[index].isHyperbolic ? Math.abs(item.score ?? 0) : item.score,
        })),
        choose,
      ),
    );
  const hint = element(
    "p",
    { className: "note" },
    "Type a word, or click one in the picture. Drag to move. The / key goes to the search box.",
  );
  const hadFocus = byId("results").contains(document.activeElement);
  byId("results").replaceChildren(...(results.length > 0 ? results.map(column) : [hint]));
  if (hadFocus) byId("results").querySelector("button")?.focus();
}

export function showChanges({ shared, alignedCosine, neighborOverlap, changed }: Comparison, choose: Choose): void {
  const overall = `${grouped(shared)} shared words. Aligned cosine ${alignedCosine.toFixed(2)}, neighbour overlap ${neighborOverlap.toFixed(2)}.`;
  byId("changed").replaceChildren(element("p", { className: "note" }, overall), neighborList(changed, choose, 1));
}
