// Folders, files and functions: as a tree, and as lists ranked by what is missing.

/**
 * @typedef {object} TreeRow
 * @property {string} name
 * @property {'folder' | 'file' | 'function'} kind
 * @property {Score[]} scores
 * @property {TreeRow[]} children
 * @property {string} [href]
 * @property {Content} [remark]
 * @property {string} [place]
 */

const TREE_PAGE = 200;

const STALE_NAMES = {
  current: '',
  changed: 'changed since',
  missing: 'source missing'
};

/** @param {TreeRow[]} rows @returns {Score[]} */
const addScores = rows => coverage.metrics.map((_, metric) => {
  const scores = rows.flatMap(({scores: {[metric]: score}}) => score ? [score] : []);
  const total = (/** @type {number} */ part) => sum(scores, score => score[part]);
  return scores.length ? [total(0), total(1), total(2), total(3), total(4)] : null;
});

/** @param {{parts: string[], row: TreeRow}[]} files @returns {TreeRow[]} */
function foldersOf(files) {
  const inFolders = groupBy(files.filter(file => file.parts.length > 1), file => file.parts[0]);
  const folders = [...inFolders].map(([name, inside]) => {
    const children = foldersOf(inside.map(({parts, row}) => ({parts: parts.slice(1), row})));
    /** @type {TreeRow} */
    const folder = {name: `${name}/`, kind: 'folder', scores: addScores(children), children};
    const isPassage = children.length === 1 && children[0].kind === 'folder';
    return isPassage ? {...children[0], name: folder.name + children[0].name} : folder;
  });
  return [...folders, ...files.filter(file => file.parts.length === 1).map(file => file.row)];
}

/**
 * The files and functions that hold `filter` in their path or name.
 * @param {string} filter
 */
function fileTree(filter) {
  return foldersOf(coverage.files.flatMap(({path, state, scores, functions}, file) => {
    const pathMatches = path.toLowerCase().includes(filter);
    /** @type {TreeRow[]} */
    const children =
      functions.filter(({name}) => pathMatches || name.toLowerCase().includes(filter))
        .map(
          ({name, line, scores}) => (
            {name, kind: 'function', scores, children: [], href: address('source', {file, line})}));
    const parts = path.split('/');
    /** @type {TreeRow} */
    const row = {
      name: parts[parts.length - 1],
      kind: 'file',
      scores,
      children,
      href: address('source', {file}),
      remark: STALE_NAMES[state]
    };
    return pathMatches || children.length ? [{parts, row}] : [];
  }));
}

/**
 * Opens level after level while the rows fit a few screens.
 * @param {TreeRow[]} roots
 * @param {boolean} downToFunctions
 */
function openAtFirst(roots, downToFunctions) {
  /** @type {Set<TreeRow>} */
  const open = new Set();
  let shown = roots.length;
  for (let level = roots; level.length;) {
    const parents = level.filter(row => downToFunctions || row.kind === 'folder');
    level = parents.flatMap(row => row.children);
    shown += level.length;
    if (shown > 150 && parents.length > 1) break;
    parents.forEach(row => open.add(row));
  }
  return open;
}

/** @type {Column<TreeRow>} */
const nameColumn = {
  title: 'Name',
  key: row => row.name,
  cell: row => [el(`span.${row.kind}`, row.href ? link(row.href, row.name) : row.name),
                row.remark && el('span.badge.missed', row.remark),
                row.place && el('div.faint.place', breakable(row.place))],
};

/** @returns {Column<TreeRow>[]} */
const scoreColumns = () =>
  measuredMetrics().map(metric => ({
                          title: coverage.metrics[metric].title,
                          leastFirst: true,
                          key: ({scores: {[metric]: score}}) =>
                            score && score[1] > score[2] ? score[0] / (score[1] - score[2]) : 2,
                          cell: row => scoreCell(row.scores[metric]),
                        }));

const nothingFound = () => el('p.empty', 'No file or function has that in its name.');

/** @param {string} filter */
function treeTable(filter) {
  const roots = fileTree(filter);
  if (!roots.length) return nothingFound();
  const open = openAtFirst(roots, Boolean(filter) || coverage.files.length === 1);
  return table(roots, [nameColumn, ...scoreColumns()],
               {children: row => row.children, open, name: 'tree', pageSize: TREE_PAGE});
}

/** @param {FileData} data @param {number} file @returns {TreeRow} */
const fileRow = ({path, state, scores}, file) => ({
  name: path,
  kind: 'file',
  scores,
  children: [],
  href: address('source', {file}),
  remark: STALE_NAMES[state]
});

/** @param {FileData} data @param {number} file @returns {TreeRow[]} */
const functionRows = ({path, functions}, file) =>
  functions.map(({name, line, scores}) => ({
                  name,
                  kind: 'function',
                  scores,
                  children: [],
                  href: address('source', {file, line}),
                  place: `${path}:${line}`
                }));

/** @param {TreeRow[]} rows */
function rankedTable(rows, filter = '') {
  const ranked =
    rows.filter(({name, place = ''}) => `${name} ${place}`.toLowerCase().includes(filter))
      .map(row => ({...row, missing: missingIn(row.scores)}))
      .sort((a, b) => b.missing - a.missing);
  if (!ranked.length) return nothingFound();
  /** @type {Column<TreeRow & {missing: number}>[]} */
  const columns = [nameColumn, {title: 'Missing', key: row => row.missing}, ...scoreColumns()];
  return table(ranked, columns, {name: 'ranking', pageSize: TREE_PAGE});
}

/** @type {{list: string, title: string, build: (filter: string) => Content}[]} */
const COVERAGE_LISTS = [
  {list: 'tree', title: 'Tree', build: treeTable},
  {
    list: 'files',
    title: 'Ranked files',
    build: filter => rankedTable(coverage.files.map(fileRow), filter)
  },
  {
    list: 'functions',
    title: 'Ranked functions',
    build: filter => rankedTable(coverage.files.flatMap(functionRows), filter)
  },
  {list: 'exemptions', title: 'Exemptions', build: filter => exemptionTables(filter)},
];

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showFiles(view, where) {
  if (!coverage.files.length)
    return fill(view,
                emptyView('No source files: there is no site database. Name it with', '--db'));
  const chosen = COVERAGE_LISTS.find(({list}) => list === where.get('list')) || COVERAGE_LISTS[0];
  const choices =
    COVERAGE_LISTS.map(({list, title}) => set(link(address('files', {list}), title),
                                              {'aria-current': list === chosen.list}));
  const shown = el('div');
  const search = searchBox('Filter files and functions', 'Filter files and functions  ( / )',
                           (filter, isTyped) => {
                             // What was closed must not hide what is found.
                             if (isTyped) tableState('tree', TREE_PAGE).open = {};
                             fill(shown, chosen.build(filter));
                           });
  fill(view, el('div.toolbar', el('h1', 'Files'), el('div.choices', choices), search), shown);
}
