// Nodes that are told apart by an id or by their path, and whose labels may repeat.
import type { EdgeList } from "../edge-list.js";

/** The nodes of an embedding that new edges refer to. */
export interface KnownNodes {
  readonly words: readonly string[];
  /** Rows of a child and its parent, two by two. */
  readonly edges?: Uint32Array;
}

interface Node {
  readonly key: string;
  label?: string;
  readonly parents: Node[];
  path?: string;
  name?: string;
}

/** Finds the known node that a label stands for: among the children of its known parents, or anywhere if it has no parents. */
function knownFinder({ words, edges }: KnownNodes) {
  const names = new Set(words);
  const children = new Map<string, string>();
  const hasParent = new Set<string>();
  for (let at = 0; edges && at < edges.length; at += 2) {
    const [child, parent] = [words[edges[at]], words[edges[at + 1]]];
    hasParent.add(child);
    for (const label of [child.slice(child.lastIndexOf(">") + 1), child]) children.set(`${parent}\n${label}`, child);
  }
  const find = ({ key, label = key, parents, path = label }: Node, isUnique: boolean) => {
    const own = [`${label} (${key})`, path].find((name) => names.has(name));
    const below = parents.map(({ name }) => children.get(`${name}\n${label}`)).find(Boolean);
    // An old root may be given a parent.
    return (
      own ??
      below ??
      (isUnique && names.has(label) && (parents.length === 0 || !hasParent.has(label)) ? label : undefined)
    );
  };
  return { names, find };
}

export class LabelledNodes {
  readonly #nodes = new Map<string, Node>();
  readonly #numbers = new Map<Node, number>();

  /** A node without a label is named by its key. A guess gives way to a label from the node's own entry. */
  add(key: string, label?: string, { isGuess = false } = {}): Node {
    let node = this.#nodes.get(key);
    if (!node) {
      node = { key, parents: [] };
      this.#nodes.set(key, node);
    }
    if (label && !(isGuess && node.label)) node.label = label;
    return node;
  }

  unlabelled(): string[] {
    return [...this.#nodes.values()].flatMap(({ key, label }) => (label ? [] : key));
  }

  link(child: Node, parent: Node): void {
    if (child !== parent) child.parents.push(parent);
  }

  /** From the root down. */
  addPath(labels: readonly string[]): void {
    let parent: Node | undefined;
    for (const label of labels) {
      const node = this.add(`${parent ? this.#numbers.get(parent) : ""}>${label}`, label);
      if (!this.#numbers.has(node)) {
        this.#numbers.set(node, this.#numbers.size);
        if (parent) this.link(node, parent);
      }
      parent = node;
    }
  }

  /** Each node after its first parent, unless they form a cycle. */
  *#fromTheTop(): Generator<Node> {
    const met = new Set<Node>();
    for (const start of this.#nodes.values()) {
      const chain: Node[] = [];
      for (let node = start; node && !met.has(node); node = node.parents[0]) {
        met.add(node);
        chain.push(node);
      }
      yield* chain.reverse();
    }
  }

  /** A node is named by its label; by its path, as `Home>Other`, where that repeats; and with its id where that does too. */
  addTo(edges: EdgeList, known?: KnownNodes): void {
    const old = known && knownFinder(known);
    const uses = new Map<string, number>();
    for (const { key, label = key } of this.#nodes.values()) uses.set(label, (uses.get(label) ?? 0) + 1);
    const taken = new Set<string>();
    for (const node of this.#fromTheTop()) {
      const { key, label = key, parents } = node;
      node.path = parents[0]?.path === undefined ? label : `${parents[0].path}>${label}`;
      const isUnique = uses.get(label) === 1;
      const found = old?.find(node, isUnique);
      const isFree = (name: string) => !taken.has(name) && !old?.names.has(name);
      if (found !== undefined && !taken.has(found)) node.name = found;
      else if (isUnique && isFree(label)) node.name = label;
      else node.name = isFree(node.path) ? node.path : `${label} (${key})`;
      taken.add(node.name);
    }
    for (const { name = "", parents } of this.#nodes.values()) {
      if (parents.length === 0) edges.addNode(name);
      for (const parent of parents) edges.addEdge(name, parent.name as string);
    }
  }
}
