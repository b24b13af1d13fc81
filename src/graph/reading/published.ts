// Hierarchies in the formats that ontologies and taxonomies are published in.
import { malformed } from "../../errors.js";
import { quoted } from "../../wording.js";
import type { EdgeList } from "../edge-list.js";
import { LabelledNodes } from "./labelled-nodes.js";

export const isObo = (text: string) => /^\s*format-version:|^\[Term\]\s*$/m.test(text.slice(0, 2 ** 16));
export const isNcbiDump = (text: string) => /^\s*\d+\t\|\t/.test(text);

/** The terms of an OBO file with their `is_a` links, without the obsolete ones. */
export function parseObo(text: string): LabelledNodes {
  const nodes = new LabelledNodes();
  for (const stanza of text.split(/^(?=\[\w+\]\s*$)/m)) {
    if (!stanza.startsWith("[Term]") || /^is_obsolete: *true/m.test(stanza)) continue;
    const id = /^id: *(\S+)/m.exec(stanza)?.[1];
    if (!id) continue;
    const name = /^name: *(.*)/m
      .exec(stanza)?.[1]
      .replace(/ (?:! .*|\{\w+=.*\})$/, "")
      .replace(/\\(.)/g, "$1")
      .trim();
    const node = nodes.add(id, name);
    for (const [, parent, label] of stanza.matchAll(/^is_a: *([^\s!{]+)(?:[^!\n]*! *(.*\S))?/gm))
      nodes.link(node, nodes.add(parent, label, { isGuess: true }));
  }
  return nodes;
}

/** NCBI's nodes.dmp starts each line with a taxon's id and its parent's. The root is its own parent. */
export function readNcbiDump(text: string, edges: EdgeList): void {
  for (let start = 0, line = 1; start < text.length; start = text.indexOf("\n", start) + 1 || text.length, line++) {
    const opening = text.slice(start, start + 80).split("\n", 1)[0];
    const [, child, parent] = /^(\d+)\t\|\t(\d+)(?:\t|$)/.exec(opening) ?? [];
    if (child) edges.addEdge(child, parent);
    else if (opening.trim())
      throw malformed(
        { path: edges.source, line },
        `${quoted(opening)} does not start with two ids. Of NCBI's files, give nodes.dmp.`,
      );
  }
}
