const NO_PARENT = 0xffffffff;

/**
 * Writes the Huffman tree of `counts`, which must be in falling order. `links` has an entry for each word and then
 * for each inner node, the heaviest first: twice its parent's number among the inner nodes, plus 1 if it is the second child.
 * Returns the inner nodes' weights.
 */
export function writeHuffmanTree(counts: Float64Array, links: Uint32Array): Float64Array {
  const words = counts.length;
  // Inner nodes are made in rising order of weight, so two queues do the work of a heap.
  const weights = new Float64Array(words - 1);
  const rank = (made: number) => words - 2 - made;
  let leaf = words - 1;
  let inner = 0;
  for (let parent = 0; parent < words - 1; parent++) {
    for (const branch of [0, 1]) {
      const takesLeaf = leaf >= 0 && (inner === parent || counts[leaf] < weights[inner]);
      weights[parent] += takesLeaf ? counts[leaf] : weights[inner];
      links[takesLeaf ? leaf-- : words + rank(inner++)] = 2 * rank(parent) + branch;
    }
  }
  links[words] = NO_PARENT;
  return weights.reverse();
}
