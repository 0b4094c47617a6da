// The service, as the app calls it. The acts go through the public API, and the views through the routes under /app/.

import { INBOX } from '../ui/address.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';

/** @import {Filter, Key, Printed, QueuePage, RecordView, Session, Step, Verdict} from '../types.js' */

/** A request that was refused. The status is 0 if no answer came. */
export class Refusal extends Error {
  /** @param {number} status @param {string} body */
  constructor(status, body) {
    super(status === 0 ? 'The service cannot be reached. Try again in a moment' : detailOf(status, body));
    this.status = status;
  }
}

/** @param {number} status @param {string} body */
function detailOf(status, body) {
  try {
    return String(JSON.parse(body).detail);
  } catch {
    // A proxy refuses a large file in words of its own.
    return status === 413 ? 'The file is too large' : `The service answered with the status ${status}`;
  }
}

/** @param {unknown} error @param {number[]} statuses */
export function isRefusal(error, ...statuses) {
  return error instanceof Refusal && statuses.includes(error.status);
}

const PATIENCE_MS = 120_000;

export class Server {
  server = this;
  #base;
  #user = '';
  /** @type {Promise<boolean> | undefined} */
  #signingIn;

  /** @param {string} base The path under which the service's routes stand, with no slash at its end. */
  constructor(base) {
    this.#base = base;
  }

  /** @returns {Promise<Session>} */
  async session() {
    const session = await this.#json('/app/session');
    this.#user = session.user;
    return session;
  }

  /** @param {Filter} filter @param {string | null} after @returns {Promise<QueuePage>} */
  queue(filter, after) {
    return this.#json(`/app/queue?${new URLSearchParams({ ...filter, after: after ?? '' })}`);
  }

  /** @param {Key} key @returns {Promise<RecordView>} */
  record(key) {
    return this.#json(inApp(key));
  }

  /** @param {Key} key @returns {Promise<Printed>} */
  printed(key) {
    return this.#json(`${inApp(key)}/printed`);
  }

  /** @param {Key} key @returns {Promise<Step[]>} */
  history(key) {
    return this.#json(`${inApp(key)}/history`);
  }

  /** @param {Key} key @param {number} page */
  image(key, page) {
    return `${this.#base}${inApp(key)}/pages/${page}`;
  }

  /** @param {Key} key */
  file(key) {
    return `${this.#base}${inApi(key)}/file`;
  }

  get signOut() {
    return `${this.#base}/app/sign-out`;
  }

  /** What the gates would make of the record after `patch`. @param {Key} key @param {number} revision @param {string} patch @returns {Promise<Verdict>} */
  preview(key, revision, patch) {
    return this.#json(`${inApp(key)}/preview`, {
      method: 'POST',
      headers: { 'If-Match': `"${revision}"` },
      body: patch,
    });
  }

  /** The values that typed text can mean. @param {string} kind @param {string} text @returns {Promise<string[]>} */
  read(kind, text) {
    return this.#json('/app/readings', { method: 'POST', body: JSON.stringify({ kind, text }) });
  }

  /** Says that the user has the record open. @param {Key} key @returns {Promise<{viewers: string[], revision: number, status: string}>} */
  attend(key) {
    return this.#json(`${inApp(key)}/viewers`, { method: 'POST' });
  }

  /** @param {Key} key */
  leave(key) {
    // If this does not arrive, the service forgets the visit by itself.
    fetch(`${this.#base}${inApp(key)}/viewers`, { method: 'DELETE', keepalive: true }).catch(() => undefined);
  }

  /**
   * Acts on the record as it was at `revision`, and gives its revision afterwards.
   * @param {Key} key
   * @param {number} revision
   * @param {'patch' | 'add' | 'sorting' | 'waivers' | 'submit' | 'reject' | 'reopen'} act
   * @param {string} [body]
   */
  async act(key, revision, act, body) {
    /** @type {Record<string, string>} */
    const paths = { patch: inApi(key), add: `${inApp(key)}/value`, sorting: `${inApp(key)}/sorting` };
    const path = paths[act] ?? `${inApi(key)}/${act}`;
    const headers = { 'If-Match': `"${revision}"`, 'Content-Type': 'application/json' };
    return Number((await this.#json(path, { method: act === 'patch' ? 'PATCH' : 'POST', headers, body })).revision);
  }

  /**
   * @param {string} type
   * @param {File} file
   * @param {(share: number) => void} progress
   * @returns {Promise<Key & {status: string}>}
   */
  async upload(type, file, progress) {
    // Unlike `fetch`, this tells how much has been sent.
    const request = new XMLHttpRequest();
    const route = type === INBOX ? 'inbox' : `types/${encodeURIComponent(type)}/records`;
    request.open('POST', `${this.#base}/v1/${route}?${new URLSearchParams({ name: file.name })}`);
    request.upload.addEventListener('progress', (event) => progress(event.loaded / (event.total || 1)));
    await new Promise((resolve) => {
      request.addEventListener('loadend', resolve);
      request.send(file);
    });
    if (request.status === 401 && (await this.#signIn())) return this.upload(type, file, progress);
    if (request.status !== 202) throw new Refusal(request.status, request.responseText);
    return JSON.parse(request.responseText);
  }

  /** @param {string} path @param {RequestInit} [request] @returns {Promise<ReturnType<typeof JSON.parse>>} */
  async #json(path, request) {
    const { status, body } = await this.#send(path, request);
    if (status === 401 && (await this.#signIn())) return this.#json(path, request);
    if (status !== 200) throw new Refusal(status, body);
    return JSON.parse(body);
  }

  /** @param {string} path @param {RequestInit} [request] */
  async #send(path, request) {
    try {
      const response = await fetch(this.#base + path, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
      return { status: response.status, body: await response.text() };
    } catch {
      return { status: 0, body: '' };
    }
  }

  /** Asks for the secret over the page, so that the page stays as it is. All requests wait for the one dialog. */
  #signIn() {
    const secret = h('input', { type: 'password', autocomplete: 'current-password', required: true });
    const act = async () => {
      await this.#send('/app/sign-in', {
        method: 'POST',
        body: new URLSearchParams({ secret: secret.value }),
        redirect: 'manual',
      });
      const { status, body } = await this.#send('/app/session');
      if (status === 401) throw new Error("That is no user's secret");
      if (status !== 200) throw new Refusal(status, body);
      if (JSON.parse(body).user === this.#user) return;
      // What one user has typed must not be saved under the name of another, so nothing goes on until the page is new.
      location.reload();
      await new Promise(() => undefined);
    };
    const body = [
      h('p', {}, 'Your sign-in has ended. What you have typed is kept.'),
      h('label', {}, 'Your secret', secret),
    ];
    this.#signingIn ??= ask({ title: 'Sign in again', body, verb: 'Sign in', act }).finally(() => {
      this.#signingIn = undefined;
    });
    return this.#signingIn;
  }
}

/** @param {Key} key */
function inApp(key) {
  return `/app/records/${encodeURIComponent(key.document)}/${encodeURIComponent(key.id)}`;
}

/** @param {Key} key */
function inApi(key) {
  return `/v1/types/${encodeURIComponent(key.document)}/records/${encodeURIComponent(key.id)}`;
}
