// One record: its findings, its values, and the commands for what the reviewer has typed.

const isWithin = (path, outer) => path === outer || path.startsWith(outer + '/');
const isOpen = record => ['blocked', 'warned', 'clean'].includes(record.standing);
const preferences = { submit: true, guard: true };

class RecordView {
  constructor(record, source) {
    this.record = record;
    // What is typed stays with the record while others are looked at.
    this.draft = record.draft ??= { values: new Map(), reasons: new Map() };
    this.locations = new Map(source.locations.map(location => [location.path, location]));
    this.hasText = source.text.trim() !== '';
    this.rows = new Map();
    this.updates = [];
    this.highlight = drawSource(source, path => this.focus(path));

    const rows = record.values.map(value => this.drawValue(value));
    const skipped = record.skipped.map(({ path, code }) => `${code} at ${visible(path) || 'the document'}`);
    const failure = record.failure && `: ${record.failure}`;
    const sheet = element('div', { className: 'sheet' },
      element('h2', {}, visible(record.name ?? record.id)),
      element('p', { className: 'faint' },
        element('span', { className: `tag ${record.standing}` }, record.standing, failure),
        visible(` · ${record.document} · ${record.id} · revision ${record.revision}`)),
      record.findings.map(finding => this.drawFinding(finding)),
      rows.length > 0 && element('h3', {}, isOpen(record) ? 'Values: type over one to amend it' : 'Values'),
      rows,
      skipped.length > 0 && [element('h3', {}, 'Not checked'), element('p', { className: 'faint' }, skipped.join(', '))]);
    byId('record').replaceChildren(sheet, this.drawFooter());
    this.update();
    const first = record.findings.find(finding => finding.kind !== 'waived');
    this.choose(((first && this.subject(first)) ?? record.values[0])?.path);
  }

  update() {
    for (const update of this.updates) update();
  }

  // The value that a finding is about: its own, or else the first that its rule read.
  subject(finding) {
    return this.rows.get(finding.path)?.value ?? this.valuesRead(finding)[0];
  }

  valuesRead({ reads }) {
    const within = path => this.record.values.filter(value => isWithin(value.path, path));
    return [...new Set(reads.flatMap(path => this.rows.get(path)?.value ?? within(path)))];
  }

  typed(value) {
    return this.draft.values.get(value.path) ?? visible(value.json);
  }

  choose(path, which = 0) {
    const [before, row] = [this.rows.get(this.path), this.rows.get(path)];
    before?.line.classList.remove('chosen');
    before?.where.replaceChildren(this.whereabouts(before.value, 0));
    row?.line.classList.add('chosen');
    row?.where.replaceChildren(this.whereabouts(row.value, which));
    Object.assign(this, { path, which });
    this.highlight(this.locations.get(path), which);
  }

  focus(path = this.path) {
    this.rows.get(path)?.input.focus();
    this.choose(path);
  }

  whereabouts(value, which) {
    const location = this.locations.get(value.path);
    const place = location?.places[which];
    const where = place
      ? `page ${place.page}` + (location.count > 1 ? ` (${which + 1} of ${location.count})` : '')
      : location && this.hasText && (location.count > 0 ? 'printed elsewhere' : 'not found');
    return [where, value.amendedBy && `set by ${visible(value.amendedBy)}`].filter(Boolean).join(', ');
  }

  drawEditor(value) {
    const input = element('input', { className: 'json', spellcheck: false, readOnly: !isOpen(this.record) });
    input.onfocus = () => this.choose(value.path);
    input.oninput = () => {
      if (input.value === visible(value.json)) this.draft.values.delete(value.path);
      else this.draft.values.set(value.path, input.value);
      this.update();
    };
    input.onkeydown = event => {
      const places = this.locations.get(value.path)?.places.length;
      if (event.key === 'Enter' && places) this.choose(value.path, (this.which + 1) % places);
    };
    this.updates.push(() => {
      if (input.value !== this.typed(value)) input.value = this.typed(value);
      input.classList.toggle('changed', this.draft.values.has(value.path));
    });
    return input;
  }

  drawValue(value) {
    const [input, where] = [this.drawEditor(value), element('small', {}, this.whereabouts(value, 0))];
    const line = element('label', { className: 'value' }, element('code', {}, visible(value.path)), input, where);
    line.onkeydown = event => {
      const step = { ArrowDown: line.nextElementSibling, ArrowUp: line.previousElementSibling }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      step?.querySelector('.value input')?.focus();
    };
    this.rows.set(value.path, { value, line, input, where });
    return line;
  }

  drawCommand(label, acts) {
    const code = element('code');
    const button = element('button', { ariaLabel: `Copy ${label}`, onclick: () => copy(code) }, 'Copy');
    this.updates.push(() => {
      // A browser would break a line between the hyphens of an option.
      const pieces = commandLine(this.record, acts(), preferences.guard).split(/(--[a-z-]{1,20})/);
      code.replaceChildren(...pieces.map((piece, at) => (at % 2 ? element('span', {}, piece) : piece)));
      button.disabled = !code.textContent;
    });
    return element('div', { className: 'command' }, code, button);
  }

  drawFinding(finding) {
    const LISTED = 12;
    const [subject, read] = [this.subject(finding), this.valuesRead(finding)];
    const isPending = finding.kind !== 'waived';
    if (isPending) this.rows.get(subject?.path)?.line.classList.add(finding.kind);
    const chip = ({ path, json }) =>
      element('button', { className: 'warning', onclick: () => this.choose(path) },
        visible(`${path} = ${json.replace(/^(.{60}).+/su, '$1…')}`),
        this.hasText && this.locations.get(path)?.count === 0 && element('span', { className: 'tag' }, ' not found'));
    const card = element('section', { className: `finding ${finding.kind}` },
      element('p', {},
        element('span', { className: 'tag' }, `${finding.kind} ${finding.code}`),
        visible(` at ${finding.path || 'the document'}: ${finding.message}`)),
      read.some(value => value !== subject) && element('p', { className: 'reads' },
        read.slice(0, LISTED).map(chip),
        read.length > LISTED && element('small', {}, `and ${read.length - LISTED} more`)),
      finding.waiver && element('p', { className: 'faint' }, visible(finding.waiver)));
    if (!isPending || !isOpen(this.record)) return card;

    const field = (words, input) => element('label', { className: 'field' }, words, input);
    if (subject) {
      card.append(
        field(`Amend ${visible(subject.path)}`, this.drawEditor(subject)),
        this.drawCommand('the amend command', () => [amend(subject.path, this.typed(subject))]));
    }
    if (finding.waivable) {
      const reason = () => this.draft.reasons.get(finding) ?? '';
      const input = element('input', { className: 'reason', placeholder: 'Reason (required)', value: reason() });
      input.oninput = () => {
        this.draft.reasons.set(finding, input.value);
        this.update();
      };
      card.append(field('Or waive it', input), this.drawCommand('the waive command', () => [waive(finding, reason())]));
    }
    return card;
  }

  // All that was typed. Amendments come first, since one would end a waiver that rests on its value.
  acts() {
    const amendments = [...this.draft.values].map(([path, typed]) => amend(path, typed));
    const waivers = [...this.draft.reasons].filter(([, reason]) => reason.trim()).map(entry => waive(...entry));
    return [...amendments, ...waivers, ...(preferences.submit ? [plain('submit')] : [])];
  }

  drawFooter() {
    const { record } = this;
    if (record.standing === 'submitted') return element('footer', {}, this.drawCommand('the command', () => [plain('reopen')]));
    if (!isOpen(record)) return '';
    const option = (name, words) => {
      const box = element('input', { type: 'checkbox', id: name, checked: preferences[name] });
      box.onchange = () => {
        preferences[name] = box.checked;
        this.update();
      };
      return element('label', {}, box, ' ', words);
    };
    const lacksContext = settings.withContext.includes(record.document) && !settings.context.length;
    return element('footer', {},
      element('p', {},
        element('b', {}, 'All your changes\u2003'), option('submit', 'then submit'), ' ',
        option('guard', 'only at this revision')),
      lacksContext && element('p', { className: 'note' }, 'These commands need a context: run review with --context FILE.'),
      this.drawCommand('all changes', () => this.acts()),
      element('small', {}, 'This page changes nothing. After running a command, run review again and reload.'));
  }
}
