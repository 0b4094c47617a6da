// A list as a table. Its rows are drawn in blocks, and only near the part that is in sight.

import { fill, h } from '../ui/dom.js';
import { keyButton } from '../ui/keys.js';
import { blank, choicesOf, fitted, isScalar, membersOf, resolved } from '../value/spec.js';
import { leafControl } from './control.js';
import { layOut } from './fields.js';

/** @import {Spec} from '../types.js' */
/** @import {Part} from '../value/part.js' */
/** @import {Slot} from '../value/spec.js' */
/** @import {FormView} from './form.js' */

const ROWS_A_BLOCK = 20;
/** What a row is taken to need until it has been drawn. */
const ROW_PIXELS = 35;
/** With more scalars than this, a row is easier to read as a form. */
const MOST_COLUMNS = 8;

/** @typedef {{name?: string, label: string, spec: Spec}} Column */

/** @param {FormView} form @param {Slot} slot */
export function table(form, slot) {
  const { desk } = form;
  const { part: list, spec, label } = slot;
  const columns = columnsOf(form, slot);
  const blocks = Array.from({ length: Math.ceil(list.children.length / ROWS_A_BLOCK) }, (_, number) => {
    const rows = list.children.slice(number * ROWS_A_BLOCK, (number + 1) * ROWS_A_BLOCK);
    const body = h('tbody');
    const stand = (/** @type {number} */ pixels) => {
      const cell = h('td', { colspan: columns.length + 2, class: 'spacer' });
      cell.style.height = `${pixels}px`;
      fill(body, h('tr', { 'aria-hidden': 'true' }, cell));
    };
    stand(rows.length * ROW_PIXELS);
    const draw = () =>
      fill(
        body,
        rows.flatMap((row, index) => drawRow(form, slot, columns, row, number * ROWS_A_BLOCK + index + 1)),
      );
    form.blocks.add(body, { draw, clear: () => stand(body.offsetHeight) });
    for (const row of rows) form.blockOfRow.set(row, body);
    return body;
  });
  const [first] = blocks;
  if (first) form.blocks.draw(first);

  const heading = (/** @type {Column} */ { label: name, spec: { kind, description } }) =>
    h('th', { scope: 'col', class: kind, title: description }, name);
  const unseen = (/** @type {string} */ words, /** @type {string} */ style) =>
    h('th', { scope: 'col', class: style }, h('span', { class: 'unseen' }, words));
  const head = h(
    'thead',
    {},
    h('tr', {}, unseen('Row', 'ordinal'), columns.length > 0 ? columns.map(heading) : unseen('Values', 'text')),
  );
  const grid = h('table', { 'aria-label': label, 'data-columns': columns.length }, head, blocks);
  const add = () =>
    form.focus(
      desk.edit(list, {
        op: 'insert',
        index: list.children.length,
        json: blank(desk.form, spec.item ?? { kind: 'text' }),
      }),
    );
  const adder =
    desk.isEditable &&
    h(
      'button',
      { type: 'button', class: 'quiet add', 'aria-label': `Add a row to ${label}`, click: add },
      '+ Add a row',
    );
  return h('div', { class: 'list' }, first && grid, adder);
}

/** @param {FormView} form @param {Slot} slot @returns {Column[]} */
function columnsOf({ desk }, { part, spec, label }) {
  const [first] = part.children;
  const item = spec.item ? resolved(desk.form, spec.item) : first && fitted(desk.form, undefined, first);
  if (!item || isScalar(item)) return item ? [{ label, spec: item }] : [];
  if (item.kind !== 'object' || item.nullable) return [];
  const fields =
    item.fields ??
    (first
      ? membersOf(desk.form, item, first).map((it) => ({ name: it.part.key, label: it.label, value: it.spec }))
      : []);
  const columns = fields
    .map(({ name, label: own, value }) => ({ name, label: own, spec: resolved(desk.form, value) }))
    .filter((it) => isScalar(it.spec));
  return columns.length > MOST_COLUMNS ? [] : columns;
}

/** A row's cells, and below them what fits no cell. @param {FormView} form @param {Slot} list @param {Column[]} columns @param {Part} row @param {number} number */
function drawRow(form, list, columns, row, number) {
  const { desk } = form;
  const own = { part: row, spec: fitted(desk.form, list.spec.item, row), label: `Row ${number}` };
  const isObject = columns.length > 0 && own.spec.kind === 'object' && !row.isNull;
  const slots = isObject ? membersOf(desk.form, own.spec, row) : [own];
  const inCells = columns.map(({ name }) =>
    slots.find(({ part, spec }) => isScalar(spec) && (isObject ? part.key === name : name === undefined)),
  );
  const below = h('td', { colspan: Math.max(1, columns.length) });
  const notesOf = () => below.appendChild(h('div', { class: 'notes' }));

  const ordinal = h('th', { scope: 'row', class: 'ordinal', tabindex: -1 }, String(number));
  if (isObject) form.register(own, { input: ordinal, notes: notesOf() });
  const cells = inCells.map((slot, index) => {
    const label = columns[index]?.label;
    if (!slot) return h('td');
    const control = leafControl(desk, slot);
    control.input.setAttribute('aria-label', `${label}, row ${number}`);
    if (!choicesOf(slot.spec))
      control.input.addEventListener('keydown', (event) => stepDown(form, row, slot.part, event));
    const tags = h('span', { class: 'tags' });
    form.register(slot, { ...control, notes: notesOf(), tags });
    return h('td', { 'data-label': label, class: slot.spec.kind }, control.input, tags);
  });
  below.append(...slots.filter((slot) => !inCells.includes(slot)).map((slot) => layOut(form, slot)));
  if (cells.length === 0) return [h('tr', { class: 'row whole' }, withTools(form, row, ordinal), below)];
  return [h('tr', { class: 'row' }, withTools(form, row, ordinal), cells), h('tr', { class: 'below' }, h('td'), below)];
}

/** Lets a row's number open the buttons for that row. @param {FormView} form @param {Part} row @param {HTMLElement} ordinal */
function withTools(form, row, ordinal) {
  if (!form.desk.isEditable) return ordinal;
  const click = () => {
    const run = (/** @type {import('../ui/keys.js').Command} */ command) => () => form.changeRow(command, row);
    const menu = h('div', { class: 'menu', popover: 'auto' }, [
      keyButton('Insert above', 'insertAbove', run('insertAbove'), 'quiet'),
      keyButton('Insert below', 'insertBelow', run('insertBelow'), 'quiet'),
      keyButton('Move up', 'moveUp', run('moveUp'), 'quiet'),
      keyButton('Move down', 'moveDown', run('moveDown'), 'quiet'),
      keyButton('Remove', 'removeRow', run('removeRow'), 'quiet'),
    ]);
    menu.addEventListener('toggle', () => menu.matches(':popover-open') || menu.remove());
    ordinal.append(menu);
    menu.showPopover();
    const { right, top } = ordinal.getBoundingClientRect();
    Object.assign(menu.style, { left: `${right}px`, top: `${Math.min(top, innerHeight - menu.offsetHeight - 8)}px` });
  };
  const number = ordinal.textContent;
  return fill(
    ordinal,
    h(
      'button',
      {
        type: 'button',
        tabindex: -1,
        'aria-label': `Row ${number}: insert, move or remove`,
        title: 'Insert, move or remove',
        click,
      },
      number,
    ),
  );
}

/** The arrow keys go along a column, from the ends of a text that has several lines. @param {FormView} form @param {Part} row @param {Part} cell @param {KeyboardEvent} event */
function stepDown(form, row, cell, event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.altKey || event.shiftKey || event.ctrlKey || event.metaKey) return;
  const { target } = event;
  if (target instanceof HTMLTextAreaElement && target.offsetHeight > ROW_PIXELS + 10) {
    if (step < 0 ? target.selectionStart > 0 : target.selectionEnd < target.value.length) return;
  }
  const next = row.parent?.children[row.index + step];
  if (!next) return;
  event.preventDefault();
  form.focus(cell === row ? next : (next.member(cell.key) ?? next));
}
