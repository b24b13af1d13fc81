// Another program's safetensors file: one matrix, with the words in a list beside it.
import type { Contents } from "../../embedding/metadata.js";
import { InputError } from "../../errors.js";
import { quoted } from "../../wording.js";
import type { ReadContext } from "../reading/context.js";
import { RowCollector } from "../reading/row-collector.js";
import type { TensorFile } from "../safetensors/tensor-file.js";
import { readLabels } from "./labels.js";

const sizeOf = (shape: readonly number[]) => shape.reduce((product, size) => product * size, 1);

function refuse(file: TensorFile, advice: string): never {
  const held = [...file.tensors]
    .slice(0, 12)
    .map(([name, { dtype, shape }]) => `${quoted(name)} (${dtype}, ${shape.join(" × ")})`);
  throw new InputError(
    `${file.name} is a safetensors file from another program, with ${held.join(", ") || "no numbers"}. ${advice}`,
    {
      code: "AMBIGUOUS",
      path: file.name,
    },
  );
}

function chooseMatrix(file: TensorFile, member?: string): string {
  const all = [...file.tensors].filter(([, { dtype, shape }]) => /F|I8/.test(dtype) && shape.length === 2);
  const wide = all.filter(([name, { shape }]) => shape[1] > 1 && !/scale|zero/i.test(name));
  const matrices = all.some(([name]) => name === member)
    ? all.filter(([name]) => name === member)
    : wide.length > 0
      ? wide
      : all;
  return matrices.length === 1 ? matrices[0][0] : refuse(file, "Name the matrix of word vectors with `member`.");
}

/** What the whole numbers of an int8 matrix are multiplied by: one scale in all, for each row, or for each column. */
async function readScales(file: TensorFile, matrix: string, [rows, dim]: readonly number[]) {
  const stem = matrix.replace(/[._]?weight$/, "");
  const others = [...file.tensors].filter(
    ([name]) => name !== matrix && (file.tensors.size <= 3 || name.startsWith(stem)),
  );
  if (others.length === 0) return undefined;
  const [[name, { shape }]] = others;
  const isByColumn = shape.at(-1) === dim && (shape.length === 2 || rows !== dim) && sizeOf(shape) === dim;
  if (
    others.length > 1 ||
    !/scales?$/i.test(name) ||
    /inv/i.test(name) ||
    !(isByColumn || [1, rows].includes(sizeOf(shape)))
  )
    refuse(file, "How its whole numbers are scaled is not known. Save the vectors as floats.");
  const scales = new Float32Array(sizeOf(shape));
  await file.numbers(name, 0, scales);
  return (row: number, column: number) => scales[isByColumn ? column : row % scales.length];
}

export async function readForeignTensors(file: TensorFile, context: ReadContext): Promise<Contents> {
  const name = chooseMatrix(file, context.member);
  const { dtype, shape = [] } = file.tensors.get(name) ?? {};
  const [rows, dim] = shape;
  const scaleOf = dtype === "I8" ? await readScales(file, name, shape) : undefined;
  const collector = new RowCollector(file.name, { rows, dim }, context);
  await collector.takeAll(await readLabels(file.name, rows, context), async (target, first) => {
    const count = await file.numbers(name, first * dim, target);
    for (let at = 0; scaleOf && at < count; at++) target[at] *= scaleOf(first + Math.floor(at / dim), at % dim);
    return count;
  });
  return collector.finish();
}
