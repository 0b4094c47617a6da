// Wording: counts, dates, and characters that cannot be seen.

// Controls other than the tab and the line feed, and the marks that turn text around.
const UNSEEN = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would hide in `text`, or reorder it. @param {string} text */
export function visible(text) {
  return text.replace(UNSEEN, (unseen) => `⟨U+${unseen.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`);
}

/** Undoes `visible`. @param {string} text */
export function unspelled(text) {
  return text.replace(/⟨U\+([0-9A-F]{4})⟩/g, (spelled, code) => {
    const character = String.fromCharCode(Number.parseInt(code, 16));
    return visible(character) === spelled ? character : spelled;
  });
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** A wire name such as `net_total` in words. @param {string} name */
export function inWords(name) {
  const words = visible(name).replaceAll('_', ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A date with its month's name, which has one reading. @param {string} date */
export function dayInWords(date) {
  const day = new Date(`${date}T00:00:00Z`);
  return Number.isNaN(day.getTime()) ? date : day.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} instant */
export function moment(instant) {
  return MOMENT.format(new Date(instant));
}

/** @param {string[]} names */
export function listed(names) {
  return new Intl.ListFormat('en').format(new Set(names.map(visible)));
}

/** A refusal's words as a sentence. @param {unknown} error */
export function sentence(error) {
  const words = error instanceof Error ? error.message : String(error);
  return visible(words.charAt(0).toUpperCase() + words.slice(1)).replace(/\.?$/, '.');
}

/** @param {number} first @param {number} last */
export function pagesInWords(first, last) {
  return first === last ? `page ${first}` : `pages ${first} to ${last}`;
}
