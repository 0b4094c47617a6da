// The keys: what each does, and how it is shown.

import { ask } from './dialog.js';
import { h } from './dom.js';

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** @satisfies {Record<string, [keys: string, does: string]>} */
const KEYS = {
  submit: ['Ctrl+Enter', 'Submit, and open the next record'],
  save: ['Ctrl+S', 'Save'],
  undo: ['Alt+Z', 'Undo the last change'],
  nextFinding: ['Alt+N', 'Go to the next finding'],
  previousFinding: ['Alt+P', 'Go to the previous finding'],
  confirm: ['Alt+C', 'Confirm the value'],
  accept: ['Alt+A', 'Take the suggestion, or insert the missed row'],
  waive: ['Alt+W', 'Waive the finding'],
  reject: ['Alt+R', 'Reject the document'],
  insertBelow: ['Alt+I', 'Insert a row below'],
  insertAbove: ['Alt+Shift+I', 'Insert a row above'],
  moveUp: ['Alt+↑', 'Move the row up'],
  moveDown: ['Alt+↓', 'Move the row down'],
  removeRow: ['Alt+X', 'Remove the row'],
  document: ['Alt+O', 'Go to the document, or back to the value'],
  nextPlace: ['Alt+L', 'Show the next place that prints the value'],
  zoomIn: ['Alt+.', 'Zoom in'],
  zoomOut: ['Alt+,', 'Zoom out'],
  rotate: ['Alt+U', 'Rotate the pages'],
  history: ['Alt+Y', 'Show the history'],
  nextRecord: ['Alt+J', 'Open the next record'],
  previousRecord: ['Alt+K', 'Open the previous record'],
  queue: ['Alt+Q', 'Go to the queue'],
  help: ['F1', 'Show the keys'],
};

/** @type {[keys: string, does: string][]} */
const LOCAL_KEYS = [
  ['Enter', 'In a value: go to the next one. Shift+Enter breaks a line'],
  ['↑ ↓', 'In the queue or a table: go to the row above or below'],
  ['← → ↑ ↓', 'In the document: choose a word, or several with Shift. Enter fills the value in'],
  ['/', 'In the queue: search'],
];

/** @typedef {keyof typeof KEYS} Command */

/** @type {Record<string, string>} */
const KEY_OF_CODE = { ArrowUp: '↑', ArrowDown: '↓', Period: '.', Comma: ',', NumpadEnter: 'Enter' };

/** The command that a key press gives. @param {KeyboardEvent} event */
export function commandOf(event) {
  // Option alone types letters on a Mac, as Ctrl with Alt does elsewhere.
  const [alt, ctrl] = IS_MAC ? [event.altKey && event.ctrlKey, event.metaKey] : [event.altKey, event.ctrlKey];
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : undefined;
  const key = letter ?? KEY_OF_CODE[event.code] ?? event.code.replace(/^Key/, '');
  const pressed = `${ctrl ? 'Ctrl+' : ''}${alt ? 'Alt+' : ''}${event.shiftKey ? 'Shift+' : ''}${key}`;
  return /** @type {Command[]} */ (Object.keys(KEYS)).find((command) => KEYS[command][0] === pressed);
}

/** @param {string} keys */
function spelled(keys) {
  return IS_MAC ? keys.replace('Ctrl+', '⌘').replace('Alt+', '⌃⌥').replace('Shift+', '⇧') : keys;
}

/**
 * A button that shows its key.
 * @param {string} label
 * @param {Command} command
 * @param {() => unknown} click
 * @param {string} [style]
 */
export function keyButton(label, command, click, style) {
  const key = h('kbd', { 'aria-hidden': 'true' }, spelled(KEYS[command][0]));
  return h('button', { type: 'button', class: style, 'data-command': command, click }, label, key);
}

/**
 * A button with a symbol, which names itself and its key when it is pointed at.
 * @param {string} symbol
 * @param {Command} command
 * @param {() => unknown} click
 */
export function symbolButton(symbol, command, click) {
  const [keys, does] = KEYS[command];
  const title = `${does} (${spelled(keys)})`;
  return h(
    'button',
    { type: 'button', class: 'symbol', 'data-command': command, 'aria-label': does, title, click },
    symbol,
  );
}

export function showKeys() {
  const row = (/** @type {string[]} */ [keys = '', does]) =>
    h('div', {}, h('dt', {}, h('kbd', {}, spelled(keys))), h('dd', {}, does));
  return ask({ title: 'Keys', body: [h('dl', { class: 'keys' }, [...Object.values(KEYS), ...LOCAL_KEYS].map(row))] });
}
