// The acts on an open record. Each names the revision that the person has seen, and saves the draft first.

import { isRefusal } from '../backend/server.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { visible } from '../ui/text.js';

/** @import {Server} from '../backend/server.js' */
/** @import {Finding} from '../types.js' */
/** @import {Desk} from './desk.js' */

/** An act that did not happen, for a reason that now stands beside a value. */
export class Stopped extends Error {}

const CHANGED = 'Someone else has changed this record. Look at what they did, and then try again';

export class Acts {
  /** @param {Desk} desk @param {Server} server */
  constructor(desk, server) {
    this.desk = desk;
    this.server = server;
  }

  save() {
    return this.#alone(() => this.#save());
  }

  submit() {
    return this.#alone(async () => {
      await this.#save();
      await this.#act('submit');
    });
  }

  reopen() {
    return this.#alone(() => this.#act('reopen'));
  }

  /** @param {Finding} finding */
  waive({ path, code, rule, words }) {
    const saves = this.desk.draft.hasWork && h('p', { class: 'muted' }, 'Your changes are saved first.');
    return this.#withReason('Waive this finding', 'Waive', [h('p', {}, visible(words)), saves], async (reason) => {
      await this.#save();
      await this.#act('waivers', JSON.stringify({ path, code, rule: rule ?? '', reason }));
    });
  }

  /** What was typed need not be right for junk, so it is not saved. It stays in the browser, for a reopening. */
  reject() {
    const effect = h('p', {}, 'It leaves the queue and is not handed on. An approver can reopen it.');
    return this.#withReason('Reject this document', 'Reject', [effect], (reason) =>
      this.#act('reject', JSON.stringify({ reason })),
    );
  }

  /** @param {string} title @param {string} verb @param {import('../ui/dom.js').Child[]} body @param {(reason: string) => Promise<void>} act */
  #withReason(title, verb, body, act) {
    const reason = h('input', { required: true, pattern: '.*\\S.*', autocomplete: 'off' });
    return ask({
      title,
      verb,
      body: [...body, h('label', {}, 'Reason', reason)],
      act: () => this.#alone(() => act(reason.value)),
    });
  }

  /** @param {() => Promise<void>} act */
  async #alone(act) {
    const { desk } = this;
    if (desk.isBusy) throw new Error('The last act is still under way');
    desk.isBusy = true;
    desk.tell('state');
    try {
      await act();
    } finally {
      desk.isBusy = false;
      desk.tell('state');
    }
  }

  async #save() {
    const { desk } = this;
    await desk.readTyped();
    if (desk.draft.unsettled.length > 0) throw new Stopped('A value has an open question, so nothing was saved');
    if (desk.record.value === null) await this.#act('add', desk.draft.root.text);
    else if (desk.draft.hasWork) await this.#act('patch', desk.draft.patch);
  }

  /** @param {Parameters<Server['act']>[2]} name @param {string} [body] */
  async #act(name, body) {
    const { desk, server } = this;
    const saves = name === 'add' || name === 'patch';
    const saved = saves || !desk.draft.hasWork ? desk.draft.edits.length : 0;
    if (saves) desk.draft.sealed = saved;
    let revision;
    try {
      revision = await server.act(desk.record, desk.record.revision, name, body);
    } catch (error) {
      if (isRefusal(error, 409, 412)) await desk.catchUp(await server.record(desk.record));
      if (isRefusal(error, 412)) throw new Error(CHANGED);
      if (!isRefusal(error, 422)) throw error;
      if (saves) await desk.judge();
      else await this.#afterRefusal(saved);
      throw new Stopped(
        saves
          ? 'A value is missing or not allowed, so nothing was saved'
          : 'It is saved, but not submitted: correct the values, or waive the findings',
      );
    }
    const record = await server.record(desk.record);
    if (record.revision === revision) return desk.carryOn(record, saved);
    await desk.catchUp(record);
    throw new Error(CHANGED);
  }

  /** A refused submit stores today's findings. @param {number} saved */
  async #afterRefusal(saved) {
    const record = await this.server.record(this.desk.record);
    if (record.value === this.desk.record.value) this.desk.carryOn(record, saved);
    else await this.desk.catchUp(record);
  }
}
