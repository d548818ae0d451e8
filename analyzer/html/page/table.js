// A table that sorts by any column, and whose rows may form a tree.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} key What it sorts by. Numbers are set flush right.
 * @property {(row: Row) => Content} [cell] The key itself by default.
 * @property {boolean} [leastFirst] Whether small numbers are the ones to look at.
 */

/**
 * @template Row
 * @typedef {object} TableOptions
 * @property {(row: Row) => Row[]} [children]
 * @property {Set<Row>} [open] The rows whose children are shown at first.
 * @property {string} [name] For a table that is built anew, and keeps its order.
 * @property {number} [pageSize]
 * @property {(row: Row) => boolean} [marked]
 */

const ROWS_WITH_OWN_STOPS = 10;

const textOrder = new Intl.Collator('en', {numeric: true});

/** @param {string} name @param {number} limit */
const tableState = (name, limit) => remembered(
  name, {limit, sortedBy: -1, direction: 1, open: /** @type {Record<string, boolean>} */ ({})});

/**
 * @template Row
 * @param {Row[]} rows In the order to show at first.
 * @param {Column<Row>[]} columns
 * @param {TableOptions<Row>} [options]
 */
function table(rows, columns, options = {}) {
  const {children, open = new Set(), pageSize = 25, marked = () => false} = options;
  const numeric = columns.map(column => rows.length > 0 && typeof column.key(rows[0]) === 'number');
  const head = el('tr'), body = el('tbody'), whole = el('table', el('thead', head), body);
  const stops = oneTabStop(whole, 'tr');
  const more = button('button.more', '', () => draw(kept.limit + Math.max(pageSize, 100)));
  const kept = tableState(options.name || nextName('table'), pageSize);

  const heads = columns.map(
    (column, at) =>
      set(el(numeric[at] ? 'th.number' : 'th', button('button', column.title, () => sortBy(at))),
          {scope: 'col'}));

  /** @param {number} at */
  function sortBy(at) {
    const atFirst = numeric[at] && !columns[at].leastFirst ? -1 : 1;
    kept.direction = at === kept.sortedBy ? -kept.direction : atFirst;
    kept.sortedBy = at;
    draw(kept.limit);
  }

  /** @param {Row[]} siblings */
  function sorted(siblings) {
    const {sortedBy, direction} = kept;
    if (sortedBy < 0) return siblings;
    const keyed = siblings.map(row => ({row, key: columns[sortedBy].key(row)}));
    keyed.sort((a, b) => direction *
                 (numeric[sortedBy] ? Number(a.key) - Number(b.key) :
                                      textOrder.compare(String(a.key), String(b.key))));
    return keyed.map(entry => entry.row);
  }

  /** @typedef {{row: Row, depth: number, path: string}} Entry */

  /** @param {Entry} entry */
  const isOpen = ({row, path}) => path in kept.open ? kept.open[path] : open.has(row);

  /** @param {Entry} entry @param {number} position Among the rows that are shown. */
  function twisty(entry, position) {
    if (!children || !children(entry.row).length) return el('span.twisty');
    const toggle = () => {
      kept.open[entry.path] = !isOpen(entry);
      draw(Math.max(kept.limit, position + pageSize));
      /** @type {HTMLElement} */ (body.children[position].querySelector('.twisty')).focus();
    };
    return set(
      button('button.twisty', isOpen(entry) ? '▾' : '▸', toggle),
      {'aria-expanded': isOpen(entry), 'aria-label': `Contents of ${columns[0].key(entry.row)}`});
  }

  /** @param {Entry} entry @param {number} position */
  function drawRow(entry, position) {
    const {row, depth} = entry;
    const cells = columns.map(({key, cell}, at) => el(numeric[at] ? 'td.number' : 'td',
                                                      cell          ? cell(row) :
                                                        numeric[at] ? number(Number(key(row))) :
                                                                      breakable(String(key(row)))));
    if (children) {
      cells[0].prepend(twisty(entry, position));
      cells[0].style.paddingLeft = `${0.4 + 1.2 * depth}em`;
    }
    return el(marked(row) ? 'tr.marked' : 'tr', cells);
  }

  /** @param {number} limit */
  function draw(limit) {
    /** @type {Entry[]} */
    const shown = [];
    /** @type {(siblings: Row[], depth: number, above: string) => void} */
    const add = (siblings, depth, above) => {
      for (const row of sorted(siblings)) {
        const entry = {row, depth, path: children ? `${above}/${columns[0].key(row)}` : ''};
        shown.push(entry);
        if (children && isOpen(entry)) add(children(row), depth + 1, entry.path);
      }
    };
    add(rows, 0, '');
    kept.limit = limit;
    heads.forEach(head => head.removeAttribute('aria-sort'));
    if (kept.sortedBy >= 0)
      set(heads[kept.sortedBy], {'aria-sort': kept.direction > 0 ? 'ascending' : 'descending'});
    fill(body, shown.slice(0, limit).map(drawRow));
    if (shown.length > ROWS_WITH_OWN_STOPS) stops.gather();
    more.hidden = shown.length <= limit;
    more.textContent = `Show more (${number(shown.length - limit)} left)`;
  }

  if (!columns[kept.sortedBy]) kept.sortedBy = -1;
  append(head, heads);
  draw(paper.isBeingMade ? Infinity : kept.limit);
  return el('div.table', whole, more);
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key Negative if there is no figure.
 * @param {(value: number) => string} format
 * @returns {Column<Row>}
 */
const figureColumn = (title, key, format) =>
  ({title, key, cell: row => key(row) < 0 ? '–' : format(key(row))});

/**
 * @template Row
 * @param {(row: Row) => Spread} spreadOf
 * @param {(row: Row) => (Span | undefined)[]} extremes The shortest and the longest, if known.
 * @returns {Column<Row>[]}
 */
function spreadColumns(spreadOf, extremes) {
  return ['Shortest', 'Mean', 'Longest'].map((title, figure) => {
    const key = (/** @type {Row} */ row) => (spreadOf(row) || [-1, -1, -1])[figure];
    const cell = (/** @type {Row} */ row) => {
      if (key(row) < 0) return '–';
      const span = figure !== 1 && extremes(row)[figure / 2];
      // The extreme may be a call that is in no lane. A call's net time is rounded by a tick.
      const isIt = span && Math.abs(span.time - key(row)) <= 1;
      return span && isIt ? spanLink(span, duration(key(row))) : duration(key(row));
    };
    return {title, key, cell};
  });
}

/** @type {Column<{task: number}>} */
const taskColumn = {
  title: 'Task',
  key: row => events.contexts[row.task].name,
  cell: row => taskLink(row.task)
};

/** @type {Column<{site: number}>} */
const placeColumn = {
  title: 'Source',
  key: row => events.sites[row.site].place,
  cell: row => placeLink(row.site)
};
