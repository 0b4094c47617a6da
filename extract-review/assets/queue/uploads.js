// Sending files, one after another, with the progress of each. It outlasts the queue's screen.

import { address } from '../ui/address.js';
import { fill, h } from '../ui/dom.js';
import { sentence, visible } from '../ui/text.js';

/** @import {Server} from '../backend/server.js' */

export class Uploads extends EventTarget {
  element = h('ul', { class: 'uploads', 'aria-label': 'Uploads', 'aria-live': 'polite' });
  #last = Promise.resolve();
  #waiting = 0;

  /** @param {Server} server */
  constructor(server) {
    super();
    this.server = server;
    addEventListener('beforeunload', (event) => this.#waiting > 0 && event.preventDefault());
  }

  /** @param {string} type @param {File[]} files */
  send(type, files) {
    for (const done of this.element.querySelectorAll('.done')) done.remove();
    for (const file of files) this.#enqueue(type, file, this.element.appendChild(h('li')));
  }

  /** @param {string} type @param {File} file @param {HTMLElement} line */
  #enqueue(type, file, line) {
    const name = visible(file.name);
    const bar = h('progress', { value: 0, 'aria-label': `Sending ${name}` });
    fill(line, h('span', {}, name), bar);
    this.#waiting += 1;
    this.#last = this.#last.then(async () => {
      try {
        if (file.size === 0) throw new Error('The file is empty');
        const record = await this.server.upload(type, file, (share) => bar.setAttribute('value', String(share)));
        const link = h('a', { href: address({ view: '', type: '', q: '' }, record) }, name);
        fill(line, link, h('span', { class: 'good' }, record.status === 'queued' ? 'Uploaded' : 'It is here already'));
        line.className = 'done';
        this.dispatchEvent(new Event('sent'));
      } catch (error) {
        const retry = h('button', { type: 'button', click: () => this.#enqueue(type, file, line) }, 'Try again');
        fill(line, h('span', {}, name), h('span', { class: 'error' }, sentence(error)), retry);
      }
      this.#waiting -= 1;
    });
  }
}
