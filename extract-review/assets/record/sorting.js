// Which documents a file holds. A person can change a part's type, move a boundary, and split or join parts.

import { isRefusal } from '../backend/server.js';
import { address } from '../ui/address.js';
import { notify } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { inWords, pagesInWords, sentence } from '../ui/text.js';

/** @import {Filter} from '../types.js' */
/** @import {Desk} from './desk.js' */

/** A part ends where the next begins, so no page can be left out. @typedef {{type: string, first: number}} Row */

export class Sorting {
  element = h('form', { class: 'sorting', 'aria-label': 'Documents in this file' });
  #fault = h('p', { class: 'fault', role: 'alert' });
  /** @type {Row[]} */
  #rows = [];
  #count = 0;
  #revision = -1;

  /** @param {Desk} desk @param {Filter} filter */
  constructor(desk, filter) {
    this.desk = desk;
    this.filter = filter;
    desk.addEventListener('shape', () => this.#attempt(() => this.#follow()));
    this.element.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#attempt(() => this.#save());
    });
  }

  /** @param {() => Promise<void>} act */
  async #attempt(act) {
    fill(this.#fault);
    await act().catch((error) => fill(this.#fault, sentence(error)));
  }

  async #follow() {
    const { record, backend } = this.desk;
    if (record.revision === this.#revision) return;
    this.#revision = record.revision;
    if (!['sorted', 'failed'].includes(record.status)) return void fill(this.element);
    this.#count = record.sorting.at(-1)?.last_page ?? (await backend.printed(record)).pages.length;
    this.#rows = record.sorting.map(({ type, first_page }) => ({ type, first: first_page }));
    if (this.#rows.length === 0 && this.#count > 0) this.#rows = [{ type: 'other', first: 1 }];
    this.#draw();
  }

  /** @param {number} index */
  #last(index) {
    return (this.#rows[index + 1]?.first ?? this.#count + 1) - 1;
  }

  /** @param {string} [focus] The label of the control that gets the keyboard. */
  #draw(focus) {
    const { backend, session } = this.desk;
    if (this.#rows.length === 0) return;
    const mayChange = Boolean(backend.server && session.may.review);
    const rows = this.#rows.map((row, index) => this.#row(row, index, mayChange));
    const effect = 'A part whose type or pages change is read again, and its earlier record is set aside.';
    fill(
      this.element,
      h('ol', {}, rows),
      mayChange && [
        h('p', { class: 'muted' }, effect),
        this.#fault,
        h('button', { class: 'primary' }, 'Save the sorting'),
      ],
    );
    [...this.element.querySelectorAll('select')].find((control) => control.ariaLabel === focus)?.focus();
  }

  /** @param {Row} row @param {number} index @param {boolean} mayChange */
  #row(row, index, mayChange) {
    const { record, session } = this.desk;
    const [last, number] = [this.#last(index), index + 1];
    /** @param {string} label @param {[string, string][]} choices @param {string} value @param {(value: string) => void} set */
    const select = (label, choices, value, set) => {
      const options = choices.map(([name, words]) => h('option', { value: name, selected: name === value }, words));
      const control = h('select', { 'aria-label': label, disabled: !mayChange }, options);
      control.addEventListener('change', () => {
        set(control.value);
        this.#draw(label);
      });
      return control;
    };
    /** @param {string} words @param {number} at @param {number} removed @param {Row[]} added */
    const splice = (words, at, removed, ...added) => {
      const click = () => {
        this.#rows.splice(at, removed, ...added);
        this.#draw(`Type of part ${at + added.length}`);
      };
      return mayChange && h('button', { type: 'button', 'aria-label': `${words}, part ${number}`, click }, words);
    };
    const labels = new Map([[row.type, inWords(row.type)], ...session.forms.map(choiceOf), ['other', 'Of no type']]);
    const earliest = (this.#rows[index - 1]?.first ?? 0) + 1;
    const pages = Array.from({ length: last - earliest + 1 }, (_, at) => String(earliest + at));
    const saved = record.sorting.find(
      (it) => it.type === row.type && it.first_page === row.first && it.last_page === last,
    );
    const words = inWords(pagesInWords(row.first, last));
    return h(
      'li',
      {},
      h(
        'h2',
        {},
        saved ? h('a', { href: address(this.filter, { document: saved.type, id: saved.id }) }, words) : words,
      ),
      select(`Type of part ${number}`, [...labels], row.type, (type) => Object.assign(row, { type })),
      index > 0 &&
        select(
          `First page of part ${number}`,
          pages.map((page) => [page, `Begins on page ${page}`]),
          String(row.first),
          (page) => Object.assign(row, { first: Number(page) }),
        ),
      last > row.first && splice('Split', number, 0, { type: row.type, first: row.first + 1 }),
      index > 0 && splice('Join with the one above', index, 1),
    );
  }

  async #save() {
    const { desk } = this;
    const { server } = desk.backend;
    if (!server) return;
    const documents = this.#rows.map(({ type, first }, at) => ({ type, first_page: first, last_page: this.#last(at) }));
    try {
      await server.act(desk.record, this.#revision, 'sorting', JSON.stringify({ documents }));
    } catch (error) {
      if (!isRefusal(error, 412)) throw error;
      await desk.catchUp(await server.record(desk.record));
      throw new Error('Someone else has changed the sorting. Look at what they did, and then try again');
    }
    desk.carryOn(await server.record(desk.record), 0);
    notify('The sorting is saved.');
  }
}

/** @param {{name: string, label: string}} form @returns {[string, string]} */
function choiceOf({ name, label }) {
  return [name, label];
}
