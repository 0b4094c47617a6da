// A JSON value as a tree. A leaf stays JSON text from the store to the patch, so no digit is lost to a JavaScript number.

/** Text in a field of amounts or dates, and the JSON that it can mean, once that is known. @typedef {{text: string, readings?: string[]}} Typed */
/** Two versions of one part, as JSON text. A row that one side removed is null there. @typedef {{mine: string | null, theirs: string | null, by: string, typed?: Typed}} Collision */

export class Part {
  /** @type {'leaf' | 'object' | 'list'} */
  kind = 'leaf';
  json = 'null';
  /** The items of a list, or the members of an object. @type {Part[]} */
  children = [];
  /** Its name, in an object. */
  key = '';
  /** @type {Part | undefined} */
  parent;

  /** The part of the saved value that it continues. @type {Part | undefined} */
  origin;
  /** Whether an edit has reached it, or something within it. */
  isTouched = false;
  /** Whether it was given another structure than its origin has. */
  isRebuilt = false;
  /** Whether the form has it, and the value does not. */
  isAbsent = false;
  isConfirmed = false;
  isMoved = false;
  /** The variant that was chosen for it, where the value does not tell. @type {string | undefined} */
  variant;
  /** @type {Typed | undefined} */
  typed;
  /** @type {Collision | undefined} */
  collision;

  /** @returns {string} */
  get text() {
    if (this.kind === 'leaf') return this.json;
    if (this.kind === 'list') return `[${this.children.map((item) => item.text)}]`;
    const members = this.children.filter((member) => !member.isAbsent);
    return `{${members.map((member) => `${JSON.stringify(member.key)}:${member.text}`)}}`;
  }

  get isNull() {
    return this.kind === 'leaf' && this.json === 'null';
  }

  /** Whether its text has been found to have no reading, or two. */
  get isUnread() {
    return this.typed?.readings !== undefined && this.typed.readings.length !== 1;
  }

  /** A leaf as a person writes it: text without its quotes, and nothing for null. */
  get plain() {
    return plain(this.json);
  }

  get index() {
    return this.parent?.children.indexOf(this) ?? -1;
  }

  /** @returns {string} */
  get pointer() {
    if (!this.parent) return '';
    return `${this.parent.pointer}/${this.parent.kind === 'list' ? this.index : escaped(this.key)}`;
  }

  /** The parts from the root down to this one. @returns {Part[]} */
  get lineage() {
    return [...(this.parent?.lineage ?? []), this];
  }

  /** The innermost item of a list that it is, or lies in. */
  get row() {
    return this.lineage.findLast((part) => part.parent?.kind === 'list');
  }

  /** @param {string} key */
  member(key) {
    return this.kind === 'object' ? this.children.find((member) => member.key === key) : undefined;
  }

  /** The member of an object, which is made if the value lacks it. @param {string} key */
  slot(key) {
    return this.member(key) ?? this.adopt(Object.assign(new Part(), { key, isAbsent: true }));
  }

  /** @param {Part} child */
  adopt(child, index = this.children.length) {
    child.parent = this;
    this.children.splice(index, 0, child);
    return child;
  }

  detach() {
    this.parent?.children.splice(this.index, 1);
    this.parent = undefined;
  }

  /** The part at `pointer`, or else the last one on the way there. @param {string} pointer */
  nearest(pointer) {
    /** @type {Part} */
    let part = this;
    for (const segment of segments(pointer)) {
      const child = part.kind === 'list' ? part.children[Number(segment)] : part.member(segment);
      if (!child) break;
      part = child;
    }
    return part;
  }
}

/** @param {string} json */
export function plain(json) {
  if (json === 'null') return '';
  return json.startsWith('"') ? String(JSON.parse(json)) : json;
}

/** @param {string} key */
export function escaped(key) {
  return key.replaceAll('~', '~0').replaceAll('/', '~1');
}

/** @param {string} pointer */
export function segments(pointer) {
  const [, ...rest] = pointer.split('/');
  return rest.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The tree of valid JSON text. @param {string} json */
export function parse(json) {
  const top = Object.assign(new Part(), { kind: 'list' });
  /** @type {Part} */
  let open = top;
  /** @type {string | undefined} */
  let key;
  for (const [token] of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s{}[\],:]+/g)) {
    if (token === '}' || token === ']') {
      open = open.parent ?? top;
    } else if (open.kind === 'object' && key === undefined) {
      key = plain(token);
    } else {
      const part = open.adopt(new Part());
      [part.key, key] = [key ?? '', undefined];
      if (token === '{' || token === '[') {
        part.kind = token === '{' ? 'object' : 'list';
        open = part;
      } else {
        // One text has one spelling, so that equal values have equal JSON.
        part.json = token.includes('\\') ? JSON.stringify(plain(token)) : token;
      }
    }
  }
  const [root = new Part()] = top.children;
  root.parent = undefined;
  return root;
}
