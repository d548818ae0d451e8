// Keeps the reader's place in each entry of the history: sorting, filters, scrolling and focus.

/** Browsers refuse more frequent changes to the history. */
const PLACE_INTERVAL_MS = 350;

const place = {
  /** @type {Record<string, any>} What the parts of the view have asked to have kept. */
  parts: {},
  /** @type {Map<string, number>} */
  namesGiven: new Map(),
  address: '',
  isShown: false,
  keptAt: -Infinity,
  timer: 0,
};

/**
 * An object that comes back as it was left when the reader returns. Change it in place.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {T}
 */
const remembered = (name, initial) =>
  paper.isBeingMade ? initial : place.parts[name] = place.parts[name] || initial;

/**
 * For parts that are built in the same order each time.
 * @param {string} kind
 */
function nextName(kind) {
  if (paper.isBeingMade) return kind;
  place.namesGiven.set(kind, (place.namesGiven.get(kind) || 0) + 1);
  return `${kind} ${place.namesGiven.get(kind)}`;
}

const scrollingParts = () => [...byId('view').querySelectorAll('.table, .outline')];

/** @param {string | null} href */
const linksTo = href => [...byId('view').querySelectorAll('a')].filter(
  anchor => anchor.getAttribute('href') === href);

function keepPlace() {
  clearTimeout(place.timer);
  place.timer = 0;
  if (!place.isShown) return;
  const focused = /** @type {HTMLAnchorElement} */ (document.activeElement || document.body);
  const href = focused.getAttribute('href');
  const state = {
    parts: place.parts,
    scroll: [scrollX, scrollY],
    inner: scrollingParts().map(part => [part.scrollLeft, part.scrollTop]),
    focus: [href, href ? linksTo(href).indexOf(focused) : -1],
  };
  place.keptAt = performance.now();
  history.replaceState(state, '', place.address || location.href);
}

function keepPlaceSoon() {
  const wait = place.keptAt + PLACE_INTERVAL_MS - performance.now();
  place.timer = place.timer || setTimeout(keepPlace, Math.max(0, wait));
}

/**
 * What is shown has another address now, which takes no new entry in the history.
 * @param {string} href
 */
function changeAddress(href) {
  place.address = href;
  keepPlaceSoon();
}

/**
 * Comes before a view is built.
 * @returns {() => void} To call once it is.
 */
function enterPlace() {
  const state = history.state;
  Object.assign(place, {parts: state ? state.parts : {}, address: '', isShown: false});
  place.namesGiven.clear();
  return () => {
    place.isShown = true;
    if (place.address) keepPlaceSoon();
    if (!state) return;
    const followed = linksTo(state.focus[0])[state.focus[1]];
    if (followed) followed.focus({preventScroll: true});
    scrollingParts().forEach((part, at) => state.inner[at] && part.scrollTo(...state.inner[at]));
    scrollTo(...state.scroll);
  };
}

function watchPlace() {
  history.scrollRestoration = 'manual';
  for (const change of ['scroll', 'input', 'keydown'])
    addEventListener(change, keepPlaceSoon, true);
  addEventListener('click', ({target}) => {
    const leaves = target instanceof Element && target.closest('a');
    (leaves ? keepPlace : keepPlaceSoon)();
  });
}
