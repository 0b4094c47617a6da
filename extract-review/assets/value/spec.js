// Reading a value by its type's form: what each part is, what it is called, and what a new one looks like.

import { inWords, visible } from '../ui/text.js';
import { parse } from './part.js';

/** @import {Form, Spec, Variant} from '../types.js' */
/** @import {Part} from './part.js' */

/** A part with what the form says of it. @typedef {{part: Part, spec: Spec, label: string, isStray?: boolean}} Slot */

/** The form of a type that this program lacks, which is made out from the value. @param {string} name @returns {Form} */
export function unknownForm(name) {
  return { name, label: inWords(name), value: { kind: 'object', fields: [] } };
}

/** @param {Form} form @param {Spec} spec @returns {Spec} */
export function resolved(form, spec) {
  const target = spec.kind === 'reference' ? form.types?.[spec.type ?? -1] : undefined;
  return target ? { ...target, ...spec, kind: target.kind } : spec;
}

/** @param {Spec} spec */
export function isScalar(spec) {
  return !['object', 'list', 'variants', 'reference'].includes(spec.kind);
}

/** How text that is typed for it is read, if it is not taken as it is. @param {Spec} spec */
export function readingOf(spec) {
  return !spec.one_of && ['integer', 'number', 'date'].includes(spec.kind) ? spec.kind : undefined;
}

/** The JSON and the label of each value that it may have, if those are few. @param {Spec} spec @returns {[string, string][] | undefined} */
export function choicesOf(spec) {
  if (spec.kind === 'boolean') return Object.entries({ true: 'Yes', false: 'No' });
  const isNumber = spec.kind === 'integer' || spec.kind === 'number';
  return (
    spec.choices?.map(({ name, label }) => [JSON.stringify(name), label]) ??
    spec.one_of?.map((choice) => [isNumber ? choice : JSON.stringify(choice), choice])
  );
}

/** `spec`, or one that is made out from the part if the two do not fit, as in data of an earlier version. @param {Form} form @param {Spec | undefined} declared @param {Part} part @returns {Spec} */
export function fitted(form, declared, part) {
  const spec = declared && resolved(form, declared);
  if (spec && (part.isNull || spec.kind === 'variants' || part.kind === (isScalar(spec) ? 'leaf' : spec.kind)))
    return spec;
  if (part.kind !== 'leaf') return { kind: part.kind };
  return { kind: /^[tf]/.test(part.json) ? 'boolean' : /^[-\d]/.test(part.json) ? 'number' : 'text', nullable: true };
}

/** The JSON of a part that has yet to be filled in. @param {Form} form @param {Spec} declared @returns {string} */
export function blank(form, declared) {
  const spec = resolved(form, declared);
  if (spec.nullable) return 'null';
  if (spec.kind === 'object')
    return `{${(spec.fields ?? []).map(({ name, value }) => pair(name, blank(form, value)))}}`;
  return spec.kind === 'list' ? '[]' : spec.kind === 'text' ? '""' : 'null';
}

/** @param {string} key @param {string} json */
function pair(key, json) {
  return `${JSON.stringify(key)}:${json}`;
}

/** The JSON of a variant that has just been chosen. @param {Form} form @param {Spec} spec @param {Variant} variant */
export function blankVariant(form, { tagging, tag = '', content = '' }, variant) {
  const [name, value] = [JSON.stringify(variant.name), variant.value && blank(form, variant.value)];
  if (tagging === 'untagged') return value ?? 'null';
  if (tagging === 'external') return value ? `{${pair(variant.name, value)}}` : name;
  const rest = tagging === 'adjacent' ? value && pair(content, value) : value?.startsWith('{') && value.slice(1, -1);
  return `{${[pair(tag, name), rest].filter(Boolean)}}`;
}

/** The variant that a part has, and the slot of its content. @param {Form} form @param {Spec} spec @param {Part} part @returns {{variant?: Variant, content?: Slot}} */
export function variantOf(form, spec, part) {
  const { tagging, tag = '', variants = [] } = spec;
  const tagged = tagging === 'external' ? (part.children[0]?.key ?? part.plain) : part.member(tag)?.plain;
  const name = tagging === 'untagged' ? part.variant : tagged;
  const variant = variants.find((it) =>
    tagging === 'untagged' && !name ? looksLike(form, it.value, part) : it.name === name,
  );
  if (!variant?.value) return { variant };
  const key = { external: variant.name, adjacent: spec.content }[tagging ?? ''];
  const inner = key !== undefined && part.kind === 'object' ? part.slot(key) : part;
  const content = fitted(form, variant.value, inner);
  return {
    variant,
    content: {
      part: inner,
      spec: { ...content, tag: tagging === 'internal' ? tag : content.tag },
      label: variant.label,
    },
  };
}

/** @param {Form} form @param {Spec | undefined} declared @param {Part} part @returns {boolean} */
function looksLike(form, declared, part) {
  if (!declared || part.isNull) return !declared && part.isNull;
  const spec = resolved(form, declared);
  if (spec.kind === 'variants') return variantOf(form, spec, part).variant !== undefined;
  if (spec.kind === 'object') {
    const names = (spec.fields ?? []).map((field) => field.name);
    return part.kind === 'object' && names.length === part.children.length && names.every((name) => part.member(name));
  }
  if (spec.kind === 'list' || part.kind !== 'leaf') return part.kind === spec.kind;
  const choices = choicesOf(spec);
  if (choices) return choices.some(([json]) => json === part.json);
  return ({ integer: /^-?\d+$/, number: /^[-\d]/, date: /^"\d{4}-\d\d-\d\d"$/ }[spec.kind] ?? /^"/).test(part.json);
}

/** The members of an object: those that the form has, and then any others. @param {Form} form @param {Spec} spec @param {Part} part @returns {Slot[]} */
export function membersOf(form, { fields = [], tag }, part) {
  const declared = fields.map(({ name, label, value }) => ({
    part: part.slot(name),
    spec: fitted(form, value, part.slot(name)),
    label,
  }));
  const others = part.children.filter(({ key }) => key !== tag && fields.every(({ name }) => name !== key));
  return [
    ...declared,
    ...others.map((other) => ({
      part: other,
      spec: fitted(form, undefined, other),
      label: inWords(other.key),
      isStray: fields.length > 0,
    })),
  ];
}

/** What the form says of any part. Its label names the way there, as in `Lines, row 2, Amount`. @param {Form} form @param {Part} part @returns {Slot} */
export function slotOf(form, part) {
  const labels = [];
  let spec = form.value;
  for (const step of part.lineage) {
    const { parent } = step;
    if (parent?.kind === 'list') {
      labels.push(`row ${step.index + 1}`);
      spec = fitted(form, spec.item, step);
    } else if (parent && spec.kind === 'variants') {
      spec = variantOf(form, spec, parent).content?.spec ?? fitted(form, undefined, step);
    } else if (parent) {
      const field = spec.fields?.find(({ name }) => name === step.key);
      labels.push(field?.label ?? inWords(step.key));
      spec = fitted(form, field?.value, step);
    }
    const content = spec.kind === 'variants' ? variantOf(form, spec, step).content : undefined;
    if (content?.part === step) spec = content.spec;
  }
  return { part, spec, label: labels.join(', ') || form.label };
}

const LONGEST_WORDS = 120;

/** JSON text in a few words. @param {string} json @param {Spec} [spec] */
export function valueInWords(json, spec) {
  const choice = spec && choicesOf(spec)?.find(([own]) => own === json);
  if (choice) return choice[1];
  /** @type {(part: Part) => string[]} */
  const leaves = (part) => (part.kind === 'leaf' ? [part.plain] : part.children.flatMap(leaves));
  const words = visible(leaves(parse(json)).filter(Boolean).join(', '));
  return words.length > LONGEST_WORDS ? `${words.slice(0, LONGEST_WORDS)}…` : words || 'nothing';
}

/** As much of a model's unusable reply as fits the form, to begin from. @param {Form} form @param {string | null} reply */
export function salvaged(form, reply) {
  /** @type {(declared: Spec, part: Part | undefined) => string} */
  const fit = (declared, part) => {
    const spec = resolved(form, declared);
    if (!part || part.isNull || fitted(form, spec, part) !== spec) return blank(form, spec);
    if (spec.fields) return `{${spec.fields.map(({ name, value }) => pair(name, fit(value, part.member(name))))}}`;
    const { item } = spec;
    return item ? `[${part.children.map((child) => fit(item, child))}]` : part.text;
  };
  try {
    JSON.parse(reply ?? '');
    return fit(form.value, parse(reply ?? ''));
  } catch {
    return blank(form, form.value);
  }
}
