// The first page: the figures, what went wrong, and where to look next.

const SUMMARY_ROWS = 6;

/** @param {string} href @param {string} title @param {string} figure @param {Content[]} detail */
const tile = (href, title, figure, ...detail) =>
  set(el('a.tile', el('span.faint', title), el('b', figure), detail), {href});

/** @param {number} metric */
function metricTile(metric) {
  const [covered, total, unmeasured, exempt, carried] = coverage.scores[metric] || [0, 0, 0, 0, 0];
  const {name, title} = coverage.metrics[metric];
  const counts = [
    `${number(covered)} of ${number(total)}`, unmeasured && `${number(unmeasured)} not measured`,
    exempt && `${number(exempt)} exempt`, carried && `${SIGNS.carried} ${number(carried)} carried`
  ];
  return tile(address('files'),
              name === 'mcdc' && coverage.uniqueCause ? `${title}, unique cause` : title,
              percent(covered, total), bar(total ? covered / total : 1, 'span.bar.of-coverage'),
              el('span.faint', counts.filter(Boolean).join(' · ')));
}

function findingsPanel() {
  const {leaks, errors, heaps, accepted} = events.memory;
  const growing = [...events.memory.growing.entries()].filter(([, growth]) => !growth.accepted);
  const lines = [
    ...growing.slice(0, SUMMARY_ROWS / 2)
      .map(([at,
             {site}]) => [link(address('memory', {growth: at}), 'Keeps growing'), placeLink(site)]),
    ...errors.slice(0, SUMMARY_ROWS / 2)
      .map((error,
            at) => [link(address('memory', {error: at}), errorTitle(error)), actText(error.act)]),
    ...leaks.slice(0, SUMMARY_ROWS / 2)
      .map((leak, at) => [link(address('memory', {leak: at}), leakTitle(leak)),
                          [placeLink(leak.site), ' ', whoLeaked(leak)]]),
  ];
  const shown = heaps.find(heap => leaks.length > 0 && heap.id === leaks[0].origins[0].heap) ||
    [...heaps].sort((a, b) => b.use.peakBytes - a.use.peakBytes)[0];
  return section(
    `Memory: ${plural(leaks.length, 'leak')}, ${plural(errors.length, 'error')}` +
      (growing.length ? `, ${plural(growing.length, 'growing site')}` : '') +
      (accepted.length ? `, ${plural(accepted.length, 'accepted leak')}` : ''),
    el('div.card',
       heaps.length > 1 && el('p.faint', `Heap ${shown.id}, one of ${number(heaps.length)}`),
       shown && heapChart(shown, 120),
       lines.map(([title, place]) => el('p.finding', el('b', title), el('span', place)))));
}

/** @param {[label: Content, share: number, figure: Content][]} rows */
const ranking = rows => el(
  'div.card.ranking',
  rows.map(([label, share, figure]) => [el('span', label), bar(share), el('span.number', figure)]));

function busiestTasksPanel() {
  const busiest = [...events.tasks].sort((a, b) => b.runTime - a.runTime).slice(0, SUMMARY_ROWS);
  return section(
    `${events.includesWaiting ? 'Elapsed time, waiting included' : 'Processor time'}: ${
      duration(events.duration)}`,
    ranking(busiest.map(task => [taskLink(task.task), task.share, percent(task.share, 1)])));
}

function hottestFunctionsPanel() {
  const hottest = events.profile.functions.slice(0, SUMMARY_ROWS);
  return section('Most self time',
                 ranking(hottest.map(
                   ({site, selfTime}) => [functionLink(site), selfTime / (hottest[0].selfTime || 1),
                                          duration(selfTime)])));
}

function leastCoveredPanel() {
  const lines = coverage.metrics.findIndex(metric => metric.name === 'line');
  const worst = coverage.files
                  .flatMap((file, index) => file.functions.map(
                             ({name, line, scores}) =>
                               ({name, line, file: index, count: missedIn(scores[lines])})))
                  .filter(entry => entry.count)
                  .sort((a, b) => b.count - a.count)
                  .slice(0, SUMMARY_ROWS);
  const list =
    ranking(worst.map(({name, file, line, count}) => [link(address('source', {file, line}), name),
                                                      count / worst[0].count, number(count)]));
  list.classList.add('of-missed');
  return worst.length > 0 && section('Most lines not run', list);
}

function timelinePanel() {
  const kept = remembered('chart', {where: /** @type {Record<string, number>} */ ({})});
  const chart = new TimelineChart(tasksToDraw(2 * SUMMARY_ROWS, []), where => {
    kept.where = where;
    keepPlaceSoon();
  });
  chart.goTo(kept.where);
  const isWhole = chart.tasks.length >= tasksWithLanes().size;
  return section(isWhole ? 'Timeline' : 'Timeline of the busiest tasks', chart.element);
}

/** @param {HTMLElement} view */
function showSummary(view) {
  const hasMemory = events.memory.sites.length > 0 || events.memory.heaps.length > 0;
  const hasTasks = events.timed && events.timeline.lanes.some(lane => lane.kind === 'running');
  fill(view, el('h1', 'Summary'), el('div.tiles', measuredMetrics().map(metricTile)),
       !measuredMetrics().length && el('p.faint', 'No coverage was measured.'), flaggedWarning(),
       waitFindingsPanel(),
       el('div.panels', hasMemory && findingsPanel(), hasTasks && busiestTasksPanel(),
          worstResponsesPanel(), fullestStacksPanel(),
          events.timed && events.profile.functions.length > 0 && hottestFunctionsPanel(),
          leastCoveredPanel()),
       hasTasks && !paper.isBeingMade && timelinePanel());
}
