// The whole report as one document, which is made when the browser is about to print.

const paper = {
  /** The views then show all that they have, and leave the reader's place alone. */
  isBeingMade: false,
  /** @type {(() => void)[]} To draw once they have their width. */
  charts: [],
};

/** A table that would have to shrink more than this breaks its longest words instead. */
const SMALLEST_ZOOM = 0.75;

/** @type {Record<State, string>} */
const STATE_MEANINGS = {
  covered: 'The number is the count. 3+ is a lower bound, and flag probes give no number.',
  partial: 'The line ran, but a statement, outcome or condition on it is not covered.',
  missed: 'It had a probe, and did not happen.',
  unmeasured: 'It had no probe in these runs, and counts as not covered.',
  exempt: 'It counts neither way, and has a justification.',
  carried: 'Covered only in the captures of an earlier build, in which the function was the same.',
  uncompiled: 'The preprocessor removed the line in every configuration of these builds.',
};

function paperLegend() {
  const states = /** @type {State[]} */ (Object.keys(STATE_MEANINGS));
  /** @type {[Content, string][]} */
  const entries = [
    ['T, F', 'A decision\'s true and false outcomes.'],
    [
      'MC/DC 1/3',
      'One of three conditions was shown to affect the outcome by itself, judged by ' +
        `${coverage.uniqueCause ? 'unique cause' : 'masking'}.`
    ],
    [
      'Missing test for',
      'The values of the conditions C1, C2, … that a test has yet to bring ' +
        'about. A condition with – is not evaluated.'
    ],
    ['not run', 'On a line that ran: a statement or call that did not, or several at one column.'],
    ['3 tests', 'How many of the named tests ran the line. If it is one, its name stands there.'],
    ['Missing', 'All that is not covered, added up over the columns.'],
  ];
  return section(
    'Legend',
    el('dl.card.facts',
       states.map(
         state => [el('dt', sign(state), STATE_NAMES[state]), el('dd', STATE_MEANINGS[state])]),
       entries.map(([term, meaning]) => [el('dt', term), el('dd', meaning)])));
}

/**
 * Nothing if the view has no data.
 * @param {string} name
 */
function paperView(name) {
  const view = el('div.chapter');
  VIEWS.filter(other => other.name === name).forEach(({show}) => show(view, new URLSearchParams()));
  const heading = view.querySelector('.toolbar, h1');
  if (heading) heading.after(gapBanner(name) || '');
  return view.querySelector('h1, section') && view;
}

/**
 * The page also holds files that are in no figure, for the links of the other views.
 * @template T
 * @param {(file: FileData, index: number) => T} make
 */
const ofPrintedFiles = make => coverage.files.flatMap((file, index) => {
  const {scores, neverCompiled, unprobed, exemptions} = file;
  const counts = [scores, neverCompiled, unprobed, exemptions].some(list => list.some(Boolean));
  return counts || !measuredMetrics().length ? [make(file, index)] : [];
});

function paperCoverage() {
  const lacking = coverage.files.flatMap(functionRows).filter(row => missingIn(row.scores));
  return coverage.files.length > 0 && [
    el('div.chapter', el('h1', 'Coverage'), gapBanner('files'),
       section('Files', rankedTable(ofPrintedFiles(fileRow))),
       lacking.length > 0 && section('Functions with something missing', rankedTable(lacking))),
    el('div.chapter', el('h1', 'Exemptions'), exemptionTables('')),
    coverage.tests.length > 0 &&
      el('div.chapter', el('h1', 'Tests'),
         el('ol.tests', coverage.tests.map(name => el('li', breakable(name))))),
  ];
}

/**
 * The browser repeats the head of a table on each page, which so names its file.
 * @param {FileData} file
 * @param {number} index
 */
const headedListing = (file, index) =>
  el('div.headed', el('div.head', el('div', breakable(file.path))), new Listing(index).element);

/** @param {FileData} file @param {number} index */
const paperFile = (file, index) => el(
  'div.chapter.of-file', el('h1', breakable(file.path)), scoreRow(file.scores), staleWarning(file),
  file.functions.length > 0 && table(functionRows(file, index), [nameColumn, ...scoreColumns()]),
  file.state === 'current' && headedListing(file, index));

/**
 * Paper cannot be scrolled sideways.
 * @param {HTMLElement} sheet
 */
function fitTables(sheet) {
  const tooWide = () => [...sheet.querySelectorAll('table')]
                          .map(table => ({
                                 table,
                                 zoom: /** @type {Element} */ (table.parentElement).clientWidth /
                                   table.offsetWidth
                               }))
                          .filter(({zoom}) => zoom < 1);
  for (const {table, zoom} of tooWide()) table.classList.toggle('tight', zoom < SMALLEST_ZOOM);
  for (const {table, zoom} of tooWide()) table.style.setProperty('zoom', String(0.98 * zoom));
}

function makePaper() {
  const sheet = byId('paper');
  paper.isBeingMade = true;
  try {
    fill(sheet, el('p.title', report.title), el('p.faint', byId('about').textContent),
         paperView('summary'), coverage.files.length > 0 && paperLegend(), paperCoverage(),
         ['gaps', 'memory', 'timeline', 'waits', 'profile', 'provenance'].map(paperView),
         ofPrintedFiles(paperFile), el('p.end', 'End of the report'));
    sheet.hidden = false;
    paper.charts.splice(0).forEach(draw => draw());
    // In a PDF, each link would name the place of this file on the reader's disk.
    sheet.querySelectorAll('a').forEach(anchor => anchor.removeAttribute('href'));
    // The browser repeats a table's head on each page only if it has no button.
    sheet.querySelectorAll('th button').forEach(sorter => sorter.replaceWith(...sorter.childNodes));
    fitTables(sheet);
  } catch (error) {
    fill(sheet, warning(`This report cannot be printed (${error}).`));
    sheet.hidden = false;
  }
  paper.isBeingMade = false;
  document.title = report.title;
  document.documentElement.style.setProperty('--title', `"${CSS.escape(report.title)}"`);
}

function watchPrinting() {
  let title = '';
  byId('print').addEventListener('click', () => print());
  addEventListener('beforeprint', () => {
    title = title || document.title;
    makePaper();
  });
  addEventListener('afterprint', () => {
    fill(byId('paper'));
    byId('paper').hidden = true;
    document.title = title || document.title;
    title = '';
  });
}
