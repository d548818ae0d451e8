// Shows the view that the address names, so that links, bookmarks and Back all work.

/** @type {View[]} */
const VIEWS = [
  {name: 'summary', title: 'Summary', key: '1', show: showSummary},
  {name: 'files', title: 'Coverage', key: '2', show: showFiles},
  {name: 'memory', title: 'Memory', key: '3', show: showMemory},
  {name: 'timeline', title: 'Timeline', key: '4', show: showTimeline},
  {name: 'waits', title: 'Waits', key: 'w', show: showWaits},
  {name: 'profile', title: 'Profile', key: '5', show: showProfile},
  {name: 'gaps', title: 'Left out', key: '6', show: showGaps},
  {name: 'provenance', title: 'Provenance', key: '7', show: showProvenance},
];

function showAddressedView() {
  const [name, query] = location.hash.slice(1).split('?');
  const tab = VIEWS.find(view => view.name === (name === 'source' ? 'files' : name)) || VIEWS[0];
  fill(byId('views'), VIEWS.map(view => set(link(address(view.name), view.title), {
                                  'aria-current': view === tab && 'page',
                                  'data-key': view.key,
                                  title: `Key: ${view.key}`
                                })));
  document.title = `${tab.title} · ${report.title}`;
  showTip('');
  const restorePlace = enterPlace();
  const view = el('div');
  fill(byId('view'), gapBanner(name === 'source' ? name : tab.name), view);
  byId('view').focus({preventScroll: true});
  scrollTo(0, 0);
  (name === 'source' ? showSource : tab.show)(view, new URLSearchParams(query));
  byId('view').prepend(skipButtons(view));
  restorePlace();
  set(view, {'aria-busy': false});
}

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement)
    return;
  const control = document.querySelector(
    event.key === '/' ? 'input[type=search]' : `[data-key="${CSS.escape(event.key)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  control.focus({preventScroll: control instanceof HTMLAnchorElement});
  control.click();
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle('dark', dark);
  document.querySelectorAll('canvas').forEach(canvas => canvas.dispatchEvent(new Event('theme')));
}

function start() {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  setTheme(prefersDark.matches);
  prefersDark.addEventListener('change', () => setTheme(prefersDark.matches));
  byId('theme').addEventListener(
    'click', () => setTheme(!document.documentElement.classList.contains('dark')));
  loadReport();
  const {captures, title, version} = report;
  fill(byId('title'), title);
  fill(byId('about'), `ct-report ${version} · `,
       captures.length > 3 ? plural(captures.length, 'capture') : captures.join(', '));
  watchPlace();
  addEventListener('popstate', showAddressedView);
  addEventListener('keydown', onShortcut);
  watchPrinting();
  showAddressedView();
}

try {
  start();
} catch (error) {
  const advice = 'The file may be damaged, or the browser too old.';
  fill(byId('view'), warning(`This report cannot be shown (${error}). ${advice}`));
}
