// A saved value with a person's edits. The edits are a log, which is what a browser keeps and what undo shortens.

import { escaped, parse, segments } from './part.js';

/** @import {Collision, Part, Typed} from './part.js' */

/**
 * @typedef {{op: 'set', json: string, variant?: string} | {op: 'type', typed: Typed} | {op: 'confirm'}
 *   | {op: 'insert', index: number, json: string} | {op: 'remove'} | {op: 'move', index: number}
 *   | {op: 'collide', collision: Collision | undefined}} Action
 */
/** @typedef {Action & {path: string}} Edit */

export class Draft {
  /** @type {Edit[]} */
  edits = [];
  /** How many of the edits are closed to further typing and to undo, as they are being saved or were merged. */
  sealed = 0;
  /** What has become of each saved part. @type {Map<Part, Part>} */
  #successors = new Map();

  /** @param {string} base The saved value. @param {Edit[]} edits */
  constructor(base, edits = []) {
    this.base = base;
    this.saved = parse(base);
    this.root = parse(base);
    this.#link(this.saved, this.root);
    for (const edit of edits) {
      /** @type {(part: Part, segment: string) => Part} */
      const step = (part, segment) => (part.kind === 'list' && part.children[Number(segment)]) || part.slot(segment);
      perform(segments(edit.path).reduce(step, this.root), edit);
      this.edits.push(edit);
    }
  }

  /** @param {Part} saved @param {Part} part */
  #link(saved, part) {
    part.origin = saved;
    this.#successors.set(saved, part);
    for (const [index, child] of saved.children.entries())
      this.#link(child, /** @type {Part} */ (part.children[index]));
  }

  /** Whether a part is in the value still. @param {Part} part */
  has(part) {
    return part.lineage[0] === this.root;
  }

  /** The part that continues the saved one at `pointer`, unless that was removed. @param {string} pointer */
  successor(pointer) {
    const part = this.#successors.get(this.saved.nearest(pointer));
    return part && this.has(part) ? part : undefined;
  }

  /** Gives the part that was edited, or inserted. @param {Part} part @param {Action} action */
  edit(part, action) {
    const [edit, last] = [{ ...action, path: part.pointer }, this.edits.at(-1)];
    const isTyping = edit.op === 'type' || (edit.op === 'set' && part.kind === 'leaf' && edit.json.startsWith('"'));
    const continues = isTyping && !part.isRebuilt && last?.op === edit.op && last.path === edit.path;
    if (continues && this.edits.length > this.sealed) this.edits.pop();
    this.edits.push(edit);
    return perform(part, edit);
  }

  /** Notes what a part's text was read as. @param {Part} part @param {Typed} typed @param {string[]} readings */
  read(part, typed, readings) {
    typed.readings = readings;
    if (part.typed === typed) perform(part, { op: 'type', typed });
  }

  /** The draft without its last edit. */
  undone() {
    return Object.assign(new Draft(this.base, this.edits.slice(0, -1)), { sealed: this.sealed });
  }

  /** The parts that edits have reached, outermost first. @returns {Part[]} */
  get touched() {
    /** @type {(part: Part) => Part[]} */
    const within = (part) => [part, ...part.children.filter((child) => child.isTouched).flatMap(within)];
    return within(this.root);
  }

  /** The parts that cannot be saved until the person has answered a question. */
  get unsettled() {
    return this.touched.filter((part) => part.collision || (part.typed && part.typed.readings?.length !== 1));
  }

  get hasWork() {
    return this.patch !== '[]' || this.unsettled.length > 0;
  }

  /**
   * The JSON Patch from the saved value to this one. Writing a value vouches for it, so the patch names only what
   * differs or was confirmed: what was typed over and then restored keeps its findings.
   */
  get patch() {
    return `[${operations(this.root, '')}]`;
  }
}

/** @param {Part} part @param {Action} action */
function perform(part, action) {
  for (const outer of part.lineage) outer.isTouched = true;
  switch (action.op) {
    case 'set':
      become(part, action.json);
      part.variant = action.variant ?? part.variant;
      break;
    case 'type': {
      const [only, other] = action.typed.readings ?? [];
      if (only !== undefined && other === undefined) become(part, only);
      part.typed = action.typed;
      break;
    }
    case 'confirm':
      part.isConfirmed = true;
      break;
    case 'insert':
      return Object.assign(part.adopt(parse(action.json), action.index), { isTouched: true });
    case 'remove':
      part.detach();
      break;
    case 'move': {
      const list = part.parent;
      part.detach();
      part.isMoved = true;
      list?.adopt(part, action.index);
      break;
    }
    case 'collide':
      part.collision = action.collision;
  }
  return part;
}

/** @param {Part} part @param {string} text */
function become(part, text) {
  const { kind, json, children } = parse(text);
  part.isRebuilt ||= part.kind !== 'leaf' || kind !== 'leaf';
  for (const child of part.children) child.parent = undefined;
  for (const child of children) child.parent = part;
  Object.assign(part, { kind, json, children, typed: undefined, isAbsent: false, isConfirmed: false });
}

/** Whether a part differs from the saved one. @param {Part} part */
export function isChanged(part) {
  return !part.isAbsent && (!part.origin || (part.isTouched && part.text !== part.origin.text));
}

/** @param {Part} part @param {string} path @returns {string[]} */
function operations(part, path) {
  const { origin } = part;
  if (!part.isTouched || part.isAbsent) return [];
  if (!origin || part.kind === 'leaf' || part.isRebuilt) {
    return isChanged(part) || part.isConfirmed
      ? [operation(origin ? 'replace' : 'add', path, `"value":${part.text}`)]
      : [];
  }
  if (part.kind === 'object') {
    const gone = origin.children
      .filter(({ key }) => !part.member(key))
      .map(({ key }) => operation('remove', `${path}/${escaped(key)}`));
    return [...gone, ...part.children.flatMap((member) => operations(member, `${path}/${escaped(member.key)}`))];
  }
  const staying = new Set(part.children.map((item) => item.origin));
  const list = origin.children
    .flatMap((item, index) => (staying.has(item) ? [] : operation('remove', `${path}/${index}`)))
    .reverse();
  const waiting = origin.children.filter((item) => staying.has(item));
  for (const [index, item] of part.children.entries()) {
    const distance = item.origin ? waiting.indexOf(item.origin) : -1;
    if (distance >= 0) waiting.splice(distance, 1);
    if (distance > 0)
      list.push(operation('move', `${path}/${index}`, `"from":${JSON.stringify(`${path}/${index + distance}`)}`));
    list.push(...operations(item, `${path}/${index}`));
  }
  return list;
}

/** @param {string} op @param {string} path @param {string} [rest] */
function operation(op, path, rest) {
  return `{"op":"${op}","path":${JSON.stringify(path)}${rest ? `,${rest}` : ''}}`;
}
