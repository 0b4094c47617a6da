// Building elements. Text enters the page only here, as text nodes: nothing is ever parsed as markup.

const byId = id => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

// Characters that a terminal obeys, that cannot be seen, or that turn the direction of the text around them.
const UNSEEN = /[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

// The text with those characters as JSON escapes, so that JSON keeps its meaning.
const visible = text => text.replace(UNSEEN, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));

const counted = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function say(words) {
  byId('said').textContent = words;
}
