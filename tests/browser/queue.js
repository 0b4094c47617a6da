// Signing in, the queue and uploads.

import assert from 'node:assert/strict';
import { claim, claimPages, pdf } from './documents.js';
import { Office } from './office.js';
import { scene } from './scene.js';

scene('only the sign-in page is open to all, and a client changes nothing', async ({ office, arrive }) => {
  const [record, stranger] = [await office.claim(), await arrive()];
  const paths = [
    'assets/main.js',
    'session',
    'queue',
    ...['', '/history', '/printed', '/pages/1'].map((end) => `records/claim/${record.id}${end}`),
  ];
  for (const path of paths) assert.equal((await fetch(`${office.url}/app/${path}`)).status, 401, path);
  for (const act of ['preview', 'value'])
    await assert.rejects(office.call('erp', 'POST', `/app/records/claim/${record.id}/${act}`, '[]'), /forbidden/);
  await stranger.page.goto(office.url);
  await stranger.sees('Sign in to review documents');
  await stranger.audit();

  const erp = await arrive('erp');
  await erp.open(record);
  assert.equal(
    await erp.page.$('.form :is(input, textarea, select):not([readonly]), .actions [data-command=submit]'),
    null,
  );
  await erp.press('Alt+q');
  await erp.click('Sign out');
  await erp.page.waitForSelector('input[name=secret]');
});

scene('dropped files come into the queue, which says why each waits and keeps the place', async ({ arrive }) => {
  const office = await Office.open();
  try {
    const ada = await arrive('ada', office);
    await ada.sees('Nothing waits for review.');
    const replies = { 'a.pdf': claim(), 'b.pdf': claim(), 'c.pdf': claim({ total: '50.00' }), 'd.pdf': '{}' };
    const files = Object.entries(replies).map(([name, reply]) => [name, pdf(claimPages(office.prepare(reply)))]);
    await ada.page.evaluate(
      (dropped) => {
        const dataTransfer = new DataTransfer();
        for (const [name, content] of dropped) dataTransfer.items.add(new File([content], name));
        document.body.dispatchEvent(
          Object.assign(new Event('drop', { bubbles: true, cancelable: true }), { dataTransfer }),
        );
      },
      [...files, ['empty.pdf', '']],
    );
    await ada.page.select('dialog select', 'claim');
    await ada.click('Upload');
    await ada.sees('The file is empty.', '.uploads');
    await ada.sees('Open 3With findings 1Not read 1Being read 0', '.tabs');
    await ada.sees('The difference is 132.90', '.rows li:first-child');
    await ada.audit();

    await ada.page.type('[type=search]', 'mark1x');
    await ada.until(() => [...document.querySelectorAll('.rows a')].map((link) => link.textContent).join() === 'b.pdf');
    await ada.go({});
    await ada.sees('a.pdf', '.rows');
    await ada.click('a.pdf');
    await ada.sees('No open findings');
    await ada.press('Control+Enter');
    await ada.sees('b.pdf', '.record h1');
    await ada.press('Alt+q');
    await ada.until(() => document.activeElement.matches('.rows a') && document.activeElement.textContent === 'b.pdf');
    await ada.click('Not read');
    await ada.sees("The model's reply does not fit the form.", '.rows');
  } finally {
    await office.close();
  }
});
