// The document as it is printed, with each value's place marked. Words that are picked on it fill the chosen value.

import { Blocks } from '../ui/blocks.js';
import { notify } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { symbolButton } from '../ui/keys.js';
import { sentence, visible } from '../ui/text.js';
import { readingOf } from '../value/spec.js';
import { contains, phraseAt, spanned, stepped, textOf, wordsIn } from './picking.js';
import { SheetView } from './sheet_view.js';
import { boxesOf, sheetsOf } from './sheets.js';

/** @import {Desk} from '../record/desk.js' */
/** @import {Box, Place} from '../types.js' */
/** @import {Mark} from './sheet_view.js' */
/** @import {Word} from './sheets.js' */

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
/** A pointer that moves further than this between down and up has dragged. */
const CLICK_PIXELS = 4;

export class Viewer {
  /** @type {SheetView[]} */
  #views = [];
  #stack = h('div', { class: 'stack' });
  #notes = h('div', { class: 'source-notes' });
  #number = h('input', {
    'aria-label': 'Page',
    inputmode: 'numeric',
    size: 3,
    value: 1,
    change: () => this.#goToPage(),
  });
  #pages = h('span');
  #extras = h('span', { class: 'extras' });
  #spoken = h('p', { class: 'unseen', role: 'status' });
  #zoom = 1;
  #turns = 0;
  #placeNumber = 0;
  #status = '';
  /** A place that belongs to no value: a suggestion's, or a missed row's. @type {Place | undefined} */
  #pointedAt;
  /** The words under the pointer or the keyboard's cursor. @type {{view: SheetView, words: Word[], area?: Box} | undefined} */
  #selection;
  /** @type {{view: SheetView, anchor: number, index: number} | undefined} */
  #cursor;

  /** @param {Desk} desk @param {string} label @param {() => void} [goToValue] Takes the keyboard to the chosen value. */
  constructor(desk, label, goToValue) {
    this.desk = desk;
    this.goToValue = goToValue;
    this.scroller = h(
      'div',
      { class: 'pages', tabindex: 0, role: 'region', 'aria-label': label },
      this.#notes,
      this.#stack,
    );
    this.scroller.addEventListener('keydown', (event) => this.#key(event));
    this.scroller.addEventListener('blur', () => this.#select(undefined));
    this.scroller.addEventListener('scroll', () => this.#showPageNumber());
    this.blocks = new Blocks(this.scroller);
    const enlarge = h('button', { type: 'button', class: 'quiet enlarge', 'aria-pressed': 'false' }, 'Enlarge');
    enlarge.addEventListener('click', () =>
      enlarge.setAttribute('aria-pressed', String(enlarge.ariaPressed !== 'true')),
    );
    const tools = h(
      'div',
      { class: 'tools' },
      h('span', { class: 'paging' }, this.#number, this.#pages),
      this.#extras,
      goToValue && enlarge,
      [
        symbolButton('−', 'zoomOut', () => this.zoom(-1)),
        symbolButton('+', 'zoomIn', () => this.zoom(1)),
        symbolButton('↻', 'rotate', () => this.rotate()),
      ],
    );
    this.element = h('div', { class: 'viewer' }, tools, this.scroller, this.#spoken);
    desk.addEventListener('state', () => this.#mark());
    desk.addEventListener('shape', () => (desk.record.status === this.#status ? this.#mark() : this.#load()));
    desk.addEventListener('chosen', () => {
      this.#placeNumber = 0;
      // While a missed row is being typed in, it stays in sight.
      if (desk.chosen?.origin) this.#pointedAt = undefined;
      this.#reveal();
    });
    this.#load();
  }

  async #load() {
    const { backend, record } = this.desk;
    this.#status = record.status;
    try {
      const { pages, notes, has_file } = await backend.printed(record);
      this.blocks.reset();
      this.#views = pages.flatMap(sheetsOf).map((sheet) => {
        const view = new SheetView(
          sheet,
          sheet.page.has_image && !sheet.isSet ? backend.image(record, sheet.page.number) : undefined,
        );
        const draw = () => {
          view.draw();
          view.mark(this.#marksOn(view));
        };
        view.turn(this.#turns);
        view.element.addEventListener('pointerdown', (event) => this.#drag(view, event));
        this.blocks.add(view.element, { draw, clear: () => view.clear() });
        return view;
      });
      fill(
        this.#stack,
        this.#views.map((view) => view.element),
      );
      fill(
        this.#notes,
        [...notes, ...(pages.length > 0 ? [] : ['there is no text and no picture to show'])].map((note) =>
          h('p', {}, sentence(note)),
        ),
      );
      fill(this.#pages, `of ${pages.at(-1)?.number ?? 0}`);
      fill(
        this.#extras,
        has_file &&
          backend.server &&
          h('a', { href: backend.server.file(record), download: record.name ?? '' }, 'Download'),
      );
      this.#showPageNumber();
      this.#reveal();
    } catch (error) {
      const retry = h('button', { type: 'button', click: () => this.#load() }, 'Try again');
      fill(this.#notes, h('p', {}, `The document cannot be shown. ${sentence(error)} `, retry));
    }
  }

  /** @param {1 | -1} direction */
  zoom(direction) {
    const { scroller } = this;
    const middle = [
      (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth,
      scroller.scrollTop / scroller.scrollHeight,
    ];
    this.#zoom = ZOOMS[ZOOMS.indexOf(this.#zoom) + direction] ?? this.#zoom;
    this.#stack.style.setProperty('--zoom', String(this.#zoom));
    scroller.scrollTo(
      (middle[0] ?? 0) * scroller.scrollWidth - scroller.clientWidth / 2,
      (middle[1] ?? 0) * scroller.scrollHeight,
    );
    this.#reveal();
  }

  rotate() {
    this.#turns = (this.#turns + 1) % 4;
    for (const view of this.#views) view.turn(this.#turns);
    this.#reveal();
  }

  #goToPage() {
    const view = this.#views.find(({ sheet }) => sheet.page.number >= Number(this.#number.value)) ?? this.#views.at(-1);
    view?.element.scrollIntoView({ block: 'start' });
  }

  /** The sheet that fills the upper part of the pane. */
  get #inSight() {
    const line = this.scroller.scrollTop + this.scroller.clientHeight / 3;
    return this.#views.findLast(({ element }) => element.offsetTop <= line) ?? this.#views[0];
  }

  #showPageNumber() {
    if (document.activeElement !== this.#number) this.#number.value = String(this.#inSight?.sheet.page.number ?? 0);
  }

  /** @param {Place} place */
  show(place) {
    this.#pointedAt = place;
    this.#reveal('pointed');
  }

  showNextPlace() {
    const { length } = this.#places;
    this.#placeNumber = (this.#placeNumber + 1) % Math.max(1, length);
    notify(length === 0 ? 'This value was not found in the document.' : `Place ${this.#placeNumber + 1} of ${length}.`);
    this.#reveal();
  }

  get #places() {
    return this.desk.chosen ? this.desk.judgement.placesOf(this.desk.chosen) : [];
  }

  /** The places that the findings on the chosen part point at. */
  get #suggested() {
    const remarks = this.desk.chosen ? this.desk.judgement.remarksOn(this.desk.chosen) : [];
    return this.#pointedAt
      ? [this.#pointedAt]
      : remarks.flatMap(({ finding }) => (finding.place && !finding.waiver ? [finding.place] : []));
  }

  /** Scrolls to the chosen value, or else to what is pointed at. @param {'pointed'} [wanted] */
  #reveal(wanted) {
    const own = wanted ? undefined : this.#places[this.#placeNumber];
    const place = own ?? this.#suggested[0];
    const view =
      place && this.#views.find(({ sheet }) => sheet.page.number === place[0] && boxesOf(sheet, place).length > 0);
    if (view) this.blocks.draw(view.element);
    this.#mark();
    this.#scrollTo(view?.element.querySelector(own ? '.mark.chosen' : '.mark.suggested'));
  }

  /** @param {Element | null | undefined} mark */
  #scrollTo(mark) {
    if (!mark) return;
    const [pane, box] = [this.scroller.getBoundingClientRect(), mark.getBoundingClientRect()];
    const top =
      box.top < pane.top + 20 || box.bottom > pane.bottom - 30
        ? (box.top + box.bottom - pane.top - pane.bottom) / 2
        : 0;
    const left =
      box.left < pane.left || box.right > pane.right - 15 ? (box.left + box.right - pane.left - pane.right) / 2 : 0;
    this.scroller.scrollBy({ top, left });
  }

  #mark() {
    for (const view of this.#views) if (view.isDrawn) view.mark(this.#marksOn(view));
  }

  /** @param {SheetView} view @returns {Mark[]} */
  #marksOn(view) {
    const { judgement, chosen } = this.desk;
    const marks = (/** @type {Place} */ place, /** @type {string} */ style) =>
      boxesOf(view.sheet, place).map((box) => ({ box, style }));
    const others = judgement.printedOn(view.sheet.page.number).filter(([part]) => part !== chosen);
    const selection = this.#selection?.view === view ? this.#selection : undefined;
    return [
      ...others.flatMap(([part, place]) =>
        marks(place, judgement.remarksOn(part).some(({ finding }) => !finding.waiver) ? 'flagged' : 'value'),
      ),
      ...this.#places.flatMap((place, number) => marks(place, number === this.#placeNumber ? 'chosen' : 'also')),
      ...this.#suggested.flatMap((place) => marks(place, 'suggested')),
      ...(selection?.words ?? []).map(({ box }) => ({ box, style: 'picked' })),
      ...(selection?.area ? [{ box: selection.area, style: 'area' }] : []),
    ];
  }

  /** @param {{view: SheetView, words: Word[], area?: Box} | undefined} selection */
  #select(selection) {
    this.#selection = selection;
    this.#mark();
  }

  /** A finger that moves scrolls the page, which cancels this. @param {SheetView} view @param {PointerEvent} down */
  #drag(view, down) {
    if (down.button !== 0) return;
    const [start, dragging] = [view.pointOf(down), new AbortController()];
    const hasMoved = (/** @type {PointerEvent} */ event) =>
      Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > CLICK_PIXELS;
    const move = (/** @type {PointerEvent} */ event) => {
      const area = spanned(start, view.pointOf(event));
      if (hasMoved(event) && this.desk.fillable) this.#select({ view, words: wordsIn(view.sheet, area), area });
    };
    const end = (/** @type {PointerEvent} */ event) => {
      dragging.abort();
      this.#select(undefined);
      if (event.type === 'pointercancel') return;
      if (hasMoved(event)) this.#fill(wordsIn(view.sheet, spanned(start, view.pointOf(event))));
      else this.#click(view, start, event.shiftKey);
    };
    addEventListener('pointermove', move, dragging);
    addEventListener('pointerup', end, dragging);
    addEventListener('pointercancel', end, dragging);
  }

  /** A click on a value's mark goes to that value, unless the chosen one is empty or Shift is held. @param {SheetView} view @param {[number, number]} point @param {boolean} insists */
  #click(view, point, insists) {
    const { desk } = this;
    const fills = desk.fillable && (insists || (desk.chosen?.plain === '' && !desk.chosen.typed));
    const marked = desk.judgement
      .printedOn(view.sheet.page.number)
      .filter(([, place]) => boxesOf(view.sheet, place).some((box) => contains(box, point)));
    const [part] = marked.find(([it]) => it === desk.chosen) ?? marked[0] ?? [];
    const index = view.sheet.words().findIndex(({ box }) => contains(box, point));
    if (part && !fills) {
      desk.choose(part);
      this.goToValue?.();
    } else if (index >= 0) {
      this.#fill(this.#wordsAt(view, index));
    }
  }

  /** @param {SheetView} view @param {number} index */
  #wordsAt({ sheet }, index) {
    const { fillable } = this.desk;
    return fillable && readingOf(fillable.spec) ? phraseAt(sheet, index) : sheet.words().slice(index, index + 1);
  }

  /** @param {Word[]} words */
  #fill(words) {
    const slot = this.desk.fillable;
    if (!slot || words.length === 0) return;
    this.desk.type(slot.part, slot.spec, textOf(words));
    this.goToValue?.();
  }

  get hasFocus() {
    return document.activeElement === this.scroller;
  }

  /** Takes the keyboard to the words, at the chosen value if that is printed. */
  focus() {
    this.scroller.focus();
    const place = this.#places[this.#placeNumber] ?? this.#suggested[0];
    const view = (place && this.#views.find(({ sheet }) => boxesOf(sheet, place).length > 0)) ?? this.#inSight;
    const [[left, top, , bottom] = [0, 0, 0, 0]] = place && view ? boxesOf(view.sheet, place) : [];
    const index = Math.max(
      0,
      view?.sheet.words().findIndex(({ box }) => contains(box, [left, (top + bottom) / 2])) ?? 0,
    );
    if (view) this.#moveCursor({ view, anchor: index, index });
  }

  /** @param {{view: SheetView, anchor: number, index: number}} cursor */
  #moveCursor(cursor) {
    const { view, anchor, index } = cursor;
    const words = view.sheet.words().slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
    this.#cursor = cursor;
    this.blocks.draw(view.element);
    this.#select({ view, words });
    this.#scrollTo(view.element.querySelector('.mark.picked'));
    fill(this.#spoken, visible(textOf(words)));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey || event.target !== this.scroller) return;
    if (key === 'Escape') return this.goToValue?.();
    if (!this.#cursor || !this.#selection?.words.length) return;
    const { view, anchor, index } = this.#cursor;
    if (key !== 'Enter' && !key.startsWith('Arrow')) return;
    event.preventDefault();
    if (key === 'Enter') return this.#fill(anchor === index ? this.#wordsAt(view, index) : this.#selection.words);
    const next = stepped(view.sheet.words(), index, key);
    if (next >= 0) return this.#moveCursor({ view, anchor: shiftKey ? anchor : next, index: next });
    const isBack = key === 'ArrowLeft' || key === 'ArrowUp';
    const [at, hasWords] = [
      this.#views.indexOf(view),
      (/** @type {SheetView} */ { sheet }) => sheet.words().length > 0,
    ];
    const other = isBack ? this.#views.slice(0, at).findLast(hasWords) : this.#views.slice(at + 1).find(hasWords);
    const edge = isBack && other ? other.sheet.words().length - 1 : 0;
    if (other && !shiftKey) this.#moveCursor({ view: other, anchor: edge, index: edge });
  }
}
