import type { Embedding } from "../embedding/embedding.js";
import { pointRows, tangentRows } from "../embedding/geometry.js";
import { SPACES, type Space } from "../embedding/options.js";
import { damaged, InputError } from "../errors.js";
import { writeWhole } from "../io/bytes/write-whole.js";
import { useOwnFile } from "../io/safetensors/own-file.js";
import type { TensorFile } from "../io/safetensors/tensor-file.js";
import { arrayTensor, matrixTensor, writeTensorFile } from "../io/safetensors/write.js";
import { type Hooks, resolveOptions, threadsOption } from "../options.js";
import { Pool } from "../runtime/pool.js";
import { DenseRows } from "../storage/dense-rows.js";
import { counted } from "../wording.js";
import { mapSubwords } from "./maps/map-subwords.js";
import { FEATURES, type Projection, project } from "./maps/projection.js";

const KIND = { format: "umekomi-map", version: 1, refusal: "is no saved map. Save the map that align learns." };

/** A map from one space into another, as `align` learns it. docs/files.md specifies its file. */
export class SpaceMap {
  readonly #projection: Projection;
  readonly #from: Space;
  readonly #to: Space;

  /** @internal */
  constructor(projection: Projection, from: Space, to: Space) {
    this.#projection = projection;
    this.#from = from;
    this.#to = to;
  }

  /** The space that it maps into. */
  get space(): Space {
    return this.#to;
  }

  static load(path: string, { signal }: Hooks = {}): Promise<SpaceMap> {
    const read = async (file: TensorFile) => {
      const [from, to] = [file.metadata.from, file.metadata.to] as Space[];
      const mean = await file.array("mean", "F32", undefined);
      const weights = await file.array("weights", "F32", undefined, mean?.length);
      if (!mean?.length || !weights?.every(Number.isFinite) || !SPACES.includes(from) || !SPACES.includes(to))
        throw damaged(path, "it lacks a part");
      const centred = await file.array("centred", "F64", 2);
      const lengths = await file.array("lengths", "F64", FEATURES + 1, 3);
      const anchors = await file.matrix("anchors", undefined, weights.length / mean.length - 1);
      const residuals = await file.matrix("residuals", anchors?.rowCount, mean.length);
      const terms = Array.from({ length: FEATURES + 1 }, (_, term) =>
        Array.from(lengths?.subarray(3 * term, 3 * term + 3) ?? []),
      );
      const projection: Projection = {
        weights,
        mean,
        centred: centred && { length: centred[0], spread: centred[1] },
        local: anchors && residuals && { anchors, residuals },
        logLength: lengths && {
          weights: terms.map(([weight]) => weight),
          ranges: terms.map(([, low, high]) => [low, high]),
        },
      };
      return new SpaceMap(projection, from, to);
    };
    return useOwnFile(path, KIND, read, signal);
  }

  async save(path: string, { signal }: Hooks = {}): Promise<void> {
    const { weights, mean, centred, local, logLength } = this.#projection;
    const lengths = logLength?.weights.flatMap((weight, term) => [weight, ...logLength.ranges[term]]);
    const tensors = {
      centred: arrayTensor("F64", centred && Float64Array.of(centred.length, centred.spread)),
      lengths: arrayTensor("F64", lengths && Float64Array.from(lengths), 3),
      weights: arrayTensor("F32", weights, mean.length),
      mean: arrayTensor("F32", mean),
      anchors: matrixTensor("F32", local && DenseRows.received(local.anchors)),
      residuals: matrixTensor("F32", local && DenseRows.received(local.residuals)),
    };
    await writeWhole(
      [
        [
          path,
          writeTensorFile(
            { format: KIND.format, version: String(KIND.version), from: this.#from, to: this.#to },
            tensors,
          ),
        ],
      ],
      signal,
    );
  }

  /** Moves every word of an embedding that lies in the map's source space. */
  async apply(embedding: Embedding, options: Hooks & { threads?: number } = {}): Promise<Embedding> {
    const { threads } = resolveOptions({ threads: threadsOption }, options);
    const { weights, mean } = this.#projection;
    const dim = weights.length / mean.length - 1;
    if (embedding.dim !== dim || embedding.space !== this.#from) {
      throw new InputError(
        `The map takes ${this.#from} vectors of ${counted(dim, "dimension")}, and these are ${embedding.space} with ${embedding.dim}.`,
        { code: "WRONG_SPACE" },
      );
    }
    const { subwords, outputs } = embedding.metadata;
    const keepsSubwords = subwords && this.#to === "euclidean";
    if (subwords && !keepsSubwords)
      options.onNotice?.("Hyperbolic space has no subwords, so unknown words get no vector there.");
    if (outputs) options.onNotice?.("The output vectors belong to the old space, and are left out.");
    return Pool.use(threads, options.signal, async (pool) => {
      const source = tangentRows(embedding);
      const { vectors } = await project(this.#projection, source, [...embedding.words.keys()], pool);
      return embedding.derive({
        matrix: pointRows(vectors, this.#to),
        space: this.#to,
        subwords: keepsSubwords
          ? await mapSubwords(subwords, embedding.words, source, this.#projection, pool)
          : undefined,
        outputs: undefined,
      });
    });
  }
}
