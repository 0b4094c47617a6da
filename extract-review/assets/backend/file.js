// The offline file: the same views, from blocks of JSON in the page. A block is parsed only when it is needed.

import { isSameKey } from '../ui/address.js';

/** @import {Filter, Key, Printed, QueuePage, RecordView, Session, Step, Summary} from '../types.js' */

const RECORDS_A_PAGE = 100;

export class OfflineFile {
  /** @type {Summary[]} */
  #summaries = [...blocks('summary')].map(parsed);
  /** @type {string[] | undefined} */
  #texts;

  /** @returns {Promise<Session>} */
  async session() {
    return parsed(blocks('session')[0]);
  }

  /** @param {Filter} filter @param {string | null} after @returns {Promise<QueuePage>} */
  async queue({ view, type, q }, after) {
    const viewsOf = (/** @type {Summary} */ { status, open_findings }) =>
      open_findings > 0 ? [status, 'flagged', 'all'] : [status, 'all'];
    /** @type {Record<string, number>} */
    const counts = {};
    for (const name of this.#summaries.flatMap(viewsOf)) counts[name] = (counts[name] ?? 0) + 1;
    const words = q.toLowerCase().split(/\s+/).filter(Boolean);
    const found = this.#summaries.filter(
      (summary, index) =>
        viewsOf(summary).includes(view) &&
        (!type || summary.document === type) &&
        words.every((word) => this.#text(index).includes(word)),
    );
    const end = Number(after) + RECORDS_A_PAGE;
    return { records: found.slice(Number(after), end), next: end < found.length ? String(end) : null, counts };
  }

  /** @param {Key} key @returns {Promise<RecordView>} */
  async record(key) {
    return this.#block('record', key);
  }

  /** @param {Key} key @returns {Promise<Printed>} */
  async printed(key) {
    return this.#block('printed', key);
  }

  /** @param {Key} key @returns {Promise<Step[]>} */
  async history(key) {
    return this.#block('history', key);
  }

  /** @param {Key} key @param {number} page @returns {string} */
  image(key, page) {
    return this.#block('images', key)[page];
  }

  /** @param {string} kind @param {Key} key */
  #block(kind, key) {
    const index = this.#summaries.findIndex((summary) => isSameKey(summary, key));
    if (index < 0) throw new Error('This record is not in the file');
    return parsed(blocks(kind)[index]);
  }

  /** What a search looks through: the record's name, id, standing, values, findings' codes and text. @param {number} index */
  #text(index) {
    this.#texts ??= [...blocks('record')].map((block, at) => {
      /** @type {[RecordView, Printed]} */
      const [record, { pages }] = [parsed(block), parsed(blocks('printed')[at])];
      const text = pages.map((page) => page.text ?? page.words.map(([word]) => word).join(' '));
      const codes = record.findings.map((finding) => finding.code);
      return [record.name, record.id, record.standing, record.value, codes, text].join(' ').toLowerCase();
    });
    return this.#texts[index] ?? '';
  }
}

/** @param {string} kind */
function blocks(kind) {
  return document.getElementsByClassName(`data-${kind}`);
}

/** @param {Element | undefined} block */
function parsed(block) {
  return JSON.parse(block?.textContent ?? 'null');
}
