// The editor of one leaf: a list of choices, or a field to type in.

import { h } from '../ui/dom.js';
import { unspelled, visible } from '../ui/text.js';
import { choicesOf, readingOf } from '../value/spec.js';

/** @import {Desk} from '../record/desk.js' */
/** @import {Slot} from '../value/spec.js' */

/** An element to focus, and how to bring it up to date. @typedef {{input: HTMLElement, refresh?: () => void}} Control */

/** @type {Record<string, string>} */
const PATTERNS = {
  instant: 'YYYY-MM-DDThh:mm:ss+hh:mm',
  date_time: 'YYYY-MM-DDThh:mm:ss',
  time: 'hh:mm:ss',
  year_month: 'YYYY-MM',
};

/** @param {Desk} desk @param {Slot} slot @returns {Control} */
export function leafControl(desk, slot) {
  const { part, spec } = slot;
  const choices = choicesOf(spec);
  if (!choices) return field(desk, slot);
  const choose = (/** @type {string} */ json) => desk.edit(part, { op: 'set', json });
  return select(desk, spec.nullable ? [['null', 'None'], ...choices] : choices, () => part.json, choose);
}

/**
 * A list of choices. A value that is none of them is shown too, as it stands.
 * @param {Desk} desk
 * @param {[value: string, label: string][]} choices
 * @param {() => string} current
 * @param {(value: string) => void} choose
 * @returns {Control}
 */
export function select(desk, choices, current, choose) {
  const labelOf = (/** @type {string} */ value) => choices.find(([own]) => own === value)?.[1];
  const other = () => (current() === 'null' ? 'Choose…' : visible(current()));
  if (!desk.isEditable)
    return {
      input: h('input', { readonly: true, value: labelOf(current()) ?? (current() === 'null' ? '' : other()) }),
    };
  const stray = h('option', { disabled: true, hidden: true });
  const input = h(
    'select',
    {},
    stray,
    choices.map(([value, label]) => h('option', { value }, label)),
  );
  input.addEventListener('change', () => choose(input.value));
  const refresh = () => {
    if (labelOf(current()) === undefined) Object.assign(stray, { value: current(), textContent: other() });
    input.value = current();
  };
  return { input, refresh };
}

/** @param {Desk} desk @param {Slot} slot @returns {Control} */
function field(desk, { part, spec }) {
  const isAmount = spec.kind === 'number' || spec.kind === 'integer';
  const attributes = {
    class: isAmount ? 'amount' : undefined,
    readonly: !desk.isEditable,
    placeholder: desk.isEditable ? PATTERNS[spec.kind] : undefined,
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
  };
  const input = spec.kind === 'text' ? h('textarea', { ...attributes, rows: 1, dir: 'auto' }) : h('input', attributes);
  let isTyping = false;
  input.addEventListener('input', () => {
    isTyping = true;
    desk.type(part, spec, readingOf(spec) ? input.value : unspelled(input.value));
    isTyping = false;
  });
  let shown = '';
  const refresh = () => {
    // While the cursor is in the field, it keeps what was typed. Afterwards it shows what that was read as.
    const showsTyped = part.typed && (document.activeElement === input || part.typed.readings?.length !== 1);
    const text = visible(showsTyped ? (part.typed?.text ?? '') : part.plain);
    const isBeingCleared = document.activeElement === input && text === '' && input.value.trim() === '';
    if (!isTyping && !isBeingCleared && input.value !== text) input.value = text;
    if (input instanceof HTMLTextAreaElement && shown !== input.value) fitHeight(input);
    shown = input.value;
  };
  input.addEventListener('blur', refresh);
  return { input, refresh };
}

/** @param {HTMLTextAreaElement} area */
function fitHeight(area) {
  if (CSS.supports('field-sizing', 'content')) return;
  requestAnimationFrame(() => {
    area.style.height = 'auto';
    area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  });
}
