// Which rows of one version of a list are the rows of another. Rows have no ids, so their content has to tell.

/** @import {Part} from './part.js' */

/** How far from its expected place a changed row is looked for. */
const REACH = 50;

/** For each row of `before` that is still there, its row in `after`. @param {Part[]} before @param {Part[]} after */
export function aligned(before, after) {
  /** @type {Map<Part, Part>} */
  const pairs = new Map();
  const free = new Set(after);
  const pair = (/** @type {Part} */ row, /** @type {Part | undefined} */ other) =>
    other && free.delete(other) && pairs.set(row, other);
  const texts = new Map([...before, ...after].map((row) => [row, row.text]));

  // Of equal rows, the one that stands where it stood comes first.
  if (before.length === after.length) {
    for (const [index, row] of before.entries())
      if (texts.get(row) === texts.get(after[index] ?? row)) pair(row, after[index]);
  }
  const equal = Map.groupBy(free, (row) => texts.get(row));
  for (const row of before) if (!pairs.has(row)) pair(row, equal.get(texts.get(row))?.shift());

  // A changed row keeps at least half of its values. A single value has only its place to go by.
  const positions = new Map(after.map((row, index) => [row, index]));
  let expected = 0;
  for (const row of before) {
    if (!pairs.has(row)) {
      const near = [
        ...after.slice(expected, expected + REACH),
        ...after.slice(Math.max(0, expected - REACH), expected),
      ];
      const candidates = near.filter((other) => free.has(other)).sort((a, b) => likeness(row, b) - likeness(row, a));
      const [best] = candidates;
      if (row.children.length < 2) pair(row, after[expected]);
      else if (best && likeness(row, best) >= 0.5) pair(row, best);
    }
    const other = pairs.get(row);
    if (other) expected = (positions.get(other) ?? 0) + 1;
  }
  return pairs;
}

/** The share of a row's members that the other has too. @param {Part} row @param {Part} other */
function likeness(row, other) {
  const same = row.children.filter(
    (member, index) => member.text === (other.member(member.key) ?? other.children[index])?.text,
  );
  return same.length / Math.max(1, row.children.length);
}
