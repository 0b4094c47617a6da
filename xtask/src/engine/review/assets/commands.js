// The commands, quoted for a POSIX shell.

const settings = JSON.parse(document.querySelector('script.settings').textContent);

function quoted(word) {
  if (/^[\w/.:+-]+$/.test(word)) return word;
  // A backslash stands outside the quotes too, since fish reads it inside them.
  if (word.search(UNSEEN) < 0) return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
  // Pasted control characters act on the terminal, whatever the quotes. This form holds none, and no quote.
  const bytes = Array.from(new TextEncoder().encode(word), byte => {
    const character = String.fromCharCode(byte);
    return /[\w/.-]/.test(character) ? character : '\\' + byte.toString(8).padStart(3, '0');
  });
  return `$'${bytes.join('')}'`;
}

// What was typed, as JSON. Anything that is not JSON is meant as text.
function asJson(typed) {
  try {
    JSON.parse(typed);
    return visible(typed.trim().replace(/[\t\n\r]/g, ' '));
  } catch {
    return visible(JSON.stringify(typed));
  }
}

const amend = (path, typed) => ({ verb: 'amend', words: [path, asJson(typed)], options: [] });
const waive = ({ path, code }, reason) => ({ verb: 'waive', words: [path, code], options: [['--reason', reason]] });
const plain = verb => ({ verb, words: [], options: [] });

// One shell command for `acts` in turn. Each act raises the revision by one, and a failure stops the rest.
function commandLine(record, acts, guarded) {
  const lines = acts.map((act, done) => {
    const options = [...act.options, ['--document', record.document], ...settings.store];
    if (act.verb !== 'reopen' && settings.withContext.includes(record.document)) options.push(...settings.context);
    if (guarded) options.push(['--revision', String(record.revision + done)]);
    const named = options.map(([name, value]) => name + (value.startsWith('-') ? '=' : ' ') + quoted(value));
    const words = [record.id, ...act.words].map(quoted);
    const rest = record.id.startsWith('-') ? [...named, '--', ...words] : [...words, ...named];
    return [settings.command, act.verb, ...rest].join(' ');
  });
  return lines.join(' &&\n');
}

async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    say('Copied');
  } catch {
    getSelection().selectAllChildren(code);
    say('Selected: press Ctrl+C or ⌘C to copy');
  }
}
