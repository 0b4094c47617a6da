// The form of a record: it draws the draft, keeps what is drawn up to date, and moves the keyboard's focus through it.

import { Blocks } from '../ui/blocks.js';
import { notify } from '../ui/dialog.js';
import { fill, fillIfChanged, h, newId } from '../ui/dom.js';
import { visible } from '../ui/text.js';
import { isChanged } from '../value/draft.js';
import { blank, slotOf, valueInWords } from '../value/spec.js';
import { layOut, members } from './fields.js';
import { refreshNotes } from './notes.js';

/** @import {Desk} from '../record/desk.js' */
/** @import {Finding, Place} from '../types.js' */
/** @import {Command} from '../ui/keys.js' */
/** @import {Part} from '../value/part.js' */
/** @import {Slot} from '../value/spec.js' */
/** @import {Control} from './control.js' */

/** What is on the screen for one part. @typedef {Control & {notes: HTMLElement, tags?: HTMLElement}} Drawn */
/** @typedef {{above: HTMLElement, show: (place: Place) => void, waive: (finding: Finding) => Promise<boolean> | undefined}} Links */

const INPUTS = 'input, textarea, select';

export class FormView {
  #fields = h('div', { class: 'fields' });
  /** @type {Map<Part, Drawn & {slot: Slot}>} */
  #drawn = new Map();
  /** @type {Map<Part, Element>} */
  blockOfRow = new Map();

  /** @param {Desk} desk @param {Links} links */
  constructor(desk, links) {
    this.desk = desk;
    this.links = links;
    const keydown = (/** @type {KeyboardEvent} */ event) => this.#enter(event);
    this.element = h('div', { class: 'form', keydown }, links.above, this.#fields);
    this.blocks = new Blocks(this.element);
    desk.addEventListener('shape', () => this.#draw());
    for (const event of ['state', 'chosen']) desk.addEventListener(event, () => this.#refresh());
  }

  /** @param {Slot} slot @param {Drawn} drawn */
  register(slot, drawn) {
    const { input, notes } = drawn;
    notes.id = newId();
    input.setAttribute('aria-describedby', `${notes.id} ${input.getAttribute('aria-describedby') ?? ''}`.trim());
    input.addEventListener('focus', () => this.desk.choose(slot.part));
    this.#drawn.set(slot.part, { ...drawn, slot });
    this.#refreshOne({ ...drawn, slot });
  }

  /** Draws the form anew, and leaves the focus, the cursor and the chosen field where they were on the screen. */
  #draw() {
    const { desk } = this;
    const { activeElement: active } = document;
    const [hadFocus, scrollTop, top] = [
      this.#fields.contains(active),
      this.element.scrollTop,
      active?.getBoundingClientRect().top ?? 0,
    ];
    const cursor = isTextField(active) ? [active.selectionStart, active.selectionEnd] : undefined;
    const wasChooser = active instanceof HTMLSelectElement;
    this.blocks.reset();
    this.#drawn.clear();
    this.blockOfRow.clear();

    const { root } = desk.draft;
    const slot = slotOf(desk.form, root);
    const notes = h('div', { class: 'notes', tabindex: -1 });
    if (root.kind === 'object' && desk.form.value.kind === 'object') {
      this.register(slot, { input: notes, notes });
      fill(this.#fields, notes, members(this, slot));
    } else {
      fill(this.#fields, !root.isNull && layOut(this, { ...slot, spec: desk.form.value }));
    }
    this.element.scrollTop = scrollTop;

    const own = hadFocus && desk.chosen ? this.#reach(desk.chosen)?.input : undefined;
    const input =
      (wasChooser && !(own instanceof HTMLSelectElement) && own?.closest('.variant')?.querySelector('select')) || own;
    if (!input) return;
    input.focus({ preventScroll: true });
    this.#refresh();
    if (cursor && isTextField(input)) input.setSelectionRange(cursor[0] ?? 0, cursor[1] ?? 0);
    this.element.scrollTop += input.getBoundingClientRect().top - top;
  }

  #refresh() {
    for (const [part, drawn] of this.#drawn) {
      if (drawn.input.isConnected) this.#refreshOne(drawn);
      else this.#drawn.delete(part);
    }
  }

  /** @param {Drawn & {slot: Slot}} drawn */
  #refreshOne({ slot, input, notes, tags, refresh }) {
    const { desk } = this;
    const { part, spec } = slot;
    refresh?.();
    refreshNotes(this, slot, notes);
    if (!tags) return;
    const open = desk.judgement.remarksOn(part).filter(({ finding }) => !finding.waiver && !part.isUnread);
    const isWrong = open.some(({ finding }) => finding.severity === 'error') || part.typed?.readings?.length === 0;
    const hasChanged = part.kind === 'leaf' && isChanged(part);
    input.ariaInvalid = isWrong ? 'true' : null;
    input.classList.toggle('warned', open.length > 0 && !isWrong);
    input.classList.toggle('changed', hasChanged || part.isConfirmed);
    input.classList.toggle('chosen', part === desk.chosen);

    const confidence = desk.judgement.confidenceIn(part);
    const amender = desk.amenderOf(part);
    const was =
      hasChanged && part.origin && desk.record.value !== null
        ? `was ${valueInWords(part.origin.text, spec)}`
        : undefined;
    const words = was ?? (part.isConfirmed ? 'confirmed' : amender && `set by ${visible(amender)}`);
    fillIfChanged(tags, [words, confidence], () => [
      words
        ? h('span', {}, words)
        : confidence !== undefined &&
          h('span', { title: 'How sure the second reader is of this value' }, `${Math.floor(confidence * 100)}% sure`),
    ]);
  }

  /** What is on the screen for a part, or for the nearest one around it. Its rows are drawn if need be. @param {Part} part */
  #reach(part) {
    for (const outer of part.lineage) {
      const block = this.blockOfRow.get(outer);
      if (block) this.blocks.draw(block);
    }
    return part.lineage.map((outer) => this.#drawn.get(outer)).findLast(Boolean);
  }

  /** Goes to a part: to its own notes if it has any, and otherwise to the first field in it. @param {Part | undefined} part */
  focus(part) {
    const drawn = part && this.#reach(part);
    if (!drawn) return;
    const { input, notes } = drawn;
    const inner =
      input.matches(`${INPUTS}, button`) || notes.hasChildNodes()
        ? undefined
        : input.closest('.row, .group, .fields')?.querySelector(INPUTS);
    const target = inner instanceof HTMLElement ? inner : input;
    target.focus({ preventScroll: true });
    if (target instanceof HTMLInputElement) target.select();
    notes.scrollIntoView({ block: 'nearest' });
    target.scrollIntoView({ block: 'nearest' });
  }

  /** Goes to what most needs the person: a question, a fault of shape, an error, a warning, or else the first field. */
  focusFirst() {
    const { draft, judgement } = this.desk;
    const rank = (/** @type {{finding: Finding}} */ { finding }) =>
      finding.gate + (finding.severity === 'error' ? 0 : 1);
    const [worst] = judgement.open.sort((a, b) => rank(a) - rank(b) || inOrder(a.part, b.part));
    this.focus(draft.unsettled[0] ?? worst?.part ?? draft.root);
  }

  /** @param {1 | -1} direction */
  #focusNextFinding(direction) {
    const { draft, judgement, chosen = draft.root } = this.desk;
    const parts = [...draft.unsettled, ...judgement.open.map(({ part }) => part)].sort(
      (a, b) => direction * inOrder(a, b),
    );
    if (parts.length === 0) notify('There is no open finding.');
    this.focus(parts.find((part) => direction * inOrder(part, chosen) > 0) ?? parts[0]);
  }

  /** Enter goes to the next field, by way of a question that this one raises. @param {KeyboardEvent} event */
  #enter(event) {
    const { target, key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    if (key !== 'Enter' || shiftKey || ctrlKey || metaKey || altKey || isComposing) return;
    if (!(target instanceof HTMLElement) || !target.matches(INPUTS)) return;
    event.preventDefault();
    const question = this.desk.chosen && this.#drawn.get(this.desk.chosen)?.notes.querySelector('.question button');
    const inputs = [...this.#fields.querySelectorAll(INPUTS)];
    const next = question ?? inputs[inputs.indexOf(target) + 1];
    if (next instanceof HTMLElement) next.focus();
    if (next instanceof HTMLInputElement) next.select();
  }

  /** @param {Finding} finding @param {Part} part */
  async waive(finding, part) {
    const { pointer } = part;
    await this.links.waive(finding);
    this.focus(this.desk.draft.root.nearest(pointer));
  }

  /** @param {Command} command */
  run(command) {
    const { chosen, isEditable } = this.desk;
    if (command === 'nextFinding' || command === 'previousFinding')
      return this.#focusNextFinding(command === 'nextFinding' ? 1 : -1);
    if (!chosen || !isEditable) return;
    if (!['confirm', 'accept', 'waive'].includes(command)) return chosen.row && this.changeRow(command, chosen.row);
    const button = this.#reach(chosen)?.notes.querySelector(`[data-command="${command}"]`);
    if (button instanceof HTMLElement) button.click();
    else notify(`This value has nothing to ${command}.`);
  }

  /** @param {Command} command @param {Part} row */
  changeRow(command, row) {
    const { desk } = this;
    const { parent: list, index } = row;
    if (!list) return;
    const cell = desk.chosen?.parent === row ? desk.chosen : undefined;
    if (command === 'insertAbove' || command === 'insertBelow') {
      const json = blank(desk.form, slotOf(desk.form, list).spec.item ?? { kind: 'text' });
      this.focus(desk.edit(list, { op: 'insert', index: index + (command === 'insertBelow' ? 1 : 0), json }));
    } else if (command === 'removeRow') {
      desk.edit(row, { op: 'remove' });
      const next = list.children[index] ?? list.children.at(-1);
      this.focus(next?.member(cell?.key ?? '') ?? next ?? list);
    } else if (command === 'moveUp' || command === 'moveDown') {
      const to = index + (command === 'moveUp' ? -1 : 1);
      if (list.children[to]) desk.edit(row, { op: 'move', index: to });
      this.focus(cell ?? row);
    }
  }
}

/** @param {Element | null} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
function isTextField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** Compares two parts by where they stand in the value. @param {Part} a @param {Part} b */
function inOrder(a, b) {
  const [left, right] = [a.lineage, b.lineage];
  const fork = left.findIndex((part, depth) => part !== right[depth]);
  return fork < 0 ? left.length - right.length : (left[fork]?.index ?? -1) - (right[fork]?.index ?? -1);
}
