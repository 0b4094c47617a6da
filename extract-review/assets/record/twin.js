// The other record with the same key, beside the one that is open.

import { badge, nameOf } from '../queue/standing.js';
import { address } from '../ui/address.js';
import { fill, h } from '../ui/dom.js';
import { count, sentence } from '../ui/text.js';
import { changes } from '../value/changes.js';
import { Viewer } from '../viewer/viewer.js';
import { Desk } from './desk.js';
import { changeList } from './history.js';

/** @import {Filter} from '../types.js' */

export class Twin {
  element = h('section', { class: 'twin', 'aria-label': 'The other document', hidden: true });
  /** @type {string | undefined} */
  #id;
  /** @type {Desk | undefined} */
  #other;

  /** @param {Desk} desk @param {Filter} filter */
  constructor(desk, filter) {
    this.desk = desk;
    this.filter = filter;
    desk.addEventListener('chosen', () => this.#follow());
    for (const event of ['shape', 'state']) desk.addEventListener(event, () => this.#refresh());
  }

  async #refresh() {
    const id = this.desk.judgement.open.find(({ finding }) => finding.duplicate_of)?.finding.duplicate_of;
    if (id === this.#id) return;
    [this.#id, this.#other, this.element.hidden] = [id, undefined, id === undefined];
    fill(this.element);
    if (id === undefined) return;
    const { backend, session, form, record } = this.desk;
    try {
      const twin = await backend.record({ document: record.document, id });
      if (id !== this.#id) return;
      if (twin.status === 'erased') {
        this.element.hidden = true;
        return;
      }
      this.#other = new Desk(backend, { ...session, may: {} }, twin);
      const differing = changes(form, this.desk.draft.root.text, twin.value ?? 'null');
      const lines = differing.map(
        ({ label, before, after }) => `${label}: ${after ?? 'none'} in the other, ${before ?? 'none'} in this one`,
      );
      const comparison = h('details', {}, h('summary', {}, count(lines.length, 'difference')), changeList(lines));
      const title = h('h2', {}, 'Duplicate of ', h('a', { href: address(this.filter, twin) }, nameOf(twin)));
      const heading = h(
        'div',
        { class: 'about' },
        title,
        badge(twin),
        lines.length > 0 ? comparison : h('p', {}, 'All values are the same.'),
      );
      fill(this.element, heading, new Viewer(this.#other, 'The other document’s pages').element);
      this.#follow();
    } catch (error) {
      fill(this.element, h('p', { class: 'about' }, `The other document cannot be shown. ${sentence(error)}`));
    }
  }

  #follow() {
    const pointer = this.desk.chosen?.pointer;
    if (pointer !== undefined) this.#other?.choose(this.#other.draft.root.nearest(pointer));
  }
}
