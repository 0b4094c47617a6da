// Writes the table of month names, and the dates that test it, from the Unicode CLDR data in Node's Intl.
// Run it with `node tests/tests/ground/cldr.mjs`.

import { writeFileSync } from "node:fs";

// A short name of a rare locale counts only in a date that could hardly be anything else.
const COMMON = `bg ca cs da de de-AT de-CH el en en-AU en-CA en-GB en-IN es es-MX es-PE et fi fr fr-CA fr-CH fr-MA hr hu id
  is it lt lv ms nb nl pl pt pt-PT ro ru sk sl sr sr-Latn sv tr uk`.split(/\s+/);
const RARE = `af am ar ar-DZ ar-EG ar-MA ar-SY az be bn bs cy eu fa fil fo ga gl gu he hi hy ja ka kk km kn ko ky lb lo mk ml
  mr mt my ne nn pa si sq sw ta te th ur uz vi zh zh-TW`.split(/\s+/);

// Tills and banks cut the names of these languages to three or four letters: `AOU`, `FEVR`.
const CUT = ["de", "en", "es", "fr", "it", "nl", "pt"];

// Spellings in use that Intl does not print. Most are the abbreviations of the GNU C library.
const OTHERS = {
  bg: "яну фев мар апр май юни юли авг сеп окт ное дек",
  cs: "- - - - - čen čec - - - - -",
  de: "- - mrz - - - - - - - - -",
  "de-AT": "jaenner - maerz - - - - - - - - -",
  lt: "saus vas kov bal geg birž liep rugp rugs spal lapkr gruod",
  ru: "янв фев мар апр май июн июл авг сен окт ноя дек",
  uk: "січ лют бер кві тра чер лип сер вер жов лис гру",
};

const MONTHS = [...Array(12).keys()];
const CREDIT = `# Written by tests/tests/ground/cldr.mjs from Unicode CLDR ${process.versions.cldr}.
# CLDR is © Unicode, Inc., under the Unicode License v3: https://www.unicode.org/license.txt
`;

// The day of 2025 that stands for each month. The test of the dates has the same formula.
const day = (month) => Date.UTC(2025, month, 1 + ((month * 7) % 27));
const format = (locale, options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options });

// The name with the letters that Hebrew and Basque write onto it, and without Catalan's `de` or a last mark.
function name(parts) {
  const at = parts.findIndex((part) => part.type === "month");
  const letters = (part, pattern) => (part?.type === "literal" && part.value.match(pattern)?.[0]) || "";
  const word = letters(parts[at - 1], /\p{L}+$/u) + parts[at].value + letters(parts[at + 1], /^\p{L}+/u);
  const numeric = /^\p{N}/u.test(parts[at].value);
  return numeric ? "-" : word.replace(/^(de |d’)|[.॰׳]$/g, "").toLowerCase();
}

// Wide and abbreviated, alone and in a date.
function lists(locale) {
  const contexts = [{}, { year: "numeric" }, { day: "numeric" }, { day: "numeric", year: "numeric" }];
  const options = ["long", "short"].flatMap((month) => contexts.map((context) => ({ month, ...context })));
  const formats = [...options, { dateStyle: "long" }, { dateStyle: "medium" }];
  const found = formats.map((each) => format(locale, { calendar: "gregory", ...each }));
  const printed = found.map((each) => MONTHS.map((month) => name(each.formatToParts(day(month)))));
  const cut = CUT.includes(locale) ? [3, 4].map((length) => printed[0].map((wide) => wide.slice(0, length))) : [];
  return [...printed, ...cut, ...(OTHERS[locale] ? [OTHERS[locale].split(" ")] : [])];
}

function table() {
  const known = new Set(MONTHS.map((month) => `${month} -`));
  let text = `${CREDIT}# A dash stands for a name that an earlier line has, or for none.\n`;
  for (const locale of [...COMMON, ...RARE]) {
    for (const names of lists(locale)) {
      const fresh = names.map((each, month) => (known.has(`${month} ${each}`) ? "-" : each));
      names.forEach((each, month) => known.add(`${month} ${each}`));
      if (fresh.some((each) => each !== "-")) {
        text += [COMMON.includes(locale) ? "common" : "rare", locale, ...fresh].join("\t") + "\n";
      }
    }
  }
  return text;
}

// Each locale's own calendar is used, except that grounding reads no Persian years, and Thai ones only with a name.
function dates() {
  const styles = ["full", "long", "medium", "short"].map((dateStyle) => ({ dateStyle }));
  const lines = [...COMMON, ...RARE].flatMap((locale) =>
    [...styles, { day: "numeric", month: "short", year: "numeric" }].map((style) => {
      const gregorian = locale === "fa" || (locale === "th" && style.dateStyle === "short");
      const each = format(locale, gregorian ? { calendar: "gregory", ...style } : style);
      return [locale, ...MONTHS.map((month) => each.format(day(month)))].join("\t") + "\n";
    }),
  );
  return CREDIT + [...new Set(lines)].join("");
}

writeFileSync(new URL("../../../extract-core/src/ground/dates/month_names.txt", import.meta.url), table());
writeFileSync(new URL("browser_dates.txt", import.meta.url), dates());
