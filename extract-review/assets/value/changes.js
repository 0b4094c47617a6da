// The differences between two values, in words.

import { aligned } from './align.js';
import { parse } from './part.js';
import { slotOf, valueInWords } from './spec.js';

/** @import {Form} from '../types.js' */
/** @import {Part} from './part.js' */

/** A part that is on one side only has null on the other. @typedef {{label: string, before: string | null, after: string | null}} Change */

/**
 * @param {Form} form
 * @param {string} before
 * @param {string} after
 * @param {string[]} named Pointers that were written. Such a leaf is listed even if it is as it was.
 */
export function changes(form, before, after, named = []) {
  /** @type {Change[]} */
  const found = [];
  const [root, written] = [parse(after), new Set()];
  for (const pointer of named) written.add(root.nearest(pointer));
  /** @type {(part: Part, old: Part | undefined, now: Part | undefined) => void} */
  const note = (part, old, now) => {
    const { label, spec } = slotOf(form, part);
    found.push({
      label,
      before: old ? valueInWords(old.text, spec) : null,
      after: now ? valueInWords(now.text, spec) : null,
    });
  };
  /** @type {(old: Part, now: Part) => void} */
  const compare = (old, now) => {
    if (old.kind !== now.kind || now.kind === 'leaf') {
      if (old.text !== now.text || written.has(now)) note(now, old, now);
      return;
    }
    const pairs =
      now.kind === 'list'
        ? aligned(old.children, now.children)
        : new Map(old.children.map((it) => [it, now.member(it.key)]));
    const [continued, members] = [new Set(pairs.values()), [...now.children]];
    const order = members.filter((part) => continued.has(part));
    for (const part of [...old.children]) {
      const other = pairs.get(part);
      if (other) compare(part, other);
      else note(part, part, undefined);
    }
    for (const part of members) if (!continued.has(part)) note(part, undefined, part);
    if (
      now.kind === 'list' &&
      old.children.filter((row) => pairs.has(row)).some((row, index) => pairs.get(row) !== order[index])
    ) {
      found.push({ label: slotOf(form, now).label, before: 'one order of rows', after: 'another' });
    }
  };
  compare(parse(before), root);
  return found;
}

/** @param {Change} change */
export function changeInWords({ label, before, after }) {
  if (before === null) return `${label}: added ${after}`;
  if (after === null) return `${label}: removed ${before}`;
  return before === after ? `${label}: confirmed ${after}` : `${label}: from ${before} to ${after}`;
}
