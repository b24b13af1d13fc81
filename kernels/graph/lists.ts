// A list of nodes for each node. The table starts with two indexes into itself for each: its list's start and end.
import { randomBelow } from "../random";
import { frozen, marks, parents } from "./settings";

export const NO_NODE: u32 = u32.MAX_VALUE;

export function listStart(table: usize, node: u32): usize {
  return table + (load<u32>(table + (node << 3)) << 2);
}

export function listEnd(table: usize, node: u32): usize {
  return table + (load<u32>(table + (node << 3), 4) << 2);
}

/** A random member of a node's list, or the node itself if the list is empty. */
export function randomMember(table: usize, node: u32): u32 {
  const start = listStart(table, node);
  const count = u32(listEnd(table, node) - start) >> 2;
  return count ? load<u32>(start + (randomBelow(count) << 2)) : node;
}

/** `NO_NODE` for a root. */
export function parentOf(node: u32): u32 {
  return load<u32>(parents + (node << 2));
}

export function isFrozen(node: u32): bool {
  return load<bool>(frozen + node);
}

export function isMarked(node: u32): bool {
  return load<bool>(marks + node);
}

export function setMark(node: u32, value: bool): void {
  store<bool>(marks + node, value);
}

/** Sets the marks of a node and of its list. */
export function markList(table: usize, node: u32, value: bool): void {
  setMark(node, value);
  for (let at = listStart(table, node), end = listEnd(table, node); at < end; at += 4) setMark(load<u32>(at), value);
}
