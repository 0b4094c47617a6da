// Typed work outlasts a reload, a lost connection, the end of a sign-in and a colleague's save.

import assert from 'node:assert/strict';
import { claim, ITEMS } from './documents.js';
import { scene } from './scene.js';

scene('two reviewers see each other, and their edits are merged unless they collide', async ({ office, arrive }) => {
  const [record, ada, bo] = [await office.claim(), await arrive('ada'), await arrive('bo')];
  await ada.open(record);
  await bo.go({ q: record.name });
  await bo.sees('Open by ada');
  await bo.open(record);
  await bo.sees('ada has this open');

  await bo.fill('Note', 'From Bo');
  await bo.fill('Name, row 3', 'Supper');
  await bo.fill('Nights', '4');
  await ada.fill('Note', 'From Ada');
  await (await ada.field('Name, row 1')).focus();
  await ada.press('Alt+Shift+i');
  await ada.page.keyboard.type('Map\n0');
  await ada.save();

  await bo.press('Control+s');
  await bo.sees('Items, row 1: added Map, 0', '.banner');
  await bo.sees('ada saved From Ada, while you wrote From Bo.');
  await bo.audit();
  await bo.page.reload();
  await bo.click('Keep mine');
  await bo.save();
  const { value } = await office.stored(record);
  assert.deepEqual(
    [value.note, value.nights, value.items.map(({ name }) => name)],
    ['From Bo', 4, ['Map', 'Train ticket', 'Hotel', 'Supper']],
  );
  assert.deepEqual(await office.trail(record), ['patch ada', 'patch bo']);
  await ada.sees('Nights: from 2 to 4', '.banner');
});

scene(
  "a submit does not pass over a colleague's change, and a draft outlasts a colleague's submit",
  async ({ office, arrive }) => {
    const [record, ada] = [await office.claim(), await arrive('ada')];
    await ada.open(record);
    await office.call('bo', 'PATCH', record.path, '[{"op":"replace","path":"/nights","value":9}]');
    await ada.press('Control+Enter');
    await ada.sees('Someone else has changed this record');
    assert.equal((await office.stored(record)).status, 'extracted');

    await ada.fill('Note', 'Too late');
    await office.call('bo', 'POST', `${record.path}/submit`);
    await ada.press('Control+s');
    await ada.sees('Note: from By phone to Too late', '.banner.warning');
    await office.call('cy', 'POST', `${record.path}/reopen`);
    await ada.page.reload();
    assert.equal(await ada.value('Note'), 'Too late');
  },
);

scene('typed work outlasts a reload, a service that is down, and the end of a sign-in', async ({ office, arrive }) => {
  const [record, ada] = [await office.claim(), await arrive('ada')];
  await ada.open(record);
  await ada.fill('Date', 'half a th');
  await (await ada.field('Name, row 3')).focus();
  await ada.press('Alt+ArrowUp');
  await ada.page.reload();
  assert.deepEqual([await ada.value('Date'), await ada.value('Name, row 2')], ['half a th', 'Dinner']);
  await ada.settles();

  await office.stop();
  try {
    await ada.fill('Date', '13.4.2026');
    await ada.fill('Note', 'Typed offline');
    await ada.press('Control+s');
    await ada.sees('The service cannot be reached', '.fault');
  } finally {
    await office.start();
  }

  await ada.page.deleteCookie(...(await ada.page.cookies()));
  await ada.press('Control+s');
  await ada.sees('Your sign-in has ended');
  await ada.page.type('dialog input', 'wrong\n');
  await ada.sees("That is no user's secret");
  await ada.press('Control+a');
  await ada.page.keyboard.type(`${office.secrets.ada}\n`);
  await ada.page.waitForSelector('dialog', { hidden: true });
  await ada.settles();
  await ada.save();
  const { json } = await office.stored(record);
  assert.ok(json.includes(claim({ items: [ITEMS[0], ITEMS[2], ITEMS[1]] }).replace('By phone', 'Typed offline')), json);
  assert.equal(await ada.page.evaluate(() => localStorage.length), 0, 'nothing stays in the browser once it is saved');
});
