// The source of one record, with the places of its values marked.

// Draws `source`. A click on a value's place calls `choose` with its path. It gives the function that highlights.
function drawSource(source, choose) {
  const places = source.locations.flatMap(location => location.places);
  const marksOf = new Map(places.map(place => [place, []]));
  const starting = places.slice().sort((a, b) => b.start - a.start);
  const edges = [...new Set(places.flatMap(place => [place.start, place.end]))].sort((a, b) => b - a);

  // Places may overlap, so the text is cut at every edge, and a place is the marks between its own two.
  let open = [];
  function drawPage({ start, end }) {
    const text = element('pre');
    // A wrapped row of a table is hard to read, so short lines shrink or scroll. Only prose wraps.
    const columns = source.text.slice(start, end).split('\n').reduce((most, line) => Math.max(most, line.length), 1);
    text.classList.toggle('columns', columns <= 140);
    text.style.setProperty('--columns', columns);
    for (let at = start; at < end; ) {
      while (edges.at(-1) <= at) edges.pop();
      while (starting.at(-1)?.start <= at) open.push(starting.pop());
      open = open.filter(place => place.end > at);
      const next = Math.min(edges.at(-1) ?? end, end);
      const piece = source.text.slice(at, next).replace(/\r(?!\n)/g, '\n');
      const node = open.length ? element('mark', {}, piece) : piece;
      for (const place of open) marksOf.get(place).push(node);
      text.append(node);
      at = next;
    }
    return text;
  }

  const heading = page => element('h3', {}, source.pages.length > 1 ? `Page ${page.number}` : 'Source');
  const pages = source.text.trim() ? source.pages.flatMap(page => [heading(page), drawPage(page)]) : [];
  const image = source.image && element('img', { src: source.image, alt: 'The document' });
  const figure = image && element('figure', {}, image);
  const notes = source.notes.map(note => element('p', { className: 'note' }, `Note: ${note}.`));
  const lacking = !figure && !pages.length && element('h3', {}, 'The store has no text or image of this document.');
  byId('source').replaceChildren(element('div', {}, notes, figure && [element('h3', {}, 'Image'), figure], pages, lacking));
  byId('source').scrollTop = 0;

  for (const { path, places: [likeliest] } of source.locations) {
    for (const mark of marksOf.get(likeliest) ?? []) {
      Object.assign(mark, { className: 'placed', title: visible(path), onclick: () => choose(path) });
    }
  }

  let [lit, boxes] = [[], []];
  return function highlight(location, which) {
    for (const mark of lit) mark.classList.remove('chosen', 'other');
    for (const box of boxes) box.remove();
    const place = location?.places[which];
    lit = (location?.places ?? []).flatMap(each => marksOf.get(each));
    for (const mark of lit) mark.classList.add('other');
    const marks = marksOf.get(place) ?? [];
    for (const mark of marks) mark.classList.add('chosen');
    boxes = ((figure && place?.boxes) || []).map(([left, top, right, bottom]) => {
      const box = figure.appendChild(element('div', { className: 'box' }));
      box.style.inset = [top, 1 - right, 1 - bottom, left].map(edge => `${100 * edge}%`).join(' ');
      return box;
    });
    const reveal = () => (boxes[0] ?? marks[0])?.scrollIntoView({ block: 'center', inline: 'nearest' });
    if (image) image.onload = reveal;
    reveal();
  };
}
