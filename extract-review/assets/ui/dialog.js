// Dialogs, and short notices that go by themselves.

import { fill, h, newId } from './dom.js';
import { sentence } from './text.js';

/**
 * Shows a dialog until it is closed or its `act` succeeds, and tells which. If the act fails, what was typed stays.
 * @param {{title: string, body: import('./dom.js').Child[], verb?: string, act?: () => Promise<unknown>}} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, verb, act }) {
  const [id, fault] = [newId(), h('p', { class: 'fault', role: 'alert' })];
  const go = h('button', { class: 'primary' }, verb);
  const cancel = h('button', { type: 'button', click: () => dialog.close() }, act ? 'Cancel' : 'Close');
  const submit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    go.disabled = true;
    try {
      await act?.();
      dialog.close('done');
    } catch (error) {
      fill(fault, sentence(error));
    } finally {
      go.disabled = false;
    }
  };
  // Without a field, the keyboard needs the body itself, to scroll it.
  const content = h('div', { class: 'content', tabindex: act ? undefined : 0 }, body, fault);
  const buttons = h('div', { class: 'buttons' }, cancel, act && go);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': id },
    h('form', { submit }, h('h2', { id }, title), content, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'done');
    });
  });
}

const NOTICE_MS = 5000;
const notices = h('div', { class: 'notices', role: 'status' });
document.body.append(notices);

/** @param {string} words */
export function notify(words) {
  const notice = h('p', {}, words);
  fill(notices, notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}
