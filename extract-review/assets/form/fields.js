// Lays a value out by its form: fields, groups and variants. Lists are in table.js.

import { h, newId } from '../ui/dom.js';
import { blank, blankVariant, isScalar, membersOf, variantOf } from '../value/spec.js';
import { leafControl, select } from './control.js';
import { table } from './table.js';

/** @import {Slot} from '../value/spec.js' */
/** @import {Control} from './control.js' */
/** @import {FormView} from './form.js' */

/** @param {FormView} form @param {Slot} slot @returns {HTMLElement} */
export function layOut(form, slot) {
  if (slot.spec.kind === 'variants') return variants(form, slot);
  return isScalar(slot.spec) ? field(form, slot, leafControl(form.desk, slot)) : group(form, slot);
}

/** The members of an object. @param {FormView} form @param {Slot} slot */
export function members(form, { part, spec }) {
  return membersOf(form.desk.form, spec, part).map((member) => layOut(form, member));
}

/** @param {FormView} form @param {Slot} slot @param {Control} control @param {boolean} hasNotes */
function field(form, slot, control, hasNotes = true) {
  const { input } = control;
  const [notes, tags, helpId] = [h('div', { class: 'notes' }), h('span', { class: 'tags' }), newId()];
  input.id = newId();
  const help = slot.spec.description && h('p', { class: 'help', id: helpId }, slot.spec.description);
  if (help) input.setAttribute('aria-describedby', helpId);
  if (hasNotes) form.register(slot, { ...control, notes, tags });
  else control.refresh?.();
  const label = h('div', { class: 'label' }, h('label', { for: input.id }, slot.label), tags);
  return h('div', { class: 'field' }, label, h('div', { class: 'entry' }, input, help, notes, dropButton(form, slot)));
}

/** Removes a member that today's version of the type does not have. @param {FormView} form @param {Slot} slot */
function dropButton(form, { part, isStray }) {
  const click = () => form.desk.edit(part, { op: 'remove' });
  return (
    isStray &&
    form.desk.isEditable &&
    h('button', { type: 'button', class: 'quiet', click }, 'Remove this field, which the type does not have')
  );
}

/** @param {FormView} form @param {Slot} slot */
function group(form, slot) {
  const { desk } = form;
  const { part, spec, label } = slot;
  const [id, notes] = [newId(), h('div', { class: 'notes' })];
  const json = () => (part.isNull ? blank(desk.form, { ...spec, nullable: false }) : 'null');
  const click = () => form.focus(desk.edit(part, { op: 'set', json: json() }));
  const verb = part.isNull ? 'Add' : 'Remove';
  const toggle =
    desk.isEditable &&
    (part.isNull || spec.nullable) &&
    h('button', { type: 'button', class: 'quiet', 'aria-label': `${verb} ${label}`, click }, verb);
  const heading = h(
    'h2',
    { id, tabindex: -1 },
    label,
    spec.kind === 'list' && !part.isNull && h('span', { class: 'muted' }, ` ${part.children.length}`),
  );
  form.register(slot, { input: part.isNull && toggle ? toggle : heading, notes });
  const content = part.isNull
    ? h('p', { class: 'muted' }, 'None')
    : spec.kind === 'list'
      ? table(form, slot)
      : members(form, slot);
  const help = spec.description && h('p', { class: 'help' }, spec.description);
  const title = h('div', { class: 'title' }, heading, help, toggle, dropButton(form, slot));
  return h('div', { class: 'group', role: 'group', 'aria-labelledby': id }, title, notes, content);
}

/** @param {FormView} form @param {Slot} slot */
function variants(form, slot) {
  const { desk } = form;
  const { part, spec } = slot;
  const { variant, content } = variantOf(desk.form, spec, part);
  /** @type {[string, string][]} */
  const choices = (spec.variants ?? []).map(({ name, label }) => [JSON.stringify(name), label]);
  const choose = (/** @type {string} */ value) => {
    const chosen = spec.variants?.find(({ name }) => JSON.stringify(name) === value);
    desk.edit(part, {
      op: 'set',
      json: chosen ? blankVariant(desk.form, spec, chosen) : 'null',
      variant: chosen?.name ?? '',
    });
  };
  const current = () => (variant ? JSON.stringify(variant.name) : part.text);
  const control = select(desk, spec.nullable ? [['null', 'None'], ...choices] : choices, current, choose);
  const described = { ...slot, spec: { ...spec, description: variant?.description ?? spec.description } };
  // An untagged value is its own content, and then its notes stand beside that.
  const isInline = content?.spec.kind === 'object' && !content.part.isNull && content.part === part;
  const chooser = field(form, described, control, content?.part !== part || isInline);
  if (!content) return chooser;
  return h(
    'div',
    { class: 'variant' },
    chooser,
    h('div', { class: 'inset' }, isInline ? members(form, content) : layOut(form, content)),
  );
}
