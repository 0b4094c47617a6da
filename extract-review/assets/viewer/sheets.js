// A document's pages as sheets of words with boxes. Text that has no boxes is set in a font of fixed width, so that it
// can be marked, zoomed and picked from like any page.

import { visible } from '../ui/text.js';

/** @import {Box, Page, Place} from '../types.js' */

/** `bytes` is its part of the source's text, on a sheet that was set here. @typedef {{text: string, row: number, box: Box, bytes?: [number, number]}} Word */
/** @typedef {{page: Page, width: number, height: number, isSet: boolean, words: () => Word[]}} Sheet */

const [LETTER, LINE, MARGIN] = [6, 14, 28];
const [FEWEST_COLUMNS, MOST_COLUMNS, LINES_A_SHEET] = [72, 130, 70];
const A4 = [595, 842];
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/u;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Hebrew}\p{sc=Arabic}]/u;

/** @param {Page} page @returns {Sheet[]} */
export function sheetsOf(page) {
  const set = page.text === null ? [] : setSheets(page, page.text);
  if (!page.has_image && page.text !== null) return set;
  const [across = 1, down = 1] = page.size ?? A4;
  const [width, height] = page.orientation > 4 ? [down, across] : [across, down];
  const words = once(() => page.words.map(([text, row, box]) => ({ text, row, box: upright(box, page.orientation) })));
  return [{ page, width: 1000, height: (1000 * height) / width, isSet: false, words }, ...set];
}

/** The boxes of a place on one sheet. @param {Sheet} sheet @param {Place} place @returns {Box[]} */
export function boxesOf({ page, isSet, words }, [number, start, end, regions]) {
  if (!isSet) return regions.filter(([on]) => on === page.number).map(([, box]) => upright(box, page.orientation));
  if (number !== page.number) return [];
  const covered = words().filter(({ bytes }) => bytes && bytes[0] < end && start < bytes[1]);
  return [...Map.groupBy(covered, ({ row }) => row).values()].map(around);
}

/** @param {Word[]} words @returns {Box} */
function around(words) {
  const edges = (/** @type {0 | 1 | 2 | 3} */ edge) => words.map(({ box }) => box[edge]);
  return [Math.min(...edges(0)), Math.min(...edges(1)), Math.max(...edges(2)), Math.max(...edges(3))];
}

/** A box on a photo as it is stored, for the photo as its EXIF orientation has it shown. @param {Box} box @param {number} orientation @returns {Box} */
function upright(box, orientation) {
  const [left, top, right, bottom] = orientation > 4 ? [box[1], box[0], box[3], box[2]] : box;
  const [x, y] = [[2, 3, 6, 7].includes(orientation), [3, 4, 7, 8].includes(orientation)];
  return [x ? 1 - right : left, y ? 1 - bottom : top, x ? 1 - left : right, y ? 1 - top : bottom];
}

/** @param {Page} page @param {string} text @returns {Sheet[]} */
function setSheets(page, text) {
  const encoder = new TextEncoder();
  /** @type {{text: string, from: number, to: number, bytes: [number, number]}[][]} */
  const lines = [[]];
  let [byte, column, columns] = [page.start, 0, FEWEST_COLUMNS];
  for (const [piece] of text.trimEnd().matchAll(/\s|\S{1,60}/gu)) {
    const isAscii = /^[ -~]*$/.test(piece);
    const start = byte;
    byte += isAscii ? piece.length : encoder.encode(piece).length;
    const width = isAscii
      ? piece.length
      : [...visible(piece)].reduce((sum, letter) => sum + (WIDE.test(letter) ? 2 : /\p{M}/u.test(letter) ? 0 : 1), 0);
    const isWord = piece.trim() !== '';
    if (piece === '\n' || (isWord && column > 0 && column + width > MOST_COLUMNS)) {
      lines.push([]);
      column = 0;
    }
    if (isWord) {
      lines.at(-1)?.push({ text: piece, from: column, to: column + width, bytes: [start, byte] });
      column += width;
      columns = Math.max(columns, column);
    } else if (piece !== '\n') {
      column += piece === '\t' ? 8 - (column % 8) : 1;
    }
  }
  return Array.from({ length: Math.ceil(lines.length / LINES_A_SHEET) }, (_, number) => {
    const own = lines.slice(number * LINES_A_SHEET, (number + 1) * LINES_A_SHEET);
    const [width, height] = [columns * LETTER + 2 * MARGIN, own.length * LINE + 2 * MARGIN];
    const [x, y] = [
      (/** @type {number} */ at) => (MARGIN + at * LETTER) / width,
      (/** @type {number} */ at) => (MARGIN + at * LINE) / height,
    ];
    /** @type {() => Word[]} */
    const words = () =>
      own.flatMap((line, row) => {
        const isMirrored = RIGHT_TO_LEFT.test(line.map((word) => word.text).join(''));
        return line.map(({ text: word, from, to, bytes }) => {
          const [left, right] = isMirrored ? [columns - to, columns - from] : [from, to];
          return {
            text: word,
            row,
            bytes,
            box: /** @type {Box} */ ([x(left), y(row + 0.08), x(right), y(row + 0.92)]),
          };
        });
      });
    return { page, width, height, isSet: true, words: once(words) };
  });
}

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {T | undefined} */
  let made;
  return () => {
    made ??= make();
    return made;
  };
}
