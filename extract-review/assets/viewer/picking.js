// Choosing words on a sheet, by the pointer or by the arrow keys.

/** @import {Box} from '../types.js' */
/** @import {Sheet, Word} from './sheets.js' */

/** A point this near to a box, as a fraction of the page, counts as on it. */
const SLACK = 0.003;

/** @param {Box} box @param {[number, number]} point */
export function contains([left, top, right, bottom], [x, y]) {
  return left - SLACK <= x && x <= right + SLACK && top - SLACK <= y && y <= bottom + SLACK;
}

/** @param {[number, number]} from @param {[number, number]} to @returns {Box} */
export function spanned(from, to) {
  return [Math.min(from[0], to[0]), Math.min(from[1], to[1]), Math.max(from[0], to[0]), Math.max(from[1], to[1])];
}

/** The words that a dragged rectangle touches. One that only grazes a line above or below leaves that out. @param {Sheet} sheet @param {Box} area */
export function wordsIn(sheet, [left, top, right, bottom]) {
  return sheet.words().filter(({ box }) => {
    const margin = (box[3] - box[1]) / 5;
    return box[0] < right && left < box[2] && box[1] + margin <= bottom && top <= box[3] - margin;
  });
}

/** The word at `index`, with the others that print one amount or date together with it. @param {Sheet} sheet @param {number} index */
export function phraseAt(sheet, index) {
  const phrase = sheet.isSet ? undefined : sheet.page.phrases.find(([first, last]) => first <= index && index <= last);
  const [first, last] = phrase ?? [index, index];
  return sheet.words().slice(first, last + 1);
}

/** @param {Word[]} words */
export function textOf(words) {
  return words
    .map(({ text, bytes }, index) =>
      index === 0 || (bytes && bytes[0] === words[index - 1]?.bytes?.[1]) ? text : ` ${text}`,
    )
    .join('');
}

/** The index of the word that an arrow key leads to, or -1 at the sheet's edge. @param {Word[]} words @param {number} index @param {string} key */
export function stepped(words, index, key) {
  const here = words[index];
  if (!here) return -1;
  if (key === 'ArrowLeft' || key === 'ArrowRight') {
    const next = index + (key === 'ArrowLeft' ? -1 : 1);
    return words[next] ? next : -1;
  }
  const row = (
    key === 'ArrowUp' ? words.findLast((word) => word.row < here.row) : words.find((word) => word.row > here.row)
  )?.row;
  const middle = (/** @type {Word} */ { box }) => (box[0] + box[2]) / 2;
  const distance = (/** @type {Word} */ word) => Math.abs(middle(word) - middle(here));
  const [nearest] = words.filter((word) => word.row === row).sort((a, b) => distance(a) - distance(b));
  return nearest ? words.indexOf(nearest) : -1;
}
