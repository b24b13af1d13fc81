import { grouped } from "../../wording.js";

/** Says what a picture shows, and what it leaves out. */
export function diskCaption(dim: number): string {
  return dim > 2
    ? `A projection from ${dim} dimensions: depth is kept, other distances are not.`
    : "The Poincaré disk.";
}

export function mapCaption(layout: "pca" | "umap", shown: number, size: number): string {
  const words = shown < size ? `the first ${grouped(shown)} of ${grouped(size)} words` : `${grouped(size)} words`;
  return `${layout.toUpperCase()} of ${words}.`;
}
