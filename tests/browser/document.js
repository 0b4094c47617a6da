// The document beside the form: its pages, its marks, and picking words from it.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { claim, claimPages } from './documents.js';
import { scene } from './scene.js';

scene('a value leads to its place and back, and words fill it, at any zoom and turn', async ({ office, arrive }) => {
  const [record, ada] = [await office.claim(claim({ total: '50.00' })), await arrive('ada')];
  const { mouse } = ada.page;
  await ada.open(record);
  await ada.seesMark('chosen', '50.00');
  await ada.page.waitForSelector('[aria-label="Page 2"] img.loaded');
  await mouse.click(...(await ada.pointAt('182.90', 2)));
  await ada.sees('No open findings');
  await ada.seesMark('chosen', '182.90');

  await ada.press('Alt+u', 'Alt+.');
  await mouse.click(...(await ada.pointAt('April', 1)));
  assert.equal(await ada.focused(), 'Date');
  await mouse.click(...(await ada.pointAt('May', 2)));
  await ada.sees('Read as 2 May 2026');

  await ada.press('Alt+u', 'Alt+,');
  await (await ada.field('Note')).focus();
  const [x, y] = await ada.pointAt('Berlin', 1);
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x - 45, y + 1, { steps: 3 });
  await mouse.up();
  assert.equal(await ada.value('Note'), 'Berlin Mitte');
});

scene("a document's text is never markup, and cannot turn itself around", async ({ office, arrive }) => {
  const active = '<img/src=x/onerror=alert(1)>';
  const mark = office.prepare(claim({ payee: `${active}\u202e` }));
  const text = `Café 請求書 🧾 ${active}\r\n${claimPages(mark, '\u202eTOTAL 182.90').flat().join('\n').replaceAll('|', '  ')}`;
  const [record, ada] = [await office.upload(`${active}.txt`, text), await arrive('ada')];
  await ada.open(record);
  assert.equal(await ada.value('Payee'), `${active}⟨U+202E⟩`);
  await (await ada.field('Total claimed')).focus();
  await ada.seesMark('chosen', '182.90');
  assert.ok((await ada.pointAt('⟨U+202E⟩TOTAL', 1))[0] < (await ada.pointAt('182.90', 1))[0]);
  await ada.sees(active, '.sheet');
  assert.equal(await ada.page.$('img'), null);
  const markup = () => {
    try {
      document.createElement('p').innerHTML = 'x';
    } catch (error) {
      return error.name;
    }
  };
  assert.equal(await ada.page.evaluate(markup), 'TypeError');
  ada.faults = ada.faults.filter((fault) => !/Trusted/i.test(fault));
});

/** A JPEG of 600 by 400 as it is shown, with a red patch at its total. Its pixels are turned, and EXIF turns them back. */
async function photo(page, orientation, mark) {
  const url = await page.evaluate(
    (isSideways, words) => {
      const canvas = Object.assign(
        document.createElement('canvas'),
        isSideways ? { width: 400, height: 600 } : { width: 600, height: 400 },
      );
      const pen = canvas.getContext('2d');
      pen.setTransform(...(isSideways ? [0, -1, 1, 0, 0, 600] : [-1, 0, 0, -1, 600, 400]));
      pen.fillStyle = 'white';
      pen.fillRect(0, 0, 600, 400);
      pen.fillStyle = 'red';
      pen.fillRect(400, 300, 100, 30);
      pen.fillText(words, 40, 40);
      return canvas.toDataURL('image/jpeg');
    },
    orientation === 6,
    mark,
  );
  const jpeg = Buffer.from(url.split(',')[1], 'base64');
  const exif = Buffer.from(
    `ffe100224578696600004d4d002a0000000800010112000300000001000${orientation}000000000000`,
    'hex',
  );
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}

scene(
  'on a photo that EXIF turns, the mark is on the value, whichever way its layout was measured',
  async ({ office, arrive }) => {
    const ada = await arrive('ada');
    const cases = [
      ['shown', 6, [600, 400], (x, y) => [x, y]],
      ['sideways', 6, [400, 600], (x, y) => [y, 600 - x]],
      ['upside-down', 3, [600, 400], (x, y) => [600 - x, 400 - y]],
    ];
    for (const [name, orientation, [width, height], measured] of cases) {
      const mark = office.prepare(claim());
      const word = (content, offset, x, y) => {
        const polygon = [measured(x, y), measured(x + 100, y), measured(x + 100, y + 30), measured(x, y + 30)].flat();
        return { content, polygon, span: { offset, length: content.length } };
      };
      const [content, words] = [`${mark}\n182.90`, [word(mark, 0, 40, 20), word('182.90', mark.length + 1, 400, 300)]];
      const pages = [{ pageNumber: 1, width, height, words, spans: [{ offset: 0, length: content.length }] }];
      await office.write(`${name}.jpg`, await photo(ada.page, orientation, mark));
      await office.write(`${name}.layout.json`, JSON.stringify({ content, pages }));
      const [line] = (
        await office.xtask('run', 'claim', `${name}.jpg`, '--json', '--actor', 'robot', ...office.modelOptions)
      ).split('\n');
      await ada.open({ ...JSON.parse(line), name });
      await (await ada.field('Total claimed')).focus();
      await ada.page.waitForSelector('.sheet img.loaded');
      const [red, green, proportion] = await ada.page.evaluate(() => {
        const image = document.querySelector('.sheet img');
        const [box, whole] = [document.querySelector('.mark.chosen'), image].map((it) => it.getBoundingClientRect());
        const pen = new OffscreenCanvas(whole.width, whole.height).getContext('2d');
        pen.drawImage(image, 0, 0, whole.width, whole.height);
        const { data } = pen.getImageData(
          box.left + box.width / 2 - whole.left,
          box.top + box.height / 2 - whole.top,
          1,
          1,
        );
        return [data[0], data[1], whole.width / whole.height];
      });
      assert.deepEqual([red > 200, green < 60, proportion.toFixed(2)], [true, true, '1.50'], name);
    }
  },
);

scene('a duplicate opens beside its twin', async ({ office, arrive }) => {
  const sample = (name) => readFile(`examples/samples/supplier_invoice/${name}`);
  const reply = String(await sample('right.json'));
  office.prepare(reply, 'NL-2026-0417');
  const first = await office.upload('april/invoice.pdf', await sample('source.pdf'), 'supplier_invoice');
  await office.call('bo', 'POST', `${first.path}/submit`);
  office.prepare(reply.replace('Handbook', 'Manual'), 'NL-2026-0417');
  const [second, ada] = [
    await office.upload('mail/invoice.txt', await sample('source.txt'), 'supplier_invoice'),
    await arrive('ada'),
  ];
  await ada.open(second);
  await ada.sees('Another document has the same');
  await ada.sees('Duplicate of april/invoice.pdf');
  await ada.sees('Handbook of bookkeeping in the other, Manual of bookkeeping in this one');
  await (await ada.field('Total due')).focus();
  await ada.until(() => document.querySelectorAll('.mark.chosen').length === 2);
  await ada.audit();
});
