// The app's start: it chooses where records come from, and shows the screen that the address names.

import { OfflineFile } from './backend/file.js';
import { Server } from './backend/server.js';
import { Listing } from './queue/listing.js';
import { QueueScreen } from './queue/queue_screen.js';
import { Uploads } from './queue/uploads.js';
import { Desk } from './record/desk.js';
import { RecordScreen } from './record/record_screen.js';
import { address, currentAddress } from './ui/address.js';
import { fill, h } from './ui/dom.js';
import { commandOf, showKeys } from './ui/keys.js';
import { sentence, visible } from './ui/text.js';

/** @import {Backend, Session} from './types.js' */

class App {
  /** @type {QueueScreen | RecordScreen | undefined} */
  #screen;
  #visits = 0;

  /** @param {Backend} backend @param {Session} session */
  constructor(backend, session) {
    this.backend = backend;
    this.session = session;
    this.listing = new Listing(backend, currentAddress().filter);
    this.uploads = backend.server && session.may.upload ? new Uploads(backend.server) : undefined;
    addEventListener('hashchange', () => this.follow());
    addEventListener('keydown', (event) => this.#key(event));
  }

  async follow() {
    const { filter, key } = currentAddress();
    this.#visits += 1;
    const visit = this.#visits;
    if (address(filter) !== address(this.listing.filter)) this.listing = new Listing(this.backend, filter);
    if (!key && this.#screen instanceof QueueScreen) return this.#screen.show(this.listing);
    try {
      const record = key && (await this.backend.record(key));
      if (visit !== this.#visits) return;
      this.listing.last = key ?? this.listing.last;
      this.#screen?.close();
      this.#screen = record
        ? new RecordScreen(new Desk(this.backend, this.session, record), this.listing)
        : new QueueScreen(this.session, this.listing, this.uploads);
      fill(stage, this.#screen.element);
      await this.#screen.open();
    } catch (error) {
      if (visit !== this.#visits) return;
      this.#screen?.close();
      this.#screen = undefined;
      showFailure(error, h('a', { href: address(filter) }, 'Go to the queue'));
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const command = commandOf(event);
    if (!command || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    if (command === 'help') showKeys();
    // A key that is held down must not submit one record after another.
    else if (this.#screen instanceof RecordScreen && !(event.repeat && command === 'submit')) this.#screen.run(command);
  }
}

/** @param {unknown} error @param {HTMLElement} [way] */
function showFailure(error, way) {
  const retry = h('button', { type: 'button', click: () => location.reload() }, 'Try again');
  fill(
    stage,
    h(
      'main',
      { class: 'failure' },
      h('h1', {}, 'This cannot be shown'),
      h('p', {}, sentence(error)),
      h('div', { class: 'buttons' }, retry, way),
    ),
  );
}

const stage = document.body.appendChild(h('div', { class: 'stage' }));
try {
  const { base } = document.body.dataset;
  const backend = base === undefined ? new OfflineFile() : new Server(base);
  const session = await backend.session();
  if (session.command) {
    const command = h('code', {}, visible(session.command));
    stage.before(
      h(
        'aside',
        { class: 'offline', 'aria-label': 'About this file' },
        'This file is a copy to read. To edit these records, run ',
        command,
      ),
    );
  }
  await new App(backend, session).follow();
} catch (error) {
  showFailure(error);
}
