/**
 * A list of nodes for each node, in the one array that the kernels read: first the start and the end of each list,
 * as indexes into the array, and then the lists.
 */
export class NodeLists {
  readonly nodeCount: number;
  #table: Uint32Array;
  #length: number;

  /** All lists start empty, unless the `table` of others is given in place of a capacity. */
  constructor(nodeCount: number, capacity: number | Uint32Array = nodeCount) {
    this.nodeCount = nodeCount;
    this.#table = typeof capacity === "number" ? new Uint32Array(2 * nodeCount + capacity) : capacity;
    this.#length = typeof capacity === "number" ? 2 * nodeCount : capacity.length;
  }

  /** Lists in rising order and without repeats, from pairs laid end to end: the owner, then the member. */
  static fromPairs(nodeCount: number, pairs: ArrayLike<number>): NodeLists {
    const starts = new Uint32Array(nodeCount + 2);
    for (let at = 0; at < pairs.length; at += 2) starts[pairs[at] + 2]++;
    for (let node = 2; node < starts.length; node++) starts[node] += starts[node - 1];
    const members = new Uint32Array(pairs.length / 2);
    for (let at = 0; at < pairs.length; at += 2) members[starts[pairs[at] + 1]++] = pairs[at + 1];
    const lists = new NodeLists(nodeCount, members.length);
    for (let node = 0; node < nodeCount; node++) {
      const sorted = members.subarray(starts[node], starts[node + 1]).sort();
      let distinct = 0;
      for (const member of sorted) if (distinct === 0 || member !== sorted[distinct - 1]) sorted[distinct++] = member;
      lists.set(node, sorted, distinct);
    }
    return lists;
  }

  /** Each pair counts for both of its nodes. */
  static bothWays(nodeCount: number, pairs: Uint32Array): NodeLists {
    const doubled = new Uint32Array(2 * pairs.length);
    doubled.set(pairs);
    doubled.set(pairs.toReversed(), pairs.length);
    return NodeLists.fromPairs(nodeCount, doubled);
  }

  get table(): Uint32Array {
    return this.#table.subarray(0, this.#length);
  }

  /** The length of all lists together. */
  get pairCount(): number {
    return this.#length - 2 * this.nodeCount;
  }

  get longest(): number {
    let longest = 0;
    for (let node = 0; node < this.nodeCount; node++) longest = Math.max(longest, this.count(node));
    return longest;
  }

  count(node: number): number {
    return this.#table[2 * node + 1] - this.#table[2 * node];
  }

  of(node: number): Uint32Array {
    return this.#table.subarray(this.#table[2 * node], this.#table[2 * node + 1]);
  }

  /** Gives a node the first `count` members as its list. Each node may be set once, in any order. */
  set(node: number, members: ArrayLike<number>, count = members.length): void {
    if (this.#length + count > this.#table.length) {
      const larger = new Uint32Array(Math.ceil(1.5 * (this.#length + count)));
      larger.set(this.#table);
      this.#table = larger;
    }
    this.#table[2 * node] = this.#length;
    for (let index = 0; index < count; index++) this.#table[this.#length++] = members[index];
    this.#table[2 * node + 1] = this.#length;
  }

  /** The pairs of `fromPairs`. */
  pairs(): Uint32Array {
    const pairs = new Uint32Array(2 * this.pairCount);
    let at = 0;
    for (let node = 0; node < this.nodeCount; node++) {
      for (let index = this.#table[2 * node]; index < this.#table[2 * node + 1]; index++) {
        pairs[at++] = node;
        pairs[at++] = this.#table[index];
      }
    }
    return pairs;
  }

  /** For each node, the nodes whose lists hold it. */
  inverted(): NodeLists {
    return NodeLists.fromPairs(this.nodeCount, this.pairs().reverse());
  }
}
