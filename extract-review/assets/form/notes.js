// What stands beside a value: its findings, how typed text was read, and the questions that a person must answer.

import { fillIfChanged, h } from '../ui/dom.js';
import { keyButton } from '../ui/keys.js';
import { count, dayInWords, visible } from '../ui/text.js';
import { plain } from '../value/part.js';
import { blank, valueInWords } from '../value/spec.js';

/** @import {Finding, Spec} from '../types.js' */
/** @import {Collision, Typed} from '../value/part.js' */
/** @import {Slot} from '../value/spec.js' */
/** @import {FormView} from './form.js' */

/** The findings that say only that nobody has vouched for a value. */
const CONFIRMABLE = [
  'not_in_source',
  'ambiguous',
  'doubted',
  'ocr_doubt',
  'model_disagrees',
  'parts_disagree',
  'unchecked',
];
const MOST_FINDINGS = 20;

/** Brings the notes of a part up to date. @param {FormView} form @param {Slot} slot @param {HTMLElement} element */
export function refreshNotes(form, slot, element) {
  const { part } = slot;
  const all = form.desk.judgement.remarksOn(part).map(({ finding }) => finding);
  // Until the text is read, the findings are those of another value.
  const findings = part.isUnread ? [] : all.slice(0, MOST_FINDINGS);
  const typed = part.typed?.readings && part.typed;
  fillIfChanged(element, [findings, all.length, typed, part.collision], () => [
    part.collision && collisionNote(form, slot, part.collision),
    typed && readingNote(form, slot, typed),
    ...findings.map((finding) => findingNote(form, slot, finding)),
    all.length > MOST_FINDINGS &&
      h('p', { class: 'muted' }, `And ${count(all.length - MOST_FINDINGS, 'more finding')}.`),
  ]);
}

/** @param {string} tone @param {string} words @param {import('../ui/dom.js').Child[]} buttons */
function note(tone, words, ...buttons) {
  return h(
    'div',
    { class: `note ${tone}` },
    h('p', {}, visible(words)),
    buttons.some(Boolean) && h('div', { class: 'buttons' }, buttons),
  );
}

/** @param {string} label @param {() => void} click */
function button(label, click) {
  return h('button', { type: 'button', click }, label);
}

/** @param {FormView} form @param {Slot} slot @param {Finding} finding */
function findingNote(form, { part, spec }, finding) {
  const { desk } = form;
  const { waiver, suggestion, place, code, rule, waivable } = finding;
  if (waiver) return note('waived', `${finding.words} Waived by ${waiver.actor}: ${waiver.reason}`);
  const words = `${finding.severity === 'warning' ? 'Warning: ' : ''}${finding.words}`;
  const show = place && button('Show', () => form.links.show(place));
  if (!desk.isEditable)
    return note(finding.severity, suggestion ? `${words} Suggested: ${valueInWords(suggestion, spec)}.` : words, show);

  const isMissedRow = code === 'row_missed' && place && spec.item;
  const insert = () => {
    const index = Math.min(Number(finding.path.split('/').at(-1)) || 0, part.children.length);
    form.focus(desk.edit(part, { op: 'insert', index, json: suggestion ?? blank(desk.form, spec.item ?? spec) }));
    if (place) form.links.show(place);
  };
  const take = () => form.focus(desk.edit(part, { op: 'set', json: suggestion ?? part.text }));
  const isConfirmable =
    part.kind === 'leaf' && !part.isNull && CONFIRMABLE.includes(code) && (!rule || code === 'doubted');
  const mayWaive = waivable === 'reviewer' || (waivable === 'approver' && desk.session.may.approve);
  return note(
    finding.severity,
    waivable === 'approver' && !mayWaive ? `${words} Only an approver can waive this.` : words,
    isMissedRow
      ? keyButton('Insert the row', 'accept', insert)
      : suggestion && keyButton(`Use ${valueInWords(suggestion, spec)}`, 'accept', take),
    show,
    isConfirmable && keyButton('It is right', 'confirm', () => form.focus(desk.edit(part, { op: 'confirm' }))),
    mayWaive && desk.record.value !== null && keyButton('Waive…', 'waive', () => form.waive(finding, part)),
  );
}

/** @param {Spec} spec @param {string} json */
function readingInWords(spec, json) {
  if (spec.kind === 'date') return dayInWords(plain(json));
  const [whole = '', fraction] = json.split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, '\u202f') + (fraction === undefined ? '' : `.${fraction}`);
}

/** @param {FormView} form @param {Slot} slot @param {Typed} typed */
function readingNote(form, { part, spec }, { text, readings = [] }) {
  const [only, other] = readings;
  if (only === undefined) {
    const expected =
      { date: 'a date, such as 13 April 2026', integer: 'a whole number' }[spec.kind] ??
      'a number, such as 182.90 or 182,90';
    return note('error', `“${text}” cannot be read as ${expected}.`);
  }
  if (other === undefined) {
    return (
      (spec.kind === 'date' || text.trim() !== only) &&
      h('p', { class: 'reading' }, `Read as ${readingInWords(spec, only)}`)
    );
  }
  const answer = (/** @type {string} */ json) => () =>
    form.focus(form.desk.edit(part, { op: 'type', typed: { text: plain(json), readings: [json] } }));
  const inWords = (/** @type {string} */ json) =>
    spec.kind === 'date'
      ? readingInWords(spec, json)
      : `${json}${json.includes('.') ? ', with decimals' : ', a whole number'}`;
  return note(
    'question',
    `“${text}” can be read in two ways. Which is meant?`,
    ...readings.map((json) => button(inWords(json), answer(json))),
  );
}

/** @param {FormView} form @param {Slot} slot @param {Collision} collision */
function collisionNote(form, { part, spec }, { mine, theirs, by, typed }) {
  const { desk } = form;
  const settle = (/** @type {string | null} */ json, /** @type {Typed | undefined} */ text) => () => {
    const { parent } = part;
    if (json === null) {
      desk.edit(part, { op: 'remove' });
      return form.focus(parent);
    }
    if (text) desk.edit(part, { op: 'type', typed: text });
    else if (json !== part.text) desk.edit(part, { op: 'set', json });
    form.focus(desk.edit(part, { op: 'collide', collision: undefined }));
  };
  const their = theirs === null ? 'removed this row' : `saved ${valueInWords(theirs, spec)}`;
  const your = mine === null ? 'removed this row' : `wrote ${typed?.text ?? valueInWords(mine, spec)}`;
  const buttons = [button('Keep theirs', settle(theirs, undefined)), button('Keep mine', settle(mine, typed))];
  return note('question', `${by} ${their}, while you ${your}.`, ...buttons);
}
