// The one browser and the one service that the tests share. Each test brings its own documents.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Clerk, launch } from './clerk.js';
import { Office } from './office.js';

let browser;
let office;

before(async () => {
  office = await Office.open();
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await office?.close();
});

/** A test that is given the service, and a way to bring people to it. It fails if a page of theirs has a fault. */
export function scene(name, play) {
  test(name, async () => {
    const clerks = [];
    const arrive = async (user, place = office) => {
      clerks.push(await Clerk.arrive(browser, place, user));
      return clerks.at(-1);
    };
    try {
      await play({ office, arrive });
      assert.deepEqual(
        clerks.flatMap((clerk) => clerk.faults),
        [],
      );
    } finally {
      for (const clerk of clerks) await clerk.context.close();
    }
  });
}
