// A file of several documents, and a row that the model left out.

import assert from 'node:assert/strict';
import { claim, claimPages, ITEMS, pdf } from './documents.js';
import { scene } from './scene.js';

scene('a person moves a boundary and changes a type, but not of a submitted part', async ({ office, arrive }) => {
  const mark = office.prepare(claim());
  const documents = [
    { type: 'claim', first_page: 1, last_page: 1 },
    { type: 'other', first_page: 2, last_page: 3 },
  ];
  office.prepare(JSON.stringify({ documents }), '=== Page');
  const ada = await arrive('ada');
  await (await ada.page.$('[type=file]')).uploadFile(
    await office.write('post.pdf', pdf([...claimPages(mark), ['Dear Ada']])),
  );
  await ada.page.select('dialog select', '_inbox');
  await ada.click('Upload');
  await ada.click('post.pdf, page 1');
  await ada.click('See how the file is sorted');
  await ada.choose('First page of part 2', 'Begins on page 3');
  await ada.sees('Pages 1 to 2', '.sorting');
  await ada.audit();
  await ada.click('Save the sorting');
  await ada.click('Pages 1 to 2');
  await ada.sees('No open findings');
  await ada.press('Control+Enter');
  await ada.sees('Submitted post.pdf, pages 1 to 2.');

  await ada.go({ view: 'other' });
  await ada.click('post.pdf, page 3');
  await ada.sees('These pages are of none of the types.');
  await ada.click('See how the file is sorted');
  await ada.click('Join with the one above');
  await ada.click('Save the sorting');
  await ada.sees('The pages 1-2 are submitted as one `claim`', '.sorting .fault');
  await ada.click('Split');
  await ada.choose('First page of part 2', 'Begins on page 3');
  await ada.choose('Type of part 2', 'Bill');
  await ada.click('Save the sorting');
  await ada.click('Page 3');
  await ada.sees('You can fill the values in by hand.');
  await ada.page.waitForSelector('.sheet');
  assert.equal(await ada.page.$$eval('.sheet', (sheets) => sheets.length), 1);
});

scene('a missed row is shown on its page, and inserted in its place', async ({ office, arrive }) => {
  const mark = office.prepare('{"items":[{"name":"Train ticket","amount":120.50},{"name":"Dinner","amount":14.40}]}');
  const [record, ada] = [await office.upload('basket.pdf', pdf(claimPages(mark)), 'basket'), await arrive('ada')];
  await ada.open(record);
  await ada.click('Insert the row');
  await ada.seesMark('suggested', 'Hotel');
  await ada.page.keyboard.type('Hotel');
  await ada.press('Enter');
  await ada.page.keyboard.type('48.00');
  await ada.sees('No open findings');
  await ada.save();
  assert.deepEqual(
    (await office.stored(record)).value.items.map(({ name }) => name),
    ITEMS.map(([name]) => name),
  );
});
