// What stands above the form: how the record stands, what others have done, and what could not be saved.

import { address, INBOX } from '../ui/address.js';
import { fillIfChanged, h } from '../ui/dom.js';
import { moment, visible } from '../ui/text.js';
import { changeInWords, changes } from '../value/changes.js';
import { changeList, historyList } from './history.js';

/** @import {Step} from '../types.js' */
/** @import {Desk} from './desk.js' */

export class Banners {
  element = h('div', { class: 'banners', 'aria-live': 'polite' });
  /** The step that closed the record, and the revision that was looked up. @type {{step?: Step, revision?: number}} */
  #closing = {};

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    for (const event of ['shape', 'state']) desk.addEventListener(event, () => this.#refresh());
  }

  #refresh() {
    const { record, news, stranded, isKept } = this.desk;
    if (['submitted', 'rejected', 'erased'].includes(record.status) && this.#closing.revision !== record.revision)
      this.#lookUpClosing();
    const state = [
      record.revision,
      record.status,
      record.reason,
      news?.steps.length,
      Boolean(stranded),
      isKept,
      this.#closing.step?.at,
    ];
    fillIfChanged(this.element, state, () => [
      !isKept && banner('error', 'This browser cannot keep your changes. Save before you leave the page.'),
      this.#standing(),
      this.#file(),
      this.#news(),
      this.#stranded(),
    ]);
  }

  async #lookUpClosing() {
    const { backend, record } = this.desk;
    this.#closing = { revision: record.revision };
    // Without the history, the banner names no one.
    const steps = await backend.history(record).catch(() => []);
    this.#closing.step = steps.findLast(({ action }) => ['submit', 'reject', 'erase'].includes(action));
    this.#refresh();
  }

  #standing() {
    const { record, isEditable } = this.desk;
    const { step } = this.#closing;
    const by = step
      ? ` by ${visible(step.actor)}${step.automatic ? ', automatically,' : ''} on ${moment(step.at)}`
      : '';
    const reason = visible(record.reason ?? '');
    switch (record.status) {
      case 'extracted':
        return undefined;
      case 'submitted':
        return banner('good', `Submitted${by}.`);
      case 'rejected':
        return banner('plain', `Rejected${by}.`, step?.reason && h('blockquote', {}, visible(step.reason)));
      case 'erased':
        return banner('plain', `Erased${by}. Only its history is left.`);
      case 'failed':
        return banner('warning', `${reason}${isEditable ? ' You can fill the values in by hand.' : ''}`);
      default: {
        const link = (/** @type {import('../types.js').Key} */ key, /** @type {number} */ index) =>
          h('li', {}, h('a', { href: address({ view: '', type: '', q: '' }, key) }, `Document ${index + 1}`));
        return banner('plain', reason, record.parts.length > 0 && h('ul', {}, record.parts.map(link)));
      }
    }
  }

  #file() {
    const { record, backend } = this.desk;
    if (!record.part_of || !backend.server || record.status === 'erased') return undefined;
    const href = address({ view: '', type: '', q: '' }, { document: INBOX, id: record.part_of });
    return h(
      'p',
      { class: 'muted' },
      'The wrong type, or the wrong pages? ',
      h('a', { href }, 'See how the file is sorted'),
    );
  }

  #news() {
    const { desk } = this;
    const { news } = desk;
    if (!news?.steps.some((step) => step.revision > news.since)) return undefined;
    const click = () => {
      desk.news = undefined;
      desk.tell('state');
    };
    const words = `This record changed while you had it open.${desk.draft.hasWork ? ' Your changes are merged with these:' : ''}`;
    return banner(
      'news',
      words,
      historyList(desk.form, news.steps, news.since),
      h('button', { type: 'button', click }, 'Dismiss'),
    );
  }

  #stranded() {
    const { form, stranded } = this.desk;
    if (!stranded) return undefined;
    const unread = stranded.unsettled.flatMap(({ typed }) => (typed ? `Typed: ${visible(typed.text)}` : []));
    const list = changeList([...changes(form, stranded.base, stranded.root.text).map(changeInWords), ...unread]);
    const discard = h('button', { type: 'button', click: () => this.desk.discard() }, 'Discard them');
    return banner(
      'warning',
      'These changes of yours were not saved. They come back if the record is reopened.',
      list,
      discard,
    );
  }
}

/** @param {string} tone @param {string} words @param {import('../ui/dom.js').Child[]} rest */
function banner(tone, words, ...rest) {
  return h('div', { class: `banner ${tone}` }, h('p', {}, words), rest);
}
