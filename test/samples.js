// Seeded sample data that needs neither the library nor the test runner.

/** Seeded uniform numbers in [0, 1), by Park and Miller's generator. */
export function uniform(seed) {
  let state = (seed * 7919 + 104729) % 2147483647;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Sentences that each keep to one topic. Word 7 of topic 3 is "t3w7". */
export function topicSentences(count, { topics = 8, words = 25, length = 12 } = {}) {
  const random = uniform(5);
  return Array.from({ length: count }, () => {
    const topic = Math.floor(random() * topics);
    return Array.from({ length }, () => `t${topic}w${Math.floor(random() ** 1.5 * words)}`);
  });
}

export const asText = (sentences) => sentences.map((tokens) => `${tokens.join(" ")}\n`).join("");

/** Child-parent pairs of a random tree, in which a share of the nodes has a second parent. */
export function randomDag(size, secondParents = 0, seed = 1) {
  const random = uniform(seed);
  return Array.from({ length: size - 1 }, (_, index) =>
    Array.from({ length: random() < secondParents ? 2 : 1 }, () => [
      `n${index + 1}`,
      `n${Math.floor(random() * (index + 1))}`,
    ]),
  ).flat();
}
