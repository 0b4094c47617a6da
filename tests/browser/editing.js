// The form, the findings and the acts.

import assert from 'node:assert/strict';
import { claim, ITEMS, longClaim } from './documents.js';
import { scene } from './scene.js';

scene('each kind of value is edited as people type it, and keeps its digits', async ({ office, arrive }) => {
  const [record, ada] = [
    await office.claim(claim({ total: '50.00', nights: '9007199254740993' })),
    await arrive('ada'),
  ];
  await ada.open(record);
  await ada.sees('The difference is 132.90', '.note');
  await ada.sees('The business that was paid.');
  await ada.audit();
  await ada.fill('Total claimed', '182,90');
  await ada.sees('Read as 182.90');
  await ada.sees('No open findings');
  assert.equal((await office.stored(record)).revision, 1, 'the gates ran, and nothing was saved');

  await (await ada.field('Payee')).focus();
  await ada.press('End');
  await ada.page.keyboard.type(' "Berlin"');
  await ada.fill('Note', '');
  await ada.fill('Date', '3/4/26');
  await ada.sees('can be read in two ways');
  await ada.press('Control+s');
  await ada.sees('nothing was saved');
  await ada.click('4 March 2026');
  await ada.choose('Is urgent', 'Yes');
  await ada.choose('Purpose', 'Office supplies');
  await ada.choose('Payment', 'Card');
  await ada.fill('Last digits', '0042');
  await ada.click('Add Advance');
  await ada.fill('Paid', 'a lot');
  await ada.sees('cannot be read as a number');
  await ada.fill('Paid', '1.234.567.890.123.456,10');
  await ada.click('Add a row to Tags');
  await ada.page.keyboard.type('123');
  await ada.save();
  const expected =
    '{"payee":"Acme KG \\"Berlin\\"","date":"2026-03-04","note":null,"nights":9007199254740993,"is_urgent":true,"purpose":"office_supplies",' +
    '"payment":{"by":"card","last_digits":"0042"},"advance":{"paid":1234567890123456.10},"tags":["123"],';
  const { json } = await office.stored(record);
  assert.ok(json.includes(expected) && json.includes('"total":182.90'), json);
});

scene('a record is finished by the keyboard alone, and the next one opens', async ({ office, arrive }) => {
  const items = [ITEMS[1], ITEMS[0], ['Invented', '5.00']];
  const [record, ada] = [await office.claim(claim({ items })), await arrive('ada')];
  await office.claim();
  await ada.press('/');
  await ada.page.keyboard.type(record.name);
  await ada.until(() => document.querySelectorAll('.rows li').length === 1);
  await ada.press('ArrowDown', 'Enter');
  await ada.page.waitForSelector('.sheet');
  assert.equal(await ada.focused(), 'Name, row 3');
  await ada.press('Alt+x', 'Alt+ArrowUp', 'ArrowDown', 'Alt+i');
  await ada.page.keyboard.type('Dinner\n');
  await ada.sees('1 error', '.progress');
  await ada.press('Alt+o', ...Array(6).fill('ArrowDown'), 'ArrowRight', 'Enter');
  await ada.sees('No open findings');
  await ada.press('F1');
  await ada.sees('Go to the next finding', 'dialog');
  await ada.audit();
  await ada.press('Escape');
  await ada.page.waitForSelector('dialog', { hidden: true });
  await ada.press('Control+Enter');
  await ada.sees('No record matches');
  const { status, json } = await office.stored(record);
  assert.ok(status === 'submitted' && json.includes(claim()), json);
});

scene('only a deliberate act clears a finding, and the history tells of each', async ({ office, arrive }) => {
  const [record, ada] = [await office.claim(claim({ payee: 'Acme GmbH', total: '50.00' })), await arrive('ada')];
  await ada.open(record);
  await ada.fill('Payee', 'Acme GmbH');
  await ada.settles();
  await ada.press('Control+Enter');
  await ada.sees('not submitted', '.fault');
  await ada.sees('2 errors');
  assert.equal(await ada.focused(), 'Payee');
  await ada.press('Alt+c');
  await ada.sees('1 error', '.progress');
  await ada.fill('Note', 'A slip');
  await ada.press('Alt+z');
  await ada.fill('Nights', '3');
  await ada.press('Alt+n', 'Alt+w');
  await ada.page.type('dialog input', 'The rest was <b>prepaid</b>\n');
  await ada.sees('Waived by ada: The rest was <b>prepaid</b>');
  await ada.page.waitForSelector('dialog', { hidden: true });
  await ada.click('Submit');
  await ada.seesNo(record.name, '.record h1');
  assert.deepEqual(await office.trail(record), ['submit_blocked ada', 'patch ada', 'waive ada', 'submit ada']);

  const { events } = JSON.parse(await office.call('erp', 'GET', '/v1/outbox'));
  await office.call(
    'erp',
    'POST',
    `/v1/outbox/${events.find(({ id }) => id === record.id).event}/ack`,
    '{"reference":"ERP-77"}',
  );
  await ada.open(record);
  await ada.sees('Submitted by ada on');
  await ada.seesNo('Reopen');
  assert.equal(await ada.value('Note'), 'By phone');
  await ada.press('Alt+y');
  for (const words of [
    'Payee: confirmed Acme GmbH',
    'Nights: from 2 to 3',
    'waived the finding “Adds up” at Total claimed',
    'calls it ERP-77',
  ]) {
    await ada.sees(words, 'dialog');
  }
  await ada.audit();
});

scene('an approver waives what a reviewer may not, and reopens what was rejected', async ({ office, arrive }) => {
  const items = [['Hotel', '2000000.00']];
  const record = await office.claim(claim({ items, total: '2000000.00' }), 'Hotel 2000000.00 in all|2000000.00');
  const [ada, cy] = [await arrive('ada'), await arrive('cy')];
  await ada.open(record);
  await ada.sees('Only an approver can waive this');
  await ada.seesNo('Waive', 'button');
  await ada.press('Alt+r');
  await ada.page.type('dialog input', 'Too much\n');
  await ada.seesNo(record.name, '.record h1');
  await cy.open(record);
  await cy.sees('Rejected by ada');
  await cy.click('Reopen');
  await cy.click('Waive');
  await cy.page.type('dialog input', 'Agreed\n');
  await cy.sees('No open findings');
  assert.deepEqual(await office.trail(record), ['reject ada', 'reopen cy', 'waive cy']);
});

scene('a suggestion is shown with its place and its confidence, and taken by one key', async ({ office, arrive }) => {
  const [record, ada] = [await office.claim(claim({ total: '50.00' }), 'Settled|182.90'), await arrive('ada')];
  await ada.open(record);
  await ada.sees('25% sure');
  await ada.seesMark('suggested', '182.90');
  await ada.press('Alt+a');
  await ada.sees('No open findings');
  assert.equal(await ada.value('Total claimed'), '182.90');
});

scene('a failed document is filled in by hand, from what the reply had right', async ({ office, arrive }) => {
  const [record, ada] = [
    await office.claim(claim().replace('"travel"', '"fun"').replace(',"total":182.90', '')),
    await arrive('ada'),
  ];
  await ada.open(record);
  await ada.sees("The model's reply does not fit the form. You can fill the values in by hand.");
  await ada.sees('2 errors');
  await ada.choose('Purpose', 'Travel');
  await (await ada.field('Total claimed')).focus();
  await ada.page.mouse.click(...(await ada.pointAt('182.90', 2)));
  await ada.save();
  await ada.sees('No open findings');
  assert.ok((await office.stored(record)).json.includes(claim()));

  const damaged = await office.upload('damaged.pdf', '%PDF-1.7 and no more');
  await ada.open(damaged);
  await ada.sees('The file cannot be read');
  await office.call('ada', 'POST', `/app/records/claim/${damaged.id}/value`, claim());
  assert.equal(
    await office.call('ada', 'GET', `${damaged.path}/file`),
    '%PDF-1.7 and no more',
    'the file stays with its record',
  );
});

scene(
  'of a long record only what is near the screen is drawn, and any row can be reached',
  async ({ office, arrive }) => {
    const { file, reply } = longClaim('far', 300);
    office.prepare(reply.replace('Article far-280', 'Misread'), 'far-1');
    const [record, ada] = [await office.upload('long.pdf', file), await arrive('ada')];
    await ada.open(record);
    assert.equal(await ada.focused(), 'Name, row 280');
    await ada.press('Enter', 'ArrowDown');
    await ada.seesMark('chosen', '281.00');
    await ada.until(
      () => document.querySelectorAll('.row').length <= 100 && document.querySelectorAll('.sheet svg').length <= 5,
    );
    await ada.press('Alt+ArrowUp');
    assert.deepEqual([await ada.focused(), await ada.value('Amount, row 280')], ['Amount, row 280', '281.00']);
    await ada.seesMark('chosen', '281.00');
  },
);

scene('on a phone and on half a laptop the form has room, and nothing is cut off', async ({ office, arrive }) => {
  const payee = 'The Honourable Company of Makers of Very Long Names, Northern Branch, Limited';
  const [record, ada] = [await office.claim(claim({ payee })), await arrive('ada')];
  const overflows = () =>
    [...document.querySelectorAll('html, main, .bar, .form, .actions')].some((it) => it.scrollWidth > it.clientWidth);
  for (const viewport of [
    { width: 390, height: 700 },
    { width: 683, height: 700 },
  ]) {
    await ada.page.setViewport(viewport);
    await ada.go({});
    await ada.sees(record.name, '.rows');
    assert.equal(await ada.page.evaluate(overflows), false);
    await ada.open(record);
    assert.equal(await ada.page.evaluate(overflows), false);
    assert.ok(await ada.page.$eval('.form', (form) => form.clientHeight >= 400));
    assert.ok(await (await ada.field('Payee')).evaluate((field) => field.scrollHeight <= field.clientHeight + 1));
    await (await ada.field('Total claimed')).focus();
    await ada.seesMark('chosen', '182.90');
    await ada.audit();
  }
});
