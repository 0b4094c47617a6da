// The queue: the records under a filter, why each waits, and a place to drop new files.

import { address, INBOX, isSameKey } from '../ui/address.js';
import { ask } from '../ui/dialog.js';
import { fill, fillIfChanged, h } from '../ui/dom.js';
import { showKeys, symbolButton } from '../ui/keys.js';
import { count, inWords, listed, moment, sentence, visible } from '../ui/text.js';
import { Shelf } from '../value/shelf.js';
import { badge, nameOf } from './standing.js';

/** @import {Filter, Session, Summary} from '../types.js' */
/** @import {Listing} from './listing.js' */
/** @import {Uploads} from './uploads.js' */

const VIEWS = {
  extracted: 'Open',
  flagged: 'With findings',
  failed: 'Not read',
  queued: 'Being read',
  other: 'Of no type',
  submitted: 'Submitted',
  rejected: 'Rejected',
  all: 'All',
};
const [REFRESH_MS, BUSY_REFRESH_MS, SEARCH_PAUSE_MS] = [5000, 1000, 200];

export class QueueScreen {
  #tabs = h('nav', { class: 'tabs', 'aria-label': 'Status' });
  #rows = h('ul', { class: 'rows', 'aria-label': 'Records' });
  #end = h('div', { class: 'end' });
  #fault = h('p', { class: 'fault', role: 'alert' });
  #search = h('input', { type: 'search', 'aria-label': 'Search', placeholder: 'Search names, values and text  ( / )' });
  #type = h('select', { 'aria-label': 'Type' });
  #listening = new AbortController();
  #timer = 0;

  /** @param {Session} session @param {Listing} listing @param {Uploads | undefined} uploads */
  constructor(session, listing, uploads) {
    this.session = session;
    this.listing = listing;
    this.uploads = uploads;
    const { server } = listing.backend;
    let pause = 0;
    this.#search.addEventListener('input', () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#search.isConnected && location.replace(this.#address({})), SEARCH_PAUSE_MS);
    });
    fill(this.#type, h('option', { value: '' }, 'All types'), this.#typeOptions());
    this.#type.addEventListener('change', () => location.assign(this.#address({})));

    const picker = h('input', { type: 'file', multiple: true, hidden: true });
    picker.addEventListener('change', () => this.#upload([...(picker.files ?? [])]));
    const click = () => Object.assign(picker, { value: '' }).click();
    const upload = uploads && h('button', { type: 'button', class: 'primary', click }, 'Upload…');
    const signOut =
      server && h('form', { method: 'post', action: server.signOut }, h('button', { class: 'quiet' }, 'Sign out'));
    const user = session.user && h('span', { class: 'muted' }, visible(session.user));
    const header = h(
      'header',
      { class: 'bar' },
      h('h1', {}, 'Review'),
      h('nav', { 'aria-label': 'User' }, user, signOut, symbolButton('?', 'help', showKeys)),
    );
    const filters = h(
      'div',
      { class: 'filters' },
      this.#search,
      session.forms.length > 1 && this.#type,
      upload,
      uploads && picker,
    );
    const main = h(
      'main',
      {},
      h('div', { class: 'column' }, filters, uploads?.element, this.#tabs, this.#fault, this.#rows, this.#end),
    );
    this.element = h('div', { class: 'screen queue' }, header, main);
  }

  #typeOptions() {
    return this.session.forms.map(({ name, label }) => h('option', { value: name }, label));
  }

  /** @param {Partial<Filter>} change */
  #address(change) {
    return address({ ...this.listing.filter, type: this.#type.value, q: this.#search.value, ...change });
  }

  async open() {
    const { signal } = this.#listening;
    document.title = 'Review';
    addEventListener('keydown', (event) => this.#key(event), { signal });
    this.uploads?.addEventListener('sent', () => this.#fetch(), { signal });
    for (const name of this.uploads ? ['dragover', 'dragleave', 'drop'] : []) {
      addEventListener(name, (event) => this.#drag(/** @type {DragEvent} */ (event)), { signal });
    }
    await this.show(this.listing);
    if (document.activeElement !== document.body) return;
    const at = this.listing.records.findIndex((record) => isSameKey(record, this.listing.last));
    this.#links[Math.max(0, at)]?.focus();
  }

  close() {
    this.#listening.abort();
    clearTimeout(this.#timer);
  }

  /** Shows another filter's records, and leaves the keyboard where it is. @param {Listing} listing */
  show(listing) {
    this.listing = listing;
    if (document.activeElement !== this.#search) this.#search.value = listing.filter.q;
    this.#type.value = listing.filter.type;
    return this.#fetch();
  }

  async #fetch(more = 0) {
    const { listing } = this;
    try {
      await listing.fetch(more);
      if (listing !== this.listing) return;
      fill(this.#fault);
      this.#draw();
    } catch (error) {
      fill(this.#fault, sentence(error));
    }
    clearTimeout(this.#timer);
    if (!listing.backend.server || this.#listening.signal.aborted) return;
    this.#timer = setTimeout(
      () => this.#fetch(),
      listing.counts.queued && !document.hidden ? BUSY_REFRESH_MS : REFRESH_MS,
    );
  }

  #draw() {
    const { records, counts, view, next, filter } = this.listing;
    const focused = document.activeElement?.getAttribute('data-key');
    const tab = (/** @type {[string, string]} */ [name, label]) => {
      const attributes = {
        href: this.#address({ view: name }),
        'data-key': name,
        'aria-current': name === view ? 'page' : undefined,
      };
      return h('a', attributes, label, name !== 'all' && h('span', {}, ` ${(counts[name] ?? 0).toLocaleString('en')}`));
    };
    fillIfChanged(this.#tabs, [counts, filter], () => Object.entries(VIEWS).map(tab));
    fillIfChanged(this.#rows, [records, filter], () => records.map((record) => this.#row(record)));
    const nothing =
      filter.q || filter.type
        ? 'No record matches.'
        : view === 'extracted'
          ? 'Nothing waits for review.'
          : 'There is no such record.';
    fillIfChanged(this.#end, [next, records.length, nothing], () => [
      records.length === 0 && h('p', {}, nothing),
      next !== null && h('button', { type: 'button', click: () => this.#fetch(1) }, 'Show more'),
      this.uploads && h('p', { class: 'muted' }, 'Drop files anywhere on this page to upload them.'),
    ]);
    const again = focused && [...this.element.querySelectorAll('a')].find((link) => link.dataset.key === focused);
    if (again) again.focus({ preventScroll: true });
  }

  /** @param {Summary} record */
  #row(record) {
    const { document: type, reason, open_findings: findings, values, viewers = [] } = record;
    const label =
      this.session.forms.find(({ name }) => name === type)?.label ?? (type === INBOX ? 'File' : inWords(type));
    const hasDraft = this.listing.backend.server && !new Shelf(this.session.user, record).isEmpty;
    const why =
      reason &&
      h(
        'p',
        { class: 'reason' },
        visible(reason),
        findings > 1 && h('span', { class: 'muted' }, ` And ${count(findings - 1, 'more finding')}.`),
      );
    const link = h(
      'a',
      { href: address(this.listing.filter, record), 'data-key': `${type} ${record.id}` },
      nameOf(record),
    );
    const what = h(
      'div',
      { class: 'what' },
      link,
      h('p', { class: 'muted' }, visible([label, ...values].join(' · '))),
      why,
    );
    const how = h(
      'div',
      { class: 'how' },
      badge(record),
      h('time', { class: 'muted', datetime: record.updated_at }, moment(record.updated_at)),
      [
        viewers.length > 0 && h('span', { class: 'viewers' }, `Open by ${listed(viewers)}`),
        hasDraft && h('span', { class: 'viewers' }, 'You have unsaved changes'),
      ],
    );
    return h('li', {}, what, how);
  }

  get #links() {
    return [...this.#rows.querySelectorAll('a')];
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey || target === this.#type || document.querySelector('dialog[open]')) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const links = this.#links;
    const next = step
      ? links[links.indexOf(/** @type {HTMLAnchorElement} */ (target)) + step]
      : key === '/' && target !== this.#search && this.#search;
    if (!next) return;
    event.preventDefault();
    next.focus();
  }

  /** @param {DragEvent} event */
  #drag(event) {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    this.element.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') this.#upload([...event.dataTransfer.files]);
  }

  /** @param {File[]} files */
  #upload(files) {
    if (files.length === 0) return;
    if (this.#type.value) return this.uploads?.send(this.#type.value, files);
    const type = h('select', {}, this.#typeOptions(), h('option', { value: INBOX }, 'Unknown, or several in one file'));
    const act = async () => this.uploads?.send(type.value, files);
    ask({
      title: `Upload ${count(files.length, 'file')}`,
      body: [h('label', {}, 'Type of document', type)],
      verb: 'Upload',
      act,
    });
  }
}
