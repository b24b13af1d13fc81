/**
 * The least cost of moving the supplies onto the demands, whose sums are equal whole numbers. `costs` has a row for
 * each supply. It moves mass along shortest paths, with potentials that keep all costs at 0 or more for Dijkstra.
 */
export function leastTransportCost(
  supplies: readonly number[],
  demands: readonly number[],
  costs: Float64Array,
): number {
  const [sources, sinks] = [supplies.length, demands.length];
  const wanted = [...demands];
  const flows = new Float64Array(sources * sinks);
  // Sources come first among the nodes.
  const potentials = new Float64Array(sources + sinks);
  const distances = new Float64Array(sources + sinks);
  const previous = new Int32Array(sources + sinks);
  const settled = new Uint8Array(sources + sinks);

  const reach = (from: number, to: number, cost: number) => {
    const distance = distances[from] + cost + potentials[from] - potentials[to];
    if (settled[to] || distance >= distances[to]) return;
    distances[to] = distance;
    previous[to] = from;
  };

  /** The nearest sink that still wants mass. */
  const findPath = (start: number): number => {
    distances.fill(Infinity);
    settled.fill(0);
    distances[start] = 0;
    for (;;) {
      let node = -1;
      for (let other = 0; other < distances.length; other++)
        if (!settled[other] && (node < 0 || distances[other] < distances[node])) node = other;
      settled[node] = 1;
      const sink = node - sources;
      if (sink < 0) for (let to = 0; to < sinks; to++) reach(node, sources + to, costs[node * sinks + to]);
      else if (wanted[sink] > 0) return node;
      else
        for (let to = 0; to < sources; to++)
          if (flows[to * sinks + sink] > 0) reach(node, to, -costs[to * sinks + sink]);
    }
  };

  for (const [start, supply] of supplies.entries()) {
    for (let left = supply; left > 0; ) {
      const end = findPath(start);
      for (const [node, distance] of distances.entries()) potentials[node] += Math.min(distance, distances[end]);
      const steps: [cell: number, sign: number][] = [];
      for (let node = end; node !== start; node = previous[node]) {
        const from = previous[node];
        steps.push(from < sources ? [from * sinks + node - sources, 1] : [node * sinks + from - sources, -1]);
      }
      const undone = steps.filter(([, sign]) => sign < 0).map(([cell]) => flows[cell]);
      const mass = Math.min(left, wanted[end - sources], ...undone);
      for (const [cell, sign] of steps) flows[cell] += sign * mass;
      left -= mass;
      wanted[end - sources] -= mass;
    }
  }
  return flows.reduce((sum, flow, cell) => sum + flow * costs[cell], 0);
}
