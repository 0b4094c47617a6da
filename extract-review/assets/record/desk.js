// One open record: its draft, what the gates make of that, and the value that is chosen. It draws nothing, and tells the
// views by events: `shape` when parts have come or gone, `state` when anything else has changed, and `chosen`.

import { isRefusal } from '../backend/server.js';
import { INBOX } from '../ui/address.js';
import { listed, sentence } from '../ui/text.js';
import { Draft, isChanged } from '../value/draft.js';
import { merged } from '../value/merge.js';
import { Shelf } from '../value/shelf.js';
import { isScalar, readingOf, salvaged, slotOf, unknownForm } from '../value/spec.js';
import { Judgement } from './judgement.js';

/** @import {Backend, RecordView, Session, Spec, Step} from '../types.js' */
/** @import {Action} from '../value/draft.js' */
/** @import {Part} from '../value/part.js' */

/** How long after the last key press the service is asked. */
const PAUSE_MS = 200;

export class Desk extends EventTarget {
  /** @type {Part | undefined} */
  chosen;
  /** The draft of a record that was closed before the draft was saved. @type {Draft | undefined} */
  stranded;
  /** What others have done since the draft began. @type {{since: number, steps: Step[]} | undefined} */
  news;
  /** Why the findings on the screen may be out of date. */
  trouble = '';
  isKept = true;
  isBusy = false;
  isClosed = false;
  #timer = 0;
  #edition = 0;
  #judged = 0;

  /** @param {Backend} backend @param {Session} session @param {RecordView} record */
  constructor(backend, session, record) {
    super();
    this.backend = backend;
    this.session = session;
    this.record = record;
    this.isServed = session.forms.some((form) => form.name === record.document);
    this.form = session.forms.find((form) => form.name === record.document) ?? unknownForm(record.document);
    this.shelf = new Shelf(session.user, record);
    this.draft = new Draft(this.#valueOf(record));
    this.judgement = new Judgement(this.draft, record);
  }

  get isEditable() {
    return this.#canEdit(this.record);
  }

  /** A file that could not be sorted has no form, and may be junk all the same. */
  get isRejectable() {
    const { document, status } = this.record;
    return this.isEditable || (document === INBOX && status === 'failed' && Boolean(this.session.may.review));
  }

  /** @param {RecordView} record */
  #canEdit(record) {
    return this.isServed && Boolean(this.session.may.review) && ['extracted', 'failed'].includes(record.status);
  }

  /** Whether the findings have yet to catch up with the draft. */
  get isChecking() {
    return this.#judged !== this.#edition;
  }

  /** @param {RecordView} record */
  #valueOf(record) {
    return record.value ?? (this.#canEdit(record) ? salvaged(this.form, record.reply) : 'null');
  }

  /** @param {'shape' | 'state' | 'chosen'} name */
  tell(name) {
    this.dispatchEvent(new Event(name));
  }

  /** Takes up the draft that the browser has kept, if there is one. */
  async resume() {
    if (this.record.status === 'erased') this.shelf.clear();
    const kept = this.backend.server && this.shelf.take();
    if (kept?.draft.base === this.#valueOf(this.record) && this.isEditable) {
      this.#begin(this.record, kept.draft);
    } else if (kept) {
      await this.#carryOver(this.record, kept.revision, () => kept.draft);
    } else {
      this.#begin(this.record, new Draft(this.#valueOf(this.record)));
    }
  }

  /** Goes on with the record as someone else has left it. @param {RecordView} record */
  async catchUp(record) {
    await this.#carryOver(record, this.record.revision, () => this.stranded ?? this.draft);
    if (record.status === 'erased') this.discard();
  }

  /** @param {RecordView} record @param {number} since @param {() => Draft} draft Typing goes on while the history is fetched. */
  async #carryOver(record, since, draft) {
    const steps = await this.backend.history(record);
    if (record.revision < this.record.revision) return;
    const by = listed(steps.filter((step) => step.revision > since && step.value).map((step) => step.actor));
    const [mine, value] = [draft(), this.#valueOf(record)];
    this.news = this.record.status === 'queued' ? undefined : { since: this.news?.since ?? since, steps };
    this.stranded = !this.#canEdit(record) && mine.hasWork ? mine : undefined;
    this.#begin(
      record,
      this.#canEdit(record) && mine.hasWork ? merged(mine, value, by || 'Someone') : new Draft(value),
    );
    if (!this.stranded) this.#keep();
  }

  /** Goes on after one's own act. The edits after the first `saved` were typed while it was under way. @param {RecordView} record @param {number} saved */
  carryOn(record, saved) {
    const [draft, later] = [this.draft, this.draft.edits.slice(saved)];
    this.news = undefined;
    if (!this.#canEdit(record) && later.length > 0) this.stranded = draft;
    const value = this.#valueOf(record);
    const next = this.stranded ? merged(this.stranded, value, 'Someone') : new Draft(value, later);
    if (this.#canEdit(record)) this.stranded = undefined;
    this.#begin(record, this.#canEdit(record) ? next : new Draft(value));
    if (!this.stranded) this.#keep();
  }

  discard() {
    this.stranded = undefined;
    this.shelf.clear();
    this.#begin(this.record, new Draft(this.#valueOf(this.record)));
  }

  undo() {
    const last = this.draft.edits.at(-1);
    if (!last || this.isBusy || this.draft.edits.length <= this.draft.sealed) return;
    this.#begin(this.record, this.draft.undone(), last.path);
    this.#keep();
  }

  /** @param {RecordView} record @param {Draft} draft @param {string | undefined} chosen */
  #begin(record, draft, chosen = this.chosen?.pointer) {
    this.record = record;
    this.draft = draft;
    this.judgement = new Judgement(draft, record);
    this.chosen = chosen === undefined ? undefined : draft.root.nearest(chosen);
    this.#edition += 1;
    this.#judged = this.#edition;
    if (this.isEditable && (draft.edits.length > 0 || record.value === null)) this.#judgeSoon();
    this.tell('shape');
  }

  /** @param {Part | undefined} part */
  choose(part) {
    if (part === this.chosen) return;
    this.chosen = part;
    this.tell('chosen');
  }

  /** Gives the part that was edited, or inserted. @param {Part} part @param {Action} action */
  edit(part, action) {
    const [wasLeaf, variant] = [part.kind === 'leaf', part.variant];
    const edited = this.draft.edit(part, action);
    const keepsShape =
      action.op === 'set'
        ? wasLeaf && part.kind === 'leaf' && variant === part.variant
        : !['insert', 'remove', 'move'].includes(action.op);
    if (this.chosen && !this.draft.has(this.chosen)) this.chosen = undefined;
    this.#keep();
    this.#judgeSoon();
    this.tell(keepsShape ? 'state' : 'shape');
    return edited;
  }

  /** Gives a leaf the text that was typed, or picked from the document. @param {Part} part @param {Spec} spec @param {string} text */
  type(part, spec, text) {
    const [isBlank, saved] = [text.trim() === '', part.origin?.kind === 'leaf' ? part.origin : undefined];
    if (isBlank && (spec.nullable || spec.kind !== 'text')) this.edit(part, { op: 'set', json: 'null' });
    else if (!readingOf(spec)) this.edit(part, { op: 'set', json: JSON.stringify(text) });
    else if (text === saved?.plain) this.edit(part, { op: 'set', json: saved.json });
    else this.edit(part, { op: 'type', typed: { text } });
  }

  /** The chosen value, if words of the document can be put into it. */
  get fillable() {
    const slot = this.isEditable && this.chosen?.kind === 'leaf' ? slotOf(this.form, this.chosen) : undefined;
    return slot && isScalar(slot.spec) && !slot.spec.choices && slot.spec.kind !== 'boolean' ? slot : undefined;
  }

  /** Has the service read each amount and date that was typed. */
  async readTyped() {
    const { draft } = this;
    for (const part of draft.unsettled) {
      const { typed } = part;
      if (!typed || typed.readings || !this.backend.server) continue;
      draft.read(
        part,
        typed,
        await this.backend.server.read(readingOf(slotOf(this.form, part).spec) ?? 'number', typed.text),
      );
      if (draft === this.draft) this.#keep();
    }
  }

  #keep() {
    // After it is closed, another desk may have the same record and the same shelf.
    if (this.backend.server && !this.isClosed) this.isKept = this.shelf.put(this.draft, this.record.revision);
  }

  #judgeSoon() {
    this.#edition += 1;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.judge(), PAUSE_MS);
  }

  /** Runs the real gates on the draft. */
  async judge() {
    const edition = this.#edition;
    if (this.isClosed || !this.isChecking || !this.backend.server) return;
    try {
      await this.readTyped();
      if (edition !== this.#edition) return;
      this.tell('state');
      const { record, draft } = this;
      const patch = record.value === null ? `[{"op":"add","path":"","value":${draft.root.text}}]` : draft.patch;
      const verdict = await this.backend.server.preview(record, record.revision, patch);
      if (edition !== this.#edition) return;
      this.judgement.take(verdict);
      [this.#judged, this.trouble] = [edition, ''];
    } catch (error) {
      if (edition !== this.#edition) return;
      this.trouble = isRefusal(error, 409, 412) ? 'Someone else has just changed this record.' : sentence(error);
    }
    this.tell('state');
  }

  /** Who last set a saved value that the draft has left alone, if a person did. @param {Part} part */
  amenderOf(part) {
    return part.origin && !isChanged(part) ? this.record.amended_by[part.origin.pointer] : undefined;
  }
}
