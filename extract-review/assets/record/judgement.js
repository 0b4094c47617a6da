// What the gates have said, tied to the parts of a draft, so that it follows a row that is moved.

import { isChanged } from '../value/draft.js';

/** @import {Finding, Place, RecordView, Verdict} from '../types.js' */
/** @import {Draft} from '../value/draft.js' */
/** @import {Part} from '../value/part.js' */

/** A finding, and the part that it stands beside. @typedef {{finding: Finding, part: Part}} Remark */

export class Judgement {
  /** @type {Map<Part, Remark[]>} */
  #remarks = new Map();
  /** The places of the values that the draft has written, and the JSON that was looked for. @type {Map<Part, [string, Place[]]>} */
  #found = new Map();
  /** The saved values that each page prints. @type {Map<number, string[]> | undefined} */
  #onPage;

  /** @param {Draft} draft @param {RecordView} record */
  constructor(draft, record) {
    this.draft = draft;
    this.record = record;
    // A failed document's findings are those of a reply, which the draft is not.
    const findings = record.value === null ? [] : record.findings;
    this.#hold(findings.map((finding) => ({ finding, part: draft.successor(finding.path) ?? draft.root })));
  }

  /** Takes the verdict on the draft as it stands. @param {Verdict} verdict */
  take({ findings, places }) {
    const { root } = this.draft;
    const remarks = findings.map((finding) => ({ finding, part: root.nearest(finding.path) }));
    // The rules do not run on a value of the wrong shape, so what they last found stays in sight.
    const isMisshapen = findings.some(({ gate }) => gate < 3);
    const misshapen = new Set(remarks.map(({ part }) => part));
    const earlier = isMisshapen
      ? this.all.filter(({ finding, part }) => finding.gate === 3 && !misshapen.has(part))
      : [];
    this.#hold([...remarks, ...earlier]);
    if (isMisshapen) return;
    this.#found.clear();
    for (const [pointer, printings] of Object.entries(places)) {
      const part = root.nearest(pointer);
      this.#found.set(part, [part.json, printings]);
    }
  }

  /** @param {Remark[]} remarks */
  #hold(remarks) {
    // A missed row's path is where it belongs, and names no row that is there.
    for (const remark of remarks) {
      const { finding, part } = remark;
      if (finding.code === 'row_missed' && finding.place && part.kind !== 'list') remark.part = part.parent ?? part;
    }
    this.#remarks = Map.groupBy(remarks, ({ part }) => part);
  }

  /** @param {Part} part */
  remarksOn(part) {
    return this.#remarks.get(part) ?? [];
  }

  get all() {
    return [...this.#remarks].flatMap(([part, remarks]) => (this.draft.has(part) ? remarks : []));
  }

  /** Those that are not waived, but for those of text that has yet to become a value. */
  get open() {
    return this.all.filter(({ finding, part }) => !finding.waiver && !part.isUnread);
  }

  /** Where a value is printed, the likeliest place first. @param {Part} part @returns {Place[]} */
  placesOf(part) {
    if (part.origin && !isChanged(part)) return this.record.places[part.origin.pointer] ?? [];
    const [json, places = []] = this.#found.get(part) ?? [];
    return json === part.json ? places : [];
  }

  /** How sure the second reader is of a saved value. @param {Part} part */
  confidenceIn(part) {
    return part.origin && !isChanged(part) ? this.record.confidence[part.origin.pointer] : undefined;
  }

  /** The values whose likeliest place is on a page. @param {number} page @returns {[Part, Place][]} */
  printedOn(page) {
    const { places } = this.record;
    this.#onPage ??= Map.groupBy(Object.keys(places), (pointer) => places[pointer]?.[0]?.[0] ?? 0);
    const saved = (this.#onPage.get(page) ?? []).flatMap((pointer) => this.draft.successor(pointer) ?? []);
    return [...new Set([...saved, ...this.#found.keys()])].flatMap((part) => {
      const [place] = this.draft.has(part) ? this.placesOf(part) : [];
      return place?.[0] === page ? [/** @type {[Part, Place]} */ ([part, place])] : [];
    });
  }
}
