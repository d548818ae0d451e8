// All that the figures leave out, and why.

/** @param {string} view */
const gapBanner = view => report.gaps.banners[view] &&
  el('div.gaps',
     warning(`${report.gaps.banners[view]}. `,
             link(address('gaps'), 'See what this report leaves out')));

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
