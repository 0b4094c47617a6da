// Drafts and merges on many made-up edits, with the service's own reading of a JSON Patch as the oracle.

import assert from 'node:assert/strict';
import { claim } from './documents.js';
import { scene } from './scene.js';

scene(
  'after any edits, the patch gives the value on the screen, and so does the kept log',
  async ({ office, arrive }) => {
    const [record, ada] = [await office.claim(), await arrive('ada')];
    const rounds = await ada.page.evaluate(async (first) => {
      const { Draft } = await import('/app/assets/value/draft.js');
      let [seed, value] = [17, first];
      const below = (limit) => {
        seed = (seed * 48271) % 2147483647;
        return seed % limit;
      };
      return Array.from({ length: 25 }, () => {
        const draft = new Draft(value);
        const list = draft.root.member('items');
        for (let edit = 0; edit < 8; edit += 1) {
          const { length } = list.children;
          const [row, kind] = [list.children[below(length + 1)], below(4)];
          if (!row || kind === 0)
            draft.edit(list, { op: 'insert', index: below(length + 1), json: `{"name":"${seed}","amount":1.10}` });
          else if (kind === 1) draft.edit(row, { op: 'remove' });
          else if (kind === 2) draft.edit(row, { op: 'move', index: below(length) });
          else draft.edit(row.member('amount'), { op: 'set', json: `${below(99)}.50` });
        }
        value = draft.root.text;
        return {
          patch: draft.patch,
          value,
          replayed: new Draft(draft.base, JSON.parse(JSON.stringify(draft.edits))).patch,
        };
      });
    }, claim());
    for (const { patch, value, replayed } of rounds) {
      assert.equal(replayed, patch);
      assert.ok((await office.call('ada', 'PATCH', record.path, patch)).includes(`"value":${value},`), patch);
    }
  },
);

scene('a merge follows rows that moved, adds no row twice, and asks where both changed one', async ({ arrive }) => {
  const rows = (text) =>
    `{"rows":[${text.split(' ').map(([name, amount]) => `{"name":"${name}","amount":${amount}}`)}]}`;
  const set = (index, json) => ({ op: 'set', path: `/rows/${index}/amount`, json });
  const insert = { op: 'insert', path: '/rows', index: 1, json: '{"name":"n","amount":5}' };
  const cases = [
    [[set(0, '7')], 'b2 c3 a1', 'b2 c3 a7', []],
    [[set(2, '7')], 'b2 c3', 'b2 c7', []],
    [[set(1, '7')], 'a1 x2 c3', 'a1 x7 c3', []],
    [[set(1, '7')], 'a1 b7 c3', 'a1 b7 c3', []],
    [[set(1, '7')], 'a1 b8 c3', 'a1 b8 c3', ['/rows/1/amount']],
    [[set(1, '7')], 'a1 c3', 'a1 b7 c3', ['/rows/1']],
    [[{ op: 'remove', path: '/rows/1' }], 'z9 a1 b2 c3', 'z9 a1 c3', []],
    [[{ op: 'remove', path: '/rows/1' }], 'a1 b8 c3', 'a1 b8 c3', ['/rows/1']],
    [[{ op: 'move', path: '/rows/0', index: 2 }], 'a8 b2 c3', 'b2 c3 a8', []],
    [[insert], 'z9 a1 b2 c3', 'z9 a1 n5 b2 c3', []],
    [[insert], 'a1 n5 b2 c3', 'a1 n5 b2 c3', []],
  ];
  const { page } = await arrive('ada');
  const merge = async (base, edits, theirs) => {
    const [{ Draft }, { merged }] = [
      await import('/app/assets/value/draft.js'),
      await import('/app/assets/value/merge.js'),
    ];
    const draft = merged(new Draft(base, edits), theirs, 'bo');
    return [draft.root.text, draft.unsettled.map((part) => part.pointer)];
  };
  for (const [edits, theirs, expected, asked] of cases) {
    assert.deepEqual(
      await page.evaluate(merge, rows('a1 b2 c3'), edits, rows(theirs)),
      [rows(expected), asked],
      theirs,
    );
  }
});
