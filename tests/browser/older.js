// A store of the first release, in the service and in the offline file.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { claim } from './documents.js';
import { Office } from './office.js';
import { scene } from './scene.js';

scene('records of a format 1 store show their text, and can be edited', async ({ arrive }) => {
  const input = readFileSync('tests/release/store.sql');
  const office = await Office.open(({ folder }) => execFileSync('sqlite3', ['records.db'], { cwd: folder, input }));
  try {
    const ada = await arrive('ada', office);
    await ada.click('in/flagged.txt');
    await ada.sees('Harbour', '.sheet');
    await (await ada.field('Total')).focus();
    await ada.page.mouse.click(...(await ada.pointAt('9.50', 1)));
    await ada.save();
    await ada.sees('No open findings');

    await ada.press('Alt+q');
    await ada.click('in/scan.png');
    await ada.page.waitForSelector('.sheet img.loaded');
    await ada.go({ view: 'all', q: 'purchase' });
    await ada.click('in/purchase.txt');
    assert.notEqual(await ada.value('Sku'), '', 'a type that the service lacks is shown from its value');
  } finally {
    await office.close();
  }
});

scene('the offline file has the same views, changes nothing and connects to nothing', async ({ office, arrive }) => {
  const record = await office.claim(claim({ payee: '</script><!--', total: '50.00' }));
  await office.xtask('review', '--flagged', '--document', 'claim', '--images', '4', '--out', 'copy.html');
  const [reader, requests] = [await arrive(), []];
  reader.page.on('request', (request) => /^(data|file):/.test(request.url()) || requests.push(request.url()));
  await reader.page.goto(String(pathToFileURL(`${office.folder}/copy.html`)));
  await reader.sees('To edit these records, run cargo xtask serve');
  await reader.page.type('[type=search]', record.name.replace('.pdf', ' deposit'));
  await reader.until(() => document.querySelectorAll('.rows li').length === 1 && location.hash.includes('deposit'));
  await reader.click(record.name);
  await reader.sees('The difference is 132.90', '.note');
  assert.equal(await reader.value('Payee'), '</script><!--');
  await reader.press('Alt+n');
  await reader.seesMark('chosen', '50.00');
  await reader.page.waitForSelector('.sheet img.loaded');
  assert.equal(await reader.page.$('.form :is(input, textarea, select):not([readonly]), .form button'), null);
  await reader.audit();
  await reader.press('Alt+y');
  await reader.sees('erp uploaded the file', 'dialog');
  assert.deepEqual(requests, []);
});
