// Short ways through a view for the keyboard.

const CONTROLS = 'a, button';

/**
 * Makes a long table or list one stop for Tab, within which the arrows move.
 * @param {HTMLElement} group
 * @param {string} rowSelector
 * @returns {{gather: () => void}} To call whenever it has new rows.
 */
function oneTabStop(group, rowSelector) {
  /** @type {HTMLElement | undefined} */
  let stop;
  /** @param {Element} part */
  const controlsIn = part =>
    /** @type {HTMLElement[]} */ (part.matches(CONTROLS) ? [part] :
                                                           [...part.querySelectorAll(CONTROLS)]);

  /** @param {HTMLElement} control */
  function moveStopTo(control) {
    if (stop) stop.tabIndex = -1;
    stop = control;
    if (stop) stop.tabIndex = 0;
  }

  group.addEventListener('focusin', ({target}) => {
    if (stop && target instanceof HTMLElement && target.matches(CONTROLS)) moveStopTo(target);
  });
  group.addEventListener('keydown', event => {
    const focused = /** @type {HTMLElement} */ (event.target);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const rows = [...group.querySelectorAll(rowSelector)].map(controlsIn).filter(row => row.length);
    const row = rows.findIndex(controls => controls.includes(focused));
    if (row < 0) return;
    const at = rows[row].indexOf(focused);
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowUp: [row - 1, at],
      ArrowDown: [row + 1, at],
      ArrowLeft: [row, at - 1],
      ArrowRight: [row, at + 1],
      PageUp: [row - 10, at],
      PageDown: [row + 10, at],
      Home: [0, 0],
      End: [rows.length, 0],
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    /** @type {<T>(items: T[], index: number) => T} */
    const nearest = (items, index) => items[Math.max(0, Math.min(items.length - 1, index))];
    nearest(nearest(rows, moves[event.key][0]), moves[event.key][1]).focus();
  });

  return {
    gather() {
      const controls = controlsIn(group);
      controls.forEach(control => control.tabIndex = -1);
      moveStopTo(stop && group.contains(stop) ? stop : controls[0]);
    }
  };
}

/**
 * The first stops of a view, which show only while they have the focus.
 * @param {HTMLElement} view
 */
function skipButtons(view) {
  // A filter builds its table anew.
  const targets = () => [...view.querySelectorAll('.table, .outline')];
  return el('div.skip', targets().map((target, at) => {
    const heading = (target.closest('section') || view).querySelector('h1, h2');
    const name = target.matches('.outline') ? 'the outline' :
                                              `the table: ${heading ? heading.textContent : ''}`;
    return button('button', `Skip to ${name}`, () => {
      const now = targets()[at];
      const first = now && (now.querySelector('[tabindex="0"]') || now.querySelector(CONTROLS));
      if (first instanceof HTMLElement) first.focus();
    });
  }));
}
