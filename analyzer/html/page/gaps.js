// All that the figures leave out, and why.

/**
 * Puts what a view leaves out below its heading.
 * @param {HTMLElement} view
 * @param {string} name
 */
function addGapBanner(view, name) {
  const summary = report.gaps.banners[name];
  if (!summary) return;
  const banner = warning(`${summary}. `, link(address('gaps'), 'See what this report leaves out'));
  const first = view.firstElementChild;
  if (first && (first.matches('h1') || first.querySelector('h1')))
    first.after(banner);
  else
    view.prepend(banner);
}

/** @param {GapData} gap */
const gapPlace = ({file, line}) => line ? `${file}:${line}` : file;

/** @type {Column<GapData>[]} */
const GAP_COLUMNS = [
  {
    title: 'Source',
    key: gapPlace,
    cell: gap => {
      const file = fileByPath.get(gap.file), line = gap.line || 1;
      return file === undefined ? gapPlace(gap) :
                                  link(address('source', {file, line}), gapPlace(gap));
    },
  },
  {
    title: 'What',
    key: gap => gap.what,
    cell: ({what, time}) => time === null ? what : link(address('timeline', {time}), what),
  },
  {
    title: 'Why',
    key: gap => gap.reason,
    cell: ({reason, names, accepted}) => [reason, accepted && el('span.badge', 'accepted'),
                                          names.length > 0 && el('div.faint', names.join(', '))],
  },
];

/** @param {HTMLElement} view */
function showGaps(view) {
  const {sections} = report.gaps;
  fill(
    view, el('h1', 'Left out'),
    !sections.length && el('p.empty', 'Nothing was skipped, exempted or lost.'),
    sections.map(({title, meaning, gaps}) => section(
                   title, el('p.faint', meaning),
                   table(gaps, GAP_COLUMNS.filter(column => gaps.some(gap => column.key(gap)))))));
}
