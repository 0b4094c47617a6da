// What a record is called, and the word for how it stands.

import { h } from '../ui/dom.js';
import { inWords, pagesInWords, visible } from '../ui/text.js';

/** @import {Summary} from '../types.js' */

/** @type {Record<string, string>} */
const WORDS = {
  blocked: 'Needs work',
  warned: 'Has a warning',
  clean: 'Ready',
  queued: 'Being read',
  failed: 'Not read',
  other: 'Of no type',
};

/** @param {{standing: string}} record */
export function badge({ standing }) {
  return h('span', { class: `badge ${standing}` }, WORDS[standing] ?? inWords(standing));
}

/** A file's name with its folders and a part's pages, or else the id, of which a hash needs only its start. @param {Summary} record */
export function nameOf({ name, id }) {
  const [, first, last] = id.match(/#(\d+)-(\d+)$/) ?? [];
  const pages = first && last ? `, ${pagesInWords(Number(first), Number(last))}` : '';
  return visible(name === null ? id.replace(/^([0-9a-f]{12})[0-9a-f]{52}/, '$1') : name + pages);
}
