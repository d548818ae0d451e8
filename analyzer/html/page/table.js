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
 * @property {Set<Row>} [open] The rows whose children are shown.
 * @property {number} [pageSize]
 * @property {(row: Row) => boolean} [marked]
 */

const textOrder = new Intl.Collator('en', {numeric: true});

/**
 * @template Row
 * @param {Row[]} rows In the order to show at first.
 * @param {Column<Row>[]} columns
 * @param {TableOptions<Row>} [options]
 */
function table(rows, columns, options = {}) {
  const {children, open = new Set(), pageSize = 25, marked = () => false} = options;
  const numeric = columns.map(column => rows.length > 0 && typeof column.key(rows[0]) === 'number');
  const body = el('tbody');
  const more = button('button.more', '', () => draw(limit += Math.max(pageSize, 100)));
  let limit = pageSize, sortedBy = -1, direction = 1;

  const heads = columns.map(
    (column, at) =>
      set(el(numeric[at] ? 'th.number' : 'th', button('button', column.title, () => sortBy(at))),
          {scope: 'col'}));

  /** @param {number} at */
  function sortBy(at) {
    direction = at === sortedBy ? -direction : numeric[at] && !columns[at].leastFirst ? -1 : 1;
    sortedBy = at;
    heads.forEach(head => head.removeAttribute('aria-sort'));
    set(heads[at], {'aria-sort': direction > 0 ? 'ascending' : 'descending'});
    draw(limit);
  }

  /** @param {Row[]} siblings */
  function sorted(siblings) {
    if (sortedBy < 0) return siblings;
    const keyed = siblings.map(row => ({row, key: columns[sortedBy].key(row)}));
    keyed.sort((a, b) => direction *
                 (numeric[sortedBy] ? Number(a.key) - Number(b.key) :
                                      textOrder.compare(String(a.key), String(b.key))));
    return keyed.map(entry => entry.row);
  }

  /** @param {Row} row @param {number} position Among the rows that are shown. */
  function twisty(row, position) {
    if (!children || !children(row).length) return el('span.twisty');
    const toggle = () => {
      if (!open.delete(row)) open.add(row);
      draw(Math.max(limit, position + pageSize));
      /** @type {HTMLElement} */ (body.children[position].querySelector('.twisty')).focus();
    };
    return set(
      button('button.twisty', open.has(row) ? '▾' : '▸', toggle),
      {'aria-expanded': open.has(row), 'aria-label': `Contents of ${columns[0].key(row)}`});
  }

  /** @param {{row: Row, depth: number}} entry @param {number} position */
  function drawRow({row, depth}, position) {
    const cells = columns.map(({key, cell}, at) => el(numeric[at] ? 'td.number' : 'td',
                                                      cell          ? cell(row) :
                                                        numeric[at] ? number(Number(key(row))) :
                                                                      String(key(row))));
    if (children) {
      cells[0].prepend(twisty(row, position));
      cells[0].style.paddingLeft = `${0.4 + 1.2 * depth}em`;
    }
    return el(marked(row) ? 'tr.marked' : 'tr', cells);
  }

  /** @param {number} count */
  function draw(count) {
    /** @type {{row: Row, depth: number}[]} */
    const shown = [];
    const add = (/** @type {Row[]} */ siblings, /** @type {number} */ depth) => {
      for (const row of sorted(siblings)) {
        shown.push({row, depth});
        if (children && open.has(row)) add(children(row), depth + 1);
      }
    };
    add(rows, 0);
    limit = count;
    fill(body, shown.slice(0, limit).map(drawRow));
    more.hidden = shown.length <= limit;
    more.textContent = `Show more (${number(shown.length - limit)} left)`;
  }

  draw(limit);
  return el('div.table', el('table', el('thead', el('tr', heads)), body), more);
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
 * @returns {Column<Row>[]}
 */
function spreadColumns(spreadOf) {
  return ['Shortest', 'Mean', 'Longest'].map((title, figure) => figureColumn(title, row => {
                                               const spread = spreadOf(row);
                                               return spread ? spread[figure] : -1;
                                             }, duration));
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
