// The addresses of the app's two screens, which stand after the `#`.

/** @import {Filter, Key} from '../types.js' */

/** What stands for the type in the key of a file's own record. */
export const INBOX = '_inbox';

/** The queue under `filter`, or a record that was reached through it. @param {Filter} filter @param {Key} [key] */
export function address(filter, key) {
  const parts = Object.entries({ ...filter, document: key?.document ?? '', id: key?.id ?? '' });
  return `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

/** @returns {{filter: Filter, key: Key | undefined}} */
export function currentAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const part = (/** @type {string} */ name) => parts.get(name) ?? '';
  const key = part('id') ? { document: part('document'), id: part('id') } : undefined;
  return { filter: { view: part('view'), type: part('type'), q: part('q') }, key };
}

/** @param {Key} a @param {Key | undefined} b */
export function isSameKey(a, b) {
  return a.id === b?.id && a.document === b.document;
}
