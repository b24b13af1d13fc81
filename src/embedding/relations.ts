// Is-a questions. They are answered from the edges where the embedding has them, and else from points that can tell.
import { InputError } from "../errors.js";
import { EvidenceScorer } from "../graph/evidence.js";
import { Taxonomy } from "../graph/taxonomy.js";
import { boundaryGap, hyperbolicDistance, isAScore } from "../math/poincare.js";
import type { Vector } from "../math/vector.js";
import { bestRows } from "../search/poincare-scan.js";
import type { Scored } from "../search/top-k.js";
import { quoted } from "../wording.js";
import type { Contents } from "./metadata.js";

/** A true ancestor's score falls from 1 towards 0.5 by this factor for each further edge. */
const DECAY = 0.9;
const [NO, YES] = [0.499, 0.501];
const WAY_FROM_TEXT =
  "For is-a from text, count pairs with `umekomi relations`, and embed them with `umekomi hierarchy` and `noisy`.";

function refuse(message: string): never {
  throw new InputError(message, { code: "NO_HIERARCHY" });
}

export class Relations {
  readonly #contents: Contents;
  #taxonomy?: Taxonomy;
  #evidenceScorer?: EvidenceScorer;

  constructor(contents: Contents) {
    this.#contents = contents;
  }

  /** Hyperbolic word vectors have depths, but those say nothing of meaning. */
  checkDepths(): void {
    if (this.#contents.metadata.objective === "words")
      refuse(
        `These are word vectors, whose depth shows only how frequent a word is, so they know no hierarchy. ${WAY_FROM_TEXT}`,
      );
  }

  isA(row: number, ancestor: number): number {
    if (this.#scorer) {
      // Among few pairs, one that is the wrong way round would outweigh even the best attested parent.
      const isParent = this.requireEdges().parents.of(row).includes(ancestor);
      return Math.max(isParent ? YES : 0, this.#scorer.isA(row, ancestor));
    }
    const { matrix } = this.#contents;
    const taxonomy = this.#taxonomyFor(row, ancestor);
    return taxonomy
      ? this.#score(row, ancestor, taxonomy.stepsUp(row, ancestor))
      : isAScore(matrix.row(row), matrix.row(ancestor));
  }

  /** All that there are, if the edges tell and `top` is not given. */
  relatives(row: number, kind: "ancestors" | "descendants", top?: number): Scored[] {
    const scorer = this.#scorer;
    if (scorer) {
      const scored = scorer.candidates(row, kind, 10 * (top ?? 10)).map((other) => ({
        row: other,
        score: kind === "ancestors" ? this.isA(row, other) : this.isA(other, row),
      }));
      return scored.filter(({ score }) => score > 0.5).slice(0, top ?? 10);
    }
    const taxonomy = this.#taxonomyFor(row);
    if (taxonomy)
      return taxonomy[kind](row)
        .slice(0, top)
        .map(([other, steps]) => ({
          row: other,
          score: kind === "ancestors" ? this.#score(row, other, steps) : this.#score(other, row, steps),
        }));
    const { matrix } = this.#contents;
    const own = matrix.row(row);
    const ownGap = boundaryGap(own);
    const above = (other: Vector) => (boundaryGap(other) > ownGap ? isAScore(own, other) : 0);
    const below = (other: Vector) => (boundaryGap(other) < ownGap ? isAScore(other, own) : 0);
    return bestRows(matrix, kind === "ancestors" ? above : below, top ?? 10, 0.5);
  }

  /** With `mayBeNetwork`, undirected edges serve too. */
  requireEdges({ mayBeNetwork = false } = {}): Taxonomy {
    const { metadata, vocabulary } = this.#contents;
    this.checkDepths();
    if (metadata.objective === "network" && !mayBeNetwork)
      refuse("This is a network, whose edges have no direction, so no node is a kind of another.");
    if (!metadata.edges)
      refuse(
        `This needs a hierarchy's edges, which only its .safetensors file holds. Word vectors have none. ${WAY_FROM_TEXT}`,
      );
    this.#taxonomy ??= new Taxonomy(vocabulary.words.length, metadata.edges);
    return this.#taxonomy;
  }

  get #scorer(): EvidenceScorer | undefined {
    const { metadata, vocabulary } = this.#contents;
    if (metadata.evidence) this.#evidenceScorer ??= new EvidenceScorer(vocabulary.words.length, metadata.evidence);
    return this.#evidenceScorer;
  }

  /** The edges say on which side of 0.5 it lies. `steps` is how many lead up to the ancestor, if it is one. */
  #score(row: number, ancestor: number, steps?: number): number {
    const { matrix, metadata } = this.#contents;
    const [own, other, { space, objective = "ancestors" }] = [matrix.row(row), matrix.row(ancestor), metadata];
    if (space === "poincare" && objective === "ancestors")
      return steps === undefined ? Math.min(NO, isAScore(own, other)) : Math.max(YES, isAScore(own, other));
    if (steps !== undefined) return YES + (1 - YES) * DECAY ** Math.max(0, steps - 1);
    // Near nodes are more of one kind than far ones, though neither is the other's.
    return space === "poincare" ? NO * Math.exp(-hyperbolicDistance(own, other) / 8) : 0;
  }

  /** Nothing where the points must answer. */
  #taxonomyFor(...rows: number[]): Taxonomy | undefined {
    const { metadata, vocabulary } = this.#contents;
    const { edges, space, provenance, objective = "ancestors" } = metadata;
    const added = rows.find((row) => provenance?.donors[row] && !edges?.includes(row));
    if (edges && added === undefined) return this.requireEdges();
    if (space === "poincare" && objective === "ancestors") return undefined;
    if (edges && added !== undefined)
      refuse(
        `${quoted(vocabulary.words[added])} was added by expansion, and has no parent. Give it one with \`umekomi place\`.`,
      );
    if (space === "poincare") return this.requireEdges();
    throw new InputError(
      'Is-a scores need a hyperbolic embedding. If the file holds points of the Poincaré ball, read it with `space: "poincare"`.',
      { code: "WRONG_SPACE", found: space },
    );
  }
}
