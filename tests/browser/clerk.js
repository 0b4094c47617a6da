// A person at a browser, who finds things by their labels and words.

import assert from 'node:assert/strict';
import axe from 'axe-core';
import puppeteer from 'puppeteer-core';

export const IS_FIREFOX = process.env.REVIEW_BROWSER === 'firefox';

export function launch() {
  const executablePath = process.env.REVIEW_BROWSER_PATH;
  // Chromium's sandbox cannot start in most containers, and the pages are this repository's own.
  return puppeteer.launch(
    IS_FIREFOX ? { browser: 'firefox', executablePath } : { executablePath, args: ['--no-sandbox'] },
  );
}

export class Clerk {
  /** Uncaught errors, and what the content security policy has stopped. */
  faults = [];

  /** A browser profile of its own, signed in as `name` if there is one. */
  static async arrive(browser, office, name) {
    const clerk = Object.assign(new Clerk(), { office, name, context: await browser.createBrowserContext() });
    clerk.page = await clerk.context.newPage();
    clerk.page.on('pageerror', (error) => clerk.faults.push(error.message));
    clerk.page.on(
      'console',
      (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && clerk.faults.push(line.text()),
    );
    await clerk.page.setViewport({ width: 1366, height: 860 });
    if (!name) return clerk;
    await clerk.page.goto(office.url);
    await clerk.page.type('input[name=secret]', office.secrets[name]);
    await Promise.all([clerk.page.waitForNavigation(), clerk.page.click('button')]);
    await clerk.page.waitForSelector('.tabs a');
    return clerk;
  }

  /** Waits until `condition` holds in the page, and otherwise says what the page shows. */
  async until(condition, ...parameters) {
    try {
      return await this.page.waitForFunction(condition, { polling: 25, timeout: 30_000 }, ...parameters);
    } catch (cause) {
      const shown = await this.page.evaluate(() => document.body.textContent.slice(0, 3000));
      throw new Error(`never true: ${condition} of ${parameters}\n${this.faults}\n${shown}`, { cause });
    }
  }

  async go(address) {
    await this.page.evaluate((hash) => location.assign(`#${hash}`), String(new URLSearchParams(address)));
  }

  async open({ document, id, name }) {
    await this.go({ document, id });
    await this.sees(name, '.record h1');
    await this.page.waitForSelector('.sheet, .source-notes p');
    await this.settles();
  }

  sees(words, within = 'body') {
    return this.until(
      (text, selector) => [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text)),
      words,
      within,
    );
  }

  seesNo(words, within = 'body') {
    return this.until(
      (text, selector) => [...document.querySelectorAll(selector)].every((it) => !it.textContent.includes(text)),
      words,
      within,
    );
  }

  /** Waits until the gates have seen what was typed. */
  settles() {
    return this.until(() => document.querySelector('.record:not([data-waiting])'));
  }

  async field(label) {
    // Firefox sends no focus events to a window that is behind another.
    if (IS_FIREFOX) await this.page.bringToFront();
    const find = (name) =>
      [...document.querySelectorAll('.form :is(input, textarea, select)')].find(
        (it) => (it.labels[0]?.textContent ?? it.ariaLabel) === name,
      );
    return this.until(find, label);
  }

  async value(label) {
    return (await this.field(label)).evaluate((field) => field.value);
  }

  /** The label of the field that has the keyboard. */
  focused() {
    return this.page.evaluate(
      () => document.activeElement.labels?.[0]?.textContent ?? document.activeElement.ariaLabel,
    );
  }

  /** Types over a field. */
  async fill(label, text) {
    await (await this.field(label)).focus();
    await this.press('Control+a', 'Backspace');
    await this.page.keyboard.type(text);
  }

  async choose(label, choice) {
    const field = await this.field(label);
    await field.focus();
    await field.select(
      await field.evaluate((it, words) => [...it.options].find((option) => option.text === words).value, choice),
    );
  }

  async press(...chords) {
    for (const keys of chords.map((chord) => chord.split('+'))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
  }

  /** Clicks the last button or link whose name begins with `words`, which in a dialog is the dialog's. */
  async click(words) {
    const find = (text) =>
      [...document.querySelectorAll('button, a')].findLast((it) => (it.ariaLabel ?? it.textContent).startsWith(text));
    await (await this.until(find, words)).click();
  }

  async save() {
    await this.press('Control+s');
    await this.seesNo('Not saved yet');
    await this.settles();
    assert.equal(await this.page.$eval('.actions .fault', (fault) => fault.textContent), '');
  }

  /** The middle of a word of the document on the screen, once its page is scrolled to. */
  async pointAt(word, page) {
    await this.page.$eval(`.sheet[aria-label="Page ${page}"]`, (sheet) => sheet.scrollIntoView());
    const text = await this.until(
      (wanted) => [...document.querySelectorAll('.sheet text')].find((it) => it.textContent === wanted),
      word,
    );
    return text.evaluate((element) => {
      element.scrollIntoView({ block: 'center', inline: 'center' });
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left + width / 2, top + height / 2];
    });
  }

  /** Waits until a mark of this style is in sight, and lies on `word`. */
  seesMark(style, word) {
    const liesOn = (selector, wanted) => {
      const [mark, pane] = [document.querySelector(selector), document.querySelector('.pages')].map((it) =>
        it?.getBoundingClientRect(),
      );
      const holds = (box, [x, y]) => box && box.left < x && x < box.right && box.top < y && y < box.bottom;
      return [...document.querySelectorAll('.sheet text')].some((text) => {
        const { left, top, width, height } = text.getBoundingClientRect();
        return (
          text.textContent === wanted && [mark, pane].every((box) => holds(box, [left + width / 2, top + height / 2]))
        );
      });
    };
    return this.until(liesOn, `.mark.${style}`, word);
  }

  /** Fails on any finding of axe-core that is more than minor. */
  async audit() {
    await this.page.evaluate(axe.source);
    const found = await this.page.evaluate(async () => {
      const { violations } = await axe.run({ preload: false });
      return violations.filter(({ impact }) => impact !== 'minor').map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    });
    assert.deepEqual(found, []);
  }
}
