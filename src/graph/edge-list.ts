import { checkWordCount } from "../embedding/vocabulary.js";

/** Named nodes and the edges between them, as they were given. */
export class EdgeList {
  readonly names: string[] = [];
  /** Child, parent, child, parent and so on. */
  readonly pairs: number[] = [];
  /** How often each pair was seen, where the edges say so. */
  readonly counts: number[] = [];
  /** What messages call the edges. */
  readonly source: string;
  readonly #ids = new Map<string, number>();

  constructor(source: string) {
    this.source = source;
  }

  addNode(name: string): number {
    let id = this.#ids.get(name);
    if (id === undefined) {
      id = this.names.push(name) - 1;
      checkWordCount(id + 1, this.source);
      this.#ids.set(name, id);
    }
    return id;
  }

  /** A self-pair is no edge, and changes nothing. */
  addEdge(child: string, parent: string, count?: number): void {
    if (child === parent) return;
    if (count !== undefined) this.counts[this.pairs.length / 2] = count;
    this.pairs.push(this.addNode(child), this.addNode(parent));
  }

  find(name: string): number | undefined {
    return this.#ids.get(name);
  }

  has(name: string): boolean {
    return this.#ids.has(name);
  }
}
