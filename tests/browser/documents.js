// Made-up claims for expenses, as PDFs and as a model's replies.

/** A PDF in 10-point Courier. Each page is a list of lines, in which a `|` begins the column of amounts. */
export function pdf(pages) {
  const cell = (text, column, line) => `BT /F 10 Tf ${60 + 300 * column} ${780 - 16 * line} Td (${text}) Tj ET\n`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, page) => `${4 + 2 * page} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>',
    ...pages.flatMap((lines, page) => {
      const content = lines
        .flatMap((text, line) => text.split('|').map((part, column) => cell(part, column, line)))
        .join('');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * page} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let [file, offsets] = ['%PDF-1.7\n', '0000000000 65535 f \n'];
  for (const [index, object] of objects.entries()) {
    offsets += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return `${file}xref\n0 ${size}\n${offsets}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

export const ITEMS = [
  ['Train ticket', '120.50'],
  ['Hotel', '48.00'],
  ['Dinner', '14.40'],
];

/** A reply, in which each amount keeps its digits. */
export function claim({ payee = 'Acme KG', items = ITEMS, total = '182.90', nights = '2' } = {}) {
  const rows = items.map(([name, amount]) => `{"name":"${name}","amount":${amount}}`);
  return (
    `{"payee":${JSON.stringify(payee)},"date":"2026-04-13","note":"By phone","nights":${nights},"is_urgent":false,` +
    `"purpose":"travel","payment":{"by":"cash"},"advance":null,"tags":[],"items":[${rows}],"total":${total}}`
  );
}

/** The two pages that `claim()` is the right reading of. */
export function claimPages(mark, last = 'Total|182.90') {
  return [
    [
      'Acme KG',
      'Branch Berlin Mitte',
      '13 April 2026',
      `Reference ${mark}`,
      '',
      ...ITEMS.map((item) => item.join('|')),
    ],
    ['Booked on 2 May 2026', 'Deposit|50.00', last],
  ];
}

/** A claim of many rows, twenty to a page. */
export function longClaim(mark, rows) {
  const items = Array.from({ length: rows }, (_, row) => [`Article ${mark}-${row + 1}`, `${row + 1}.00`]);
  const total = `${(rows * (rows + 1)) / 2}.00`;
  const pages = Array.from({ length: rows / 20 }, (_, page) =>
    items.slice(20 * page, 20 * page + 20).map((item) => item.join('|')),
  );
  pages[0].unshift('Acme KG', '13 April 2026');
  pages.at(-1).push(`Total|${total}`);
  return { file: pdf(pages), reply: claim({ items, total }) };
}
