// The records under one filter, as far as they have been fetched. It outlasts the queue's screen, and so knows which record
// comes after the one that is open.

import { isSameKey } from '../ui/address.js';

/** @import {Backend, Filter, Key, Summary} from '../types.js' */

const URGENCY = ['blocked', 'warned', 'failed', 'clean', 'queued'];
const NAMES = new Intl.Collator(undefined, { numeric: true });

export class Listing {
  /** @type {Summary[]} */
  records = [];
  /** @type {Record<string, number>} */
  counts = {};
  /** The record that was open last. @type {Key | undefined} */
  last;
  /** @type {string | null} */
  next = null;
  #pages = 0;

  /** @param {Backend} backend @param {Filter} filter */
  constructor(backend, filter) {
    this.backend = backend;
    this.filter = filter;
    this.view = filter.view || (backend.server ? 'extracted' : 'all');
  }

  /** Fetches anew as many pages as it has, or `more` than that. */
  async fetch(more = 0) {
    const urgency = (/** @type {Summary} */ { standing }) =>
      (URGENCY.indexOf(standing) + URGENCY.length + 1) % (URGENCY.length + 1);
    const wanted = Math.max(1, this.#pages + more);
    const records = [];
    /** @type {string | null} */
    let next = null;
    let pages = 0;
    do {
      const page = await this.backend.queue({ ...this.filter, view: this.view }, next);
      records.push(
        ...page.records.sort((a, b) => urgency(a) - urgency(b) || NAMES.compare(a.name ?? a.id, b.name ?? b.id)),
      );
      [next, this.counts] = [page.next, page.counts];
      pages += 1;
    } while (next !== null && pages < wanted);
    [this.records, this.next, this.#pages] = [records, next, pages];
  }

  /** The record after or before `key`. @param {Key} key @param {1 | -1} direction */
  async beside(key, direction) {
    if (this.#pages === 0) await this.fetch();
    if (direction > 0 && this.next !== null && isSameKey(key, this.records.at(-1))) await this.fetch(1);
    return this.records[this.records.findIndex((record) => isSameKey(record, key)) + direction];
  }

  /** What to open once `done` is finished: the next that still waits, and at best one that nobody else has open. @param {Key} done */
  async nextToDo(done) {
    const later = this.records.slice(this.records.findIndex((record) => isSameKey(record, done)) + 1);
    await this.fetch();
    const waiting = this.records.filter(
      (record) => ['extracted', 'failed'].includes(record.status) && !isSameKey(record, done),
    );
    const inTurn = [...later.flatMap((key) => waiting.find((record) => isSameKey(record, key)) ?? []), ...waiting];
    return inTurn.find((record) => !record.viewers?.length) ?? inTurn[0];
  }
}
