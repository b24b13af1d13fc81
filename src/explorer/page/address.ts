// The view is in the address, so that it can be reloaded, bookmarked and gone back to.

export interface Address {
  query: string;
  embedding: number;
  layout: "pca" | "umap";
  /** Three numbers, which the map and the disk read in their own ways. */
  view?: number[];
  showsChanges: boolean;
}

export function readAddress(embeddings: number): Address {
  const fields = new URLSearchParams(location.hash.slice(1));
  const view = fields.get("view")?.split("_").map(Number);
  const embedding = Math.trunc(Number(fields.get("embedding")));
  return {
    query: fields.get("q") ?? "",
    embedding: embedding >= 0 && embedding < embeddings ? embedding : 0,
    layout: fields.get("layout") === "umap" ? "umap" : "pca",
    view: view?.length === 3 && view.every(Number.isFinite) ? view : undefined,
    showsChanges: fields.has("changes"),
  };
}

export function writeAddress({ query, embedding, layout, view, showsChanges }: Address, isNewStep: boolean): void {
  const fields = {
    q: query,
    embedding,
    layout: layout === "umap" && layout,
    view: view?.join("_"),
    changes: showsChanges,
  };
  const set = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  history[isNewStep ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(set)}`);
}
