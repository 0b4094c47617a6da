// Carries a draft over to a value that someone else has saved meanwhile. Where both changed one part, theirs stands, and
// the part holds both versions until the person chooses.

import { aligned } from './align.js';
import { Draft, isChanged } from './draft.js';

/** @import {Part} from './part.js' */

/** @param {Draft} mine @param {string} theirs @param {string} by Who saved it. */
export function merged(mine, theirs, by) {
  const merge = new Merge(new Draft(theirs), by);
  merge.part(mine.root, merge.draft.root);
  merge.draft.sealed = merge.draft.edits.length;
  return merge.draft;
}

class Merge {
  /** @param {Draft} draft @param {string} by */
  constructor(draft, by) {
    this.draft = draft;
    this.by = by;
  }

  /** @param {Part} mine @param {Part} theirs */
  part(mine, theirs) {
    if (!mine.isTouched) return;
    const { origin } = mine;
    const keys = (/** @type {Part} */ part) => String(part.children.filter((it) => !it.isAbsent).map((it) => it.key));
    const isAlike = origin && !mine.isRebuilt && origin.kind === theirs.kind;
    if (mine.collision) this.#collide(theirs, mine.collision.mine, theirs.text, mine.collision.typed);
    else if (isAlike && mine.kind === 'list') this.#list(mine, origin, theirs);
    else if (isAlike && mine.kind === 'object' && (!mine.parent || keys(origin) === keys(theirs)))
      this.#object(mine, origin, theirs);
    else this.#whole(mine, theirs);
  }

  /** @param {Part} mine @param {Part} origin @param {Part} theirs */
  #object(mine, origin, theirs) {
    for (const member of mine.children) if (member.isTouched) this.part(member, theirs.slot(member.key));
    for (const gone of theirs.children.filter(({ key }) => origin.member(key) && !mine.member(key)))
      this.draft.edit(gone, { op: 'remove' });
  }

  /** @param {Part} mine @param {Part} theirs */
  #whole(mine, theirs) {
    const isUnread = mine.typed !== undefined && mine.typed.readings?.length !== 1;
    if (theirs.text === (mine.origin?.text ?? 'null')) {
      if (isChanged(mine)) this.draft.edit(theirs, { op: 'set', json: mine.text, variant: mine.variant });
      if (mine.isConfirmed) this.draft.edit(theirs, { op: 'confirm' });
      this.#carryTyping(mine, theirs);
    } else if (isUnread || (isChanged(mine) && mine.text !== theirs.text)) {
      this.#collide(theirs, mine.text, theirs.text, isUnread ? mine.typed : undefined);
    }
  }

  /** @param {Part} mine @param {Part} origin @param {Part} theirs */
  #list(mine, origin, theirs) {
    const pairs = aligned(origin.children, theirs.children);
    const [staying, continued] = [new Set(mine.children.map((row) => row.origin)), new Set(pairs.values())];
    const added = theirs.children.filter((row) => !continued.has(row));
    for (const [row, other] of pairs) {
      if (staying.has(row)) continue;
      if (row.text === other.text) this.draft.edit(other, { op: 'remove' });
      else this.#collide(other, null, other.text);
    }
    /** @type {Part | undefined} */
    let previous;
    for (const row of mine.children) {
      const other = row.origin && pairs.get(row.origin);
      const next = () => (previous ? previous.index + 1 : 0);
      if (other) {
        if (row.isMoved) this.draft.edit(other, { op: 'move', index: next() - (other.index < next() ? 1 : 0) });
        this.part(row, other);
        previous = other;
      } else if (isChanged(row) || row.collision) {
        // A save whose answer was lost has added this very row already.
        const twin = added.findIndex((it) => it.text === row.text);
        previous = twin >= 0 ? added.splice(twin, 1)[0] : this.#insert(row, theirs, next());
      }
    }
  }

  /** @param {Part} row @param {Part} list @param {number} index */
  #insert(row, list, index) {
    const inserted = this.draft.edit(list, { op: 'insert', index, json: row.text });
    this.#carryTyping(row, inserted);
    if (row.origin || row.collision) this.#collide(inserted, row.text, null);
    return inserted;
  }

  /** Keeps the text as it was typed, in a part whose value has been carried over. @param {Part} mine @param {Part} copy */
  #carryTyping(mine, copy) {
    if (mine.typed) this.draft.edit(copy, { op: 'type', typed: mine.typed });
    for (const [index, child] of mine.children.entries()) {
      const other = child.isTouched && (mine.kind === 'list' ? copy.children[index] : copy.member(child.key));
      if (other) this.#carryTyping(child, other);
    }
  }

  /** @param {Part} part @param {string | null} mine @param {string | null} theirs @param {Part['typed']} [typed] */
  #collide(part, mine, theirs, typed) {
    this.draft.edit(part, { op: 'collide', collision: { mine, theirs, by: this.by, typed } });
  }
}
