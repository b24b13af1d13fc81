import type { Embedding } from "../../embedding/embedding.js";
import type { Metadata } from "../../embedding/metadata.js";
import { NodeLists } from "../../graph/node-lists.js";
import { combineTokenizers } from "../../text/tokenizer/combine.js";

/** Gathers what the inputs of a merge hold beside their vectors, by the rows of the merged vocabulary. */
export class MergedMetadata {
  readonly #inputs: Pick<Metadata, "space" | "objective" | "tokenizer" | "aliases">[] = [];
  readonly #edges: number[] = [];
  readonly #names: string[] = [];
  readonly #donors: number[] = [];
  readonly #confidences: number[] = [];
  readonly #counts: number[] = [];

  /** `rows` has the merged row of each of the input's. A word stays an added one only if no input has it as its own. */
  add(
    { metadata: { space, objective, tokenizer, aliases, edges = new Uint32Array(), provenance } }: Embedding,
    rows: readonly number[],
  ): void {
    this.#inputs.push({ space, objective, tokenizer, aliases });
    for (const end of edges) this.#edges.push(rows[end]);
    const numbers = provenance?.names.map((name) => this.#names.indexOf(name) + 1 || this.#names.push(name)) ?? [];
    for (const [own, row] of rows.entries()) {
      const donor = numbers[(provenance?.donors[own] ?? 0) - 1] ?? 0;
      if (donor > 0 && row < this.#donors.length) continue;
      this.#donors[row] = donor;
      this.#confidences[row] = provenance?.confidences[own] ?? 0;
      this.#counts[row] = provenance?.counts?.[own] ?? 0;
    }
  }

  /** Every part is named, so that a new one cannot be forgotten here. */
  finish(outputs: Metadata["outputs"]): { [Part in keyof Required<Metadata>]: Metadata[Part] } {
    const [names, donors, confidences] = [
      this.#names,
      Uint32Array.from(this.#donors),
      Float32Array.from(this.#confidences),
    ];
    const counts = this.#counts.some(Boolean) ? Float64Array.from(this.#counts) : undefined;
    const aliases = new Map(this.#inputs.toReversed().flatMap((input) => [...(input.aliases ?? [])]));
    return {
      aliases: aliases.size > 0 ? aliases : undefined,
      space: this.#inputs[0].space,
      objective: this.#inputs[0].objective,
      tokenizer: combineTokenizers(this.#inputs.map(({ tokenizer }) => tokenizer)),
      edges: this.#edges.length > 0 ? NodeLists.fromPairs(donors.length, this.#edges).pairs() : undefined,
      provenance: donors.some(Boolean) ? { names, donors, confidences, counts } : undefined,
      subwords: undefined,
      evidence: undefined,
      outputs,
      includesOutputs: false,
    };
  }
}
