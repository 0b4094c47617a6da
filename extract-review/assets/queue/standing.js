// What a record is called, and the word for how it stands.

import { h } from '../ui/dom.js';
import { inWords, visible } from '../ui/text.js';

/** @import {Summary} from '../types.js' */

/** @type {Record<string, string>} */
const WORDS = {
  blocked: 'Needs work',
  warned: 'Has a warning',
  clean: 'Ready',
  queued: 'Being read',
  failed: 'Not read',
};

/** @param {{standing: string}} record */
export function badge({ standing }) {
  return h('span', { class: `badge ${standing}` }, WORDS[standing] ?? inWords(standing));
}

/** A file's name with its folders, or else the id, of which a hash needs only its start. @param {Summary} record */
export function nameOf({ name, id }) {
  return visible(name ?? id.replace(/^([0-9a-f]{12})[0-9a-f]{52}/, '$1'));
}
