// The screen of one record: its document, its form, and the acts.

import { FormView } from '../form/form.js';
import { badge, nameOf } from '../queue/standing.js';
import { address, INBOX } from '../ui/address.js';
import { ask, notify } from '../ui/dialog.js';
import { fill, fillIfChanged, h } from '../ui/dom.js';
import { keyButton, showKeys, symbolButton } from '../ui/keys.js';
import { count, listed, sentence } from '../ui/text.js';
import { Viewer } from '../viewer/viewer.js';
import { Acts, Stopped } from './acts.js';
import { Banners } from './banners.js';
import { historyList } from './history.js';
import { Sorting } from './sorting.js';
import { Twin } from './twin.js';

/** @import {Listing} from '../queue/listing.js' */
/** @import {Command} from '../ui/keys.js' */
/** @import {Desk} from './desk.js' */

const HEARTBEAT_MS = 4000;

export class RecordScreen {
  #standing = h('div', { class: 'standing' });
  #progress = h('div', { class: 'progress' });
  #saving = h('span', { class: 'saving muted' });
  #buttons = h('div', { class: 'buttons' });
  #fault = h('p', { class: 'fault', role: 'alert' });
  /** @type {string[]} */
  #viewers = [];
  #listening = new AbortController();
  #timer = 0;

  /** @param {Desk} desk @param {Listing} listing The queue that it was reached through. */
  constructor(desk, listing) {
    this.desk = desk;
    this.listing = listing;
    this.acts = desk.backend.server && new Acts(desk, desk.backend.server);
    this.viewer = new Viewer(desk, 'The document’s pages', () => this.form.focus(desk.chosen));
    const isFile = desk.record.document === INBOX;
    this.form = new FormView(desk, {
      above: h('div', {}, new Banners(desk).element, isFile && new Sorting(desk, listing.filter).element),
      show: (place) => this.viewer.show(place),
      waive: (finding) => this.acts?.waive(finding),
    });
    const header = h(
      'header',
      { class: 'bar' },
      h('a', { href: address(listing.filter), class: 'back' }, '‹ Queue'),
      h('h1', { title: nameOf(desk.record) }, nameOf(desk.record)),
      this.#standing,
      h('nav', { 'aria-label': 'Record' }, [
        keyButton('History', 'history', () => this.run('history'), 'quiet'),
        symbolButton('↑', 'previousRecord', () => this.run('previousRecord')),
        symbolButton('↓', 'nextRecord', () => this.run('nextRecord')),
        symbolButton('?', 'help', showKeys),
      ]),
    );
    const footer = h(
      'div',
      { class: 'actions' },
      this.#fault,
      h('div', { class: 'tally' }, this.#progress, this.#saving),
      this.#buttons,
    );
    const documents = h('div', { class: 'documents' }, this.viewer.element, new Twin(desk, listing.filter).element);
    const values = h('section', { class: 'values', 'aria-label': 'Values' }, this.form.element, footer);
    this.element = h('div', { class: 'screen record' }, header, h('main', {}, documents, values));
    for (const event of ['shape', 'state']) desk.addEventListener(event, () => this.#refresh());
  }

  /** Begins the work, once the screen is in the page. */
  async open() {
    const { desk } = this;
    const { signal } = this.#listening;
    document.title = `${nameOf(desk.record)} · Review`;
    await desk.resume();
    this.form.focusFirst();
    addEventListener(
      'storage',
      (event) => desk.shelf.isWrittenBy(event) && !desk.isBusy && this.#attempt(() => desk.resume()),
      { signal },
    );
    addEventListener('beforeunload', (event) => desk.isKept || event.preventDefault(), { signal });
    addEventListener('pagehide', () => desk.backend.server?.leave(desk.record), { signal });
    this.#beat();
  }

  close() {
    this.desk.isClosed = true;
    this.#listening.abort();
    clearTimeout(this.#timer);
    this.desk.backend.server?.leave(this.desk.record);
  }

  /** Says that the record is open here, and learns who else has it open and whether it has changed. */
  async #beat() {
    const { desk } = this;
    const { server } = desk.backend;
    if (!server || desk.isClosed) return;
    try {
      const before = desk.record;
      const { viewers, revision, status } = await server.attend(before);
      this.#viewers = viewers;
      const isIdle = () => desk.record === before && !desk.isBusy && !desk.isClosed;
      if (isIdle() && (revision !== before.revision || status !== before.status)) {
        const record = await server.record(before);
        if (isIdle()) await desk.catchUp(record);
      } else if (desk.trouble) {
        desk.trouble = '';
        await desk.judge();
      }
    } catch (error) {
      desk.trouble = sentence(error);
    }
    this.#refresh();
    if (!desk.isClosed) this.#timer = setTimeout(() => this.#beat(), HEARTBEAT_MS);
  }

  #refresh() {
    const { desk } = this;
    const { record, draft, isEditable, isBusy } = desk;
    const open = desk.judgement.open.map(({ finding }) => finding);
    const errors = open.filter(({ severity }) => severity === 'error').length;
    const standing =
      record.status !== 'extracted' ? record.standing : errors > 0 ? 'blocked' : open.length > 0 ? 'warned' : 'clean';
    const viewers = this.#viewers;
    fillIfChanged(this.#standing, [standing, viewers], () => [
      badge({ standing }),
      viewers.length > 0 &&
        h('span', { class: 'viewers' }, `${listed(viewers)} ${viewers.length > 1 ? 'have' : 'has'} this open`),
    ]);

    const questions = draft.unsettled.filter((part) => part.collision || part.typed?.readings).length;
    const tally = Object.entries({ error: errors, warning: open.length - errors, question: questions }).filter(
      ([, number]) => number > 0,
    );
    const words = tally.map(([noun, number]) => count(number, noun)).join(', ');
    fillIfChanged(this.#progress, [words, record.status], () => [
      words
        ? keyButton(words, 'nextFinding', () => this.run('nextFinding'), `quiet ${errors ? 'error' : 'warning'}`)
        : record.status === 'extracted' && h('span', { class: 'good' }, 'No open findings'),
    ]);

    const { hasWork } = draft;
    const kept = hasWork && desk.isKept ? ' What you type is kept in this browser.' : '';
    const saving = desk.trouble
      ? desk.trouble + kept
      : isBusy
        ? 'Saving…'
        : desk.isChecking
          ? 'Checking…'
          : hasWork
            ? 'Not saved yet'
            : '';
    fillIfChanged(this.#saving, saving, () => [saving]);
    this.element.toggleAttribute('data-waiting', isBusy || desk.isChecking);

    const isKnown = desk.isServed || record.document === INBOX;
    const mayReopen = isKnown && desk.session.may.approve && ['submitted', 'rejected'].includes(record.status);
    fillIfChanged(this.#buttons, [isEditable, mayReopen, desk.isRejectable], () => [
      isEditable && symbolButton('↶', 'undo', () => this.run('undo')),
      desk.isRejectable && keyButton('Reject', 'reject', () => this.run('reject')),
      isEditable && keyButton('Save', 'save', () => this.run('save')),
      isEditable && keyButton('Submit', 'submit', () => this.run('submit'), 'primary'),
      mayReopen &&
        h('button', { type: 'button', click: () => this.#attempt(async () => this.acts?.reopen()) }, 'Reopen'),
    ]);
  }

  /** @param {Command} command */
  run(command) {
    const { desk, viewer } = this;
    const acts = desk.isEditable && !desk.isBusy ? this.acts : undefined;
    /** @type {Partial<Record<Command, () => unknown>>} */
    const commands = {
      submit: () => acts?.submit().then(() => this.#goOn('Submitted')),
      save: () => acts?.save().then(() => notify('Saved.')),
      reject: () =>
        desk.isRejectable &&
        !desk.isBusy &&
        this.acts?.reject().then((isDone) => (isDone ? this.#goOn('Rejected') : undefined)),
      undo: () => desk.undo(),
      history: async () =>
        ask({ title: 'History', body: [historyList(desk.form, await desk.backend.history(desk.record))] }),
      queue: () => location.assign(address(this.listing.filter)),
      nextRecord: () => this.#step(1),
      previousRecord: () => this.#step(-1),
      document: () => (viewer.hasFocus ? this.form.focus(desk.chosen) : viewer.focus()),
      nextPlace: () => viewer.showNextPlace(),
      zoomIn: () => viewer.zoom(1),
      zoomOut: () => viewer.zoom(-1),
      rotate: () => viewer.rotate(),
    };
    return this.#attempt(commands[command] ?? (() => this.form.run(command)));
  }

  /** @param {() => unknown} act */
  async #attempt(act) {
    fill(this.#fault);
    try {
      await act();
    } catch (error) {
      fill(this.#fault, sentence(error));
      if (error instanceof Stopped) this.form.focusFirst();
    }
  }

  /** @param {1 | -1} direction */
  async #step(direction) {
    const next = await this.listing.beside(this.desk.record, direction);
    if (next) location.assign(address(this.listing.filter, next));
    else notify(`This is the ${direction > 0 ? 'last' : 'first'} record of the list.`);
  }

  /** @param {string} deed */
  async #goOn(deed) {
    notify(`${deed} ${nameOf(this.desk.record)}.`);
    const next = await this.listing.nextToDo(this.desk.record);
    if (!this.desk.isClosed) location.assign(address(this.listing.filter, next));
  }
}
