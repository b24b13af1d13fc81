import type { Summary } from "../server/answers.js";

export async function request(path: string): Promise<Response> {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("The server does not answer. Start umekomi explore again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function getJson<Result>(path: string, query?: string): Promise<Result> {
  return (await request(query === undefined ? path : `${path}?${new URLSearchParams({ q: query })}`)).json();
}

export interface Loaded extends Summary {
  readonly index: number;
  readonly words: string[];
  readonly layout: ArrayBuffer;
  readonly edges: Uint32Array;
  readonly donors: Uint32Array;
}

const loaded: Promise<Loaded>[] = [];

/** All that it takes to draw an embedding. */
export function loadEmbedding(summary: Summary, index: number): Promise<Loaded> {
  const buffer = async (part: string) => (await request(`${index}/${part}`)).arrayBuffer();
  loaded[index] ??= Promise.all([
    getJson<string[]>(`${index}/words`),
    buffer("layout"),
    buffer("edges"),
    buffer("donors"),
  ]).then(([words, layout, edges, donors]) => ({
    ...summary,
    index,
    words,
    layout,
    edges: new Uint32Array(edges),
    donors: new Uint32Array(donors),
  }));
  return loaded[index];
}
