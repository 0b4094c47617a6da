// How long a record of 2,000 rows and 100 pages takes to open, and to answer a key. `.ci/browser speed` runs this.

import { Clerk, launch } from './clerk.js';
import { longClaim } from './documents.js';
import { Office } from './office.js';

const [OPENINGS, TYPED] = [7, 'The quick brown fox jumps over the lazy dog'];

function report(what, times) {
  times.sort((a, b) => a - b);
  console.log(
    `${what}: median ${times[times.length >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms, of ${times.length}`,
  );
}

/** In the page: the time from going to an address until each of these selectors has been drawn. */
async function timeToDraw(hash, selectors) {
  const [start, times] = [performance.now(), []];
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  location.assign(hash);
  for (const selector of selectors) {
    while (!document.querySelector(selector)) await frame();
    await frame();
    times.push(performance.now() - start);
  }
  return times;
}

const office = await Office.open();
const browser = await launch();
try {
  const { file, reply } = longClaim('bench', 2000);
  office.prepare(reply, 'bench-1');
  const [record, ada] = [await office.upload('long.pdf', file), await Clerk.arrive(browser, office, 'ada')];
  const stages = {
    'form and table': '.row input',
    'words and marks of the page': '.sheet .mark',
    'picture of the page': '.sheet img.loaded',
  };
  const openings = [];
  for (let round = 0; round < OPENINGS; round += 1) {
    await ada.go({});
    await ada.sees('long.pdf', '.rows');
    openings.push(await ada.page.evaluate(timeToDraw, `#document=claim&id=${record.id}`, Object.values(stages)));
  }
  for (const [index, stage] of Object.keys(stages).entries())
    report(
      `opening, until the ${stage}`,
      openings.map((times) => times[index]),
    );

  await (await ada.field('Name, row 1990')).focus();
  await ada.page.evaluate(() => {
    window.delays = [];
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))),
    );
  });
  await ada.page.keyboard.type(TYPED, { delay: 120 });
  report('from a key to the next frame', await ada.page.evaluate(() => delays));
  await ada.settles();

  const checks = [];
  for (const digit of '12345') {
    await ada.fill('Amount, row 1990', digit);
    const start = performance.now();
    await ada.settles();
    checks.push(performance.now() - start);
  }
  report('from the last key to the findings, with the pause of 200 ms', checks);
} finally {
  await browser.close();
  await office.close();
}
