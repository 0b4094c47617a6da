// A record's trail in plain words.

import { h } from '../ui/dom.js';
import { count, inWords, moment, pagesInWords, visible } from '../ui/text.js';
import { changeInWords, changes } from '../value/changes.js';
import { parse } from '../value/part.js';
import { slotOf } from '../value/spec.js';

/** @import {Form, Step} from '../types.js' */

const MOST_CHANGES = 30;

/** @type {Record<string, string>} */
const DEEDS = {
  enqueue: 'uploaded the file',
  unpack: 'took the files out of it',
  add: 'filled the values in by hand',
  amend: 'edited the values',
  patch: 'edited the values',
  submit: 'submitted it',
  submit_blocked: 'tried to submit it, and a finding stood in the way',
  reject: 'rejected it',
  reopen: 'reopened it',
  recheck: "checked it against today's rules",
  correct: "let the second reader's choice replace the model's",
  audit: 'drew it at random, for a person to check',
  erase: 'erased its data',
  split: 'gave each part of the file a record',
  erase_part: 'erased a part of the file, and so the original',
};

/** The steps after the revision `since`, oldest first. @param {Form} form @param {Step[]} steps */
export function historyList(form, steps, since = -1) {
  /** @type {string | null} */
  let value = null;
  const items = steps.map((step) => {
    const before = value;
    value = step.value ?? value;
    if (step.revision <= since) return undefined;
    const differs = before !== null && value !== null && (step.value !== null || step.named.length > 0);
    const changed = differs ? changes(form, before, value ?? before, step.named) : [];
    return h(
      'li',
      {},
      h('time', { datetime: step.at }, moment(step.at)),
      h('p', {}, visible(deed(form, step, value))),
      step.reason && h('blockquote', {}, visible(step.reason)),
      changed.length > 0 && changeList(changed.map(changeInWords)),
    );
  });
  return h('ol', { class: 'history' }, items);
}

/** @param {string[]} lines */
export function changeList(lines) {
  const more = lines.length - MOST_CHANGES;
  const shown = [...lines.slice(0, MOST_CHANGES), ...(more > 0 ? [`and ${count(more, 'more change')}`] : [])];
  return h(
    'ul',
    { class: 'changes' },
    shown.map((line) => h('li', {}, line)),
  );
}

/** @param {Form} form @param {Step} step @param {string | null} value */
function deed(form, { action, actor, automatic, model, path, code, reference, pages, failure }, value) {
  switch (action) {
    case 'extract':
      return `The model${model ? ` ${model}` : ''} read the document.`;
    case 'extract_failed':
      return model ? `The model ${model} gave no usable reply.` : 'The file could not be read.';
    case 'extract_part':
      return `The model ${model} ${failure ? 'gave no usable reply for' : 'read'} ${pagesInWords(...(pages ?? [1, 1]))}.`;
    case 'sort':
      return `${model ? `The model ${model}` : actor} said which documents the file holds.`;
    case 'acknowledge':
      return `The other system received it${reference ? `, and calls it ${reference}` : ''}.`;
    case 'waive': {
      const at = path && value ? ` at ${slotOf(form, parse(value).nearest(path)).label}` : '';
      return `${actor} waived ${code ? `the finding “${inWords(code)}”` : 'a finding'}${at}.`;
    }
    default:
      return `${actor} ${DEEDS[action] ?? `did the step “${inWords(action)}”`}${automatic ? ', automatically' : ''}.`;
  }
}
