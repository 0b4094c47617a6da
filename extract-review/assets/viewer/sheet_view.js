// One sheet on the screen: its image or its words, and the marks on them.

import { fill, h, svg } from '../ui/dom.js';
import { visible } from '../ui/text.js';

/** @import {Box} from '../types.js' */
/** @import {Sheet} from './sheets.js' */

/** @typedef {{box: Box, style: string}} Mark */

/** How long a page must stay near the screen before its image is asked for, so that scrolling past it costs nothing. */
const IMAGE_DELAY_MS = 80;

export class SheetView {
  #paper = h('div', { class: 'paper' });
  #marks = h('div', { class: 'marks' });
  #timer = 0;
  #turns = 0;
  isDrawn = false;

  /** @param {Sheet} sheet @param {string | undefined} image Its address. */
  constructor(sheet, image) {
    this.sheet = sheet;
    this.image = image;
    this.element = h(
      'div',
      { class: sheet.isSet ? 'sheet set' : 'sheet', role: 'group', 'aria-label': `Page ${sheet.page.number}` },
      this.#paper,
    );
    this.turn(0);
  }

  /** @param {number} turns Quarter turns to the right. */
  turn(turns) {
    this.#turns = turns;
    const { width, height } = this.sheet;
    const ratio = turns % 2 ? height / width : width / height;
    this.element.style.aspectRatio = String(ratio);
    const [across, down] = turns % 2 ? [100 / ratio, 100 * ratio] : [100, 100];
    Object.assign(this.#paper.style, { width: `${across}%`, height: `${down}%`, rotate: `${turns * 90}deg` });
  }

  draw() {
    this.isDrawn = true;
    const { width, height } = this.sheet;
    // Each word is an element of its own, so that none can turn its neighbours around.
    const words = this.sheet.words().map(({ text, box: [left, top, right, bottom] }) => {
      const size = (bottom - top) * height;
      const place = { x: left * width, y: bottom * height - 0.22 * size, 'font-size': 0.85 * size };
      return svg(
        'text',
        { ...place, textLength: (right - left) * width, lengthAdjust: 'spacingAndGlyphs' },
        `${visible(text)}`,
      );
    });
    fill(
      this.#paper,
      svg('svg', { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'none' }, words),
      this.#marks,
    );
    if (this.image) this.#timer = setTimeout(() => this.#load(), IMAGE_DELAY_MS);
  }

  #load() {
    const load = () => {
      image.classList.add('loaded');
      if (this.sheet.page.size) return;
      this.sheet.height = (this.sheet.width * image.naturalHeight) / image.naturalWidth;
      this.turn(this.#turns);
    };
    const error = () =>
      image.replaceWith(
        h('p', { class: 'missing' }, 'The picture of this page could not be loaded, so only its text is shown.'),
      );
    /** @type {HTMLImageElement} */
    const image = h('img', {
      src: this.image,
      alt: `Page ${this.sheet.page.number} as it is printed`,
      draggable: 'false',
      load,
      error,
    });
    this.#marks.before(image);
  }

  clear() {
    this.isDrawn = false;
    clearTimeout(this.#timer);
    fill(this.#paper);
    fill(this.#marks);
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    const elements = marks.map(({ box: [left, top, right, bottom], style }) => {
      const element = h('div', { class: `mark ${style}` });
      const [x, y, width, height] = [left, top, right - left, bottom - top].map((share) => `${100 * share}%`);
      Object.assign(element.style, { left: x, top: y, width, height });
      return element;
    });
    fill(this.#marks, elements);
  }

  /** Where a pointer is on the page, as fractions of its upright size. @param {MouseEvent} event @returns {[number, number]} */
  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    /** @type {[number, number]} */
    let point = [(clientX - left) / width, (clientY - top) / height];
    for (let turn = 0; turn < this.#turns; turn += 1) point = [point[1], 1 - point[0]];
    return point;
  }
}
