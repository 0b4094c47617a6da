// The list of records, the search and the keys. A source is parsed, and a record drawn, only when it is opened.

const list = byId('records');
const entries = Array.from(document.querySelectorAll('script.record'), (block, number) => {
  const record = JSON.parse(block.textContent);
  const codes = new Set(record.findings.filter(finding => finding.kind !== 'waived').map(finding => finding.code));
  const item = element('li', { id: `record-${number}`, role: 'option', title: visible(record.name ?? record.id) },
    element('span', {}, visible(record.name?.split('/').at(-1) || record.id)),
    element('small', {},
      element('span', { className: `tag ${record.standing}` }, record.standing),
      ` ${[...codes].join(', ') || record.document}`));
  const anchor = '#' + encodeURIComponent(`${record.document}/${record.id}`);
  const entry = { record, item, anchor, source: block.nextElementSibling };
  item.onclick = () => show(entry);
  list.append(item);
  return entry;
});

let listed = entries;
let shown, view;

function show(entry) {
  if (entry && entry === shown) return;
  shown?.item.removeAttribute('aria-selected');
  shown = entry;
  say('');
  if (!entry) {
    view = undefined;
    list.removeAttribute('aria-activedescendant');
    byId('record').replaceChildren(element('p', { className: 'sheet' }, 'No records.'));
    return byId('source').replaceChildren();
  }
  entry.item.setAttribute('aria-selected', 'true');
  list.setAttribute('aria-activedescendant', entry.item.id);
  view = new RecordView(entry.record, JSON.parse(entry.source.textContent));
  entry.item.scrollIntoView({ block: 'nearest' });
}

function move(steps) {
  show(listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(shown) + steps))]);
  list.focus();
}

function searchable({ id, name, document, standing, values, findings }) {
  const words = [id, name, document, standing, values.map(value => value.json), findings.map(finding => finding.code)];
  return words.flat().join('\n').toLowerCase();
}

byId('search').oninput = ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  listed = entries.filter(entry => {
    entry.searchable ??= searchable(entry.record);
    entry.item.hidden = !words.every(word => entry.searchable.includes(word));
    return !entry.item.hidden;
  });
  if (!listed.includes(shown)) show(listed[0]);
  say(target.value && `${listed.length} found`);
};

const ANYWHERE = {
  j: () => move(1),
  k: () => move(-1),
  v: () => view?.focus(),
  c: () => document.querySelector('footer button')?.click(),
  '/': () => byId('search').focus(),
};
const IN_LIST = {
  ArrowDown: ANYWHERE.j,
  ArrowUp: ANYWHERE.k,
  PageDown: () => move(10),
  PageUp: () => move(-10),
  Home: () => move(-Infinity),
  End: () => move(Infinity),
  Enter: ANYWHERE.v,
};

document.onkeydown = event => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = target.matches('input:not([type=checkbox])');
  const leaves = key === 'Escape' || (target.id === 'search' && ['Enter', 'ArrowDown'].includes(key));
  const action = leaves ? () => list.focus() : !isTyping && (ANYWHERE[key] ?? (target === list && IN_LIST[key]));
  if (!action) return;
  event.preventDefault();
  action();
};

// A reload of a newly written page comes back to the same record. Browsers ration history calls, hence the interval.
setInterval(() => shown && shown.anchor !== location.hash && history.replaceState(null, '', shown.anchor), 500);
onhashchange = () => show(listed.find(entry => entry.anchor === location.hash) ?? shown);

const tally = new Map();
for (const { record } of entries) tally.set(record.standing, (tally.get(record.standing) ?? 0) + 1);
byId('totals').textContent =
  [counted(entries.length, 'record'), ...Array.from(tally, ([standing, number]) => `${number} ${standing}`)].join(' · ');
show(entries.find(entry => entry.anchor === location.hash) ?? entries[0]);
list.focus();
