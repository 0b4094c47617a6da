// Keeps a user's unsaved edits of one record in the browser, so that they outlast the page.

import { Draft } from './draft.js';

/** @import {Key} from '../types.js' */

export class Shelf {
  #name;
  /** The saved value that is on the shelf. It can be long, so it is written once and not with each key press. */
  #base = '';

  /** @param {string | undefined} user @param {Key} key */
  constructor(user, key) {
    this.#name = `extract-draft ${JSON.stringify([location.pathname, user, key.document, key.id])}`;
  }

  get isEmpty() {
    return this.#get('edits') === null;
  }

  /** Whether another tab has written to this shelf. @param {StorageEvent} event */
  isWrittenBy(event) {
    return event.key === `${this.#name} edits`;
  }

  /** The draft, and the revision that it began from. */
  take() {
    const [base, log] = [this.#get('base'), this.#get('edits')];
    this.#base = base ?? '';
    if (base === null || log === null) return undefined;
    const { revision, sealed, edits } = JSON.parse(log);
    return { revision: Number(revision), draft: Object.assign(new Draft(base, edits), { sealed: Number(sealed) }) };
  }

  /** Tells whether the browser has kept it. @param {Draft} draft @param {number} revision */
  put(draft, revision) {
    if (!draft.hasWork) return this.clear();
    try {
      if (this.#base !== draft.base) {
        // Edits must never be found beside a value that they were not made on.
        this.clear();
        localStorage.setItem(`${this.#name} base`, draft.base);
        this.#base = draft.base;
      }
      localStorage.setItem(
        `${this.#name} edits`,
        JSON.stringify({ revision, sealed: draft.sealed, edits: draft.edits }),
      );
      return true;
    } catch {
      return false;
    }
  }

  clear() {
    for (const part of ['edits', 'base'])
      if (this.#get(part) !== null) localStorage.removeItem(`${this.#name} ${part}`);
    this.#base = '';
    return true;
  }

  /** A browser may forbid storage altogether. @param {string} part */
  #get(part) {
    try {
      return localStorage.getItem(`${this.#name} ${part}`);
    } catch {
      return null;
    }
  }
}
