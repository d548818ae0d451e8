// The heaps over time, and the leaks and errors in them.

/** @param {LeakData} leak */
const leakTitle = leak => `Leak of ${bytes(leak.bytes)} in ${plural(leak.blocks, 'block')}` +
  (leak.uncertainBlocks ? ' (not certain)' : '');

/** @param {ErrorData} error */
const errorTitle = ({kind, count, certain}) => kind[0].toUpperCase() +
  kind.slice(1).replace(/-/g, ' ') + (count > 1 ? `, ${number(count)} times` : '') +
  (certain ? '' : ' (not certain)');

/** @param {{task: number, time: number}} act @returns {Content} */
const whoAndWhen =
  ({task, time}) => [task > 0 && ['by ', taskLink(task), ' '], 'at ', momentLink(time, task)];

/** @param {LeakData} leak @returns {Content} */
const whoLeaked = leak => [whoAndWhen(leak.origins[0]), leak.blocks > 1 && ', among others'];

/** @param {Act} act @returns {Content} */
const actText = act => [placeLink(act.site), ' ', whoAndWhen(act)];

/** Leaks and errors as points in time. An error belongs to no one heap. */
function memoryMarkers() {
  const {leaks, errors, baseline} = events.memory;
  return [
    ...(baseline ? [{
      time: baseline.time,
      task: -1,
      heap: '',
      sign: '│',
      href: address('memory', {baseline: 0}),
      text: 'Baseline of leaks'
    }] :
                   []),
    ...leaks.flatMap((leak, at) => leak.origins.map(
                       ({time, task, heap}) => ({
                         time,
                         task,
                         heap,
                         sign: '◆',
                         href: address('memory', {leak: at}),
                         text: `${leakTitle(leak)} at ${events.sites[leak.site].place}`
                       }))),
    ...errors.map((error, at) => ({
                    ...error.act,
                    heap: '',
                    sign: '✕',
                    href: address('memory', {error: at}),
                    text: `${errorTitle(error)} at ${events.sites[error.act.site].place}`
                  })),
  ];
}

/** @param {HeapData} heap @param {number} time */
function heapBytesAt({points}, time) {
  const after = d3.bisector((/** @type {HeapPoint} */ point) => point[0]).right(points, time);
  return after ? points[after - 1][1] : 0;
}

/** @param {any} scale @param {number} width */
function timeAxis(scale, width) {
  const [, size] = timeUnit(timeSpan()[1]);
  /** @type {number[]} */
  const ticks = d3.ticks(...scale.domain().map((/** @type {number} */ end) => end / size),
                         Math.max(2, width / 130))
                  .map((/** @type {number} */ tick) => tick * size);
  const step = ticks.length > 1 ? ticks[1] - ticks[0] : 1;
  return d3.axisBottom(scale)
    .tickSizeOuter(0)
    .tickValues(size === 1 ? ticks.filter(Number.isInteger) : ticks)
    .tickFormat((/** @type {number} */ tick) => moment(tick, step));
}

/** @param {HeapData} heap @param {number} height */
function heapChart(heap, height) {
  const chart = el('div.chart');
  chart.style.height = `${height}px`;
  const [begin, end] = timeSpan();
  const markers = memoryMarkers().filter(marker => !marker.heap || marker.heap === heap.id);
  // Each point stands for a stretch of time, whose peak must not be lost.
  const steps = [
    [begin, 0], ...heap.points.flatMap(([time, now, peak]) => [[time, peak], [time, now]]),
    [end, heapBytesAt(heap, end)]
  ];
  drawToWidth(chart, width => {
    const x = d3.scaleLinear([begin, end], [70, width - 24]);
    const y = d3.scaleLinear([0, heap.use.peakBytes || 1], [height - 22, 18]).nice(3);
    const svg = d3.select(chart)
                  .text('')
                  .append('svg')
                  .attr('width', width)
                  .attr('height', height)
                  .attr('role', 'group')
                  .attr('aria-label', `Bytes in use over time, heap ${heap.id}`);
    svg.append('g')
      .attr('class', 'grid')
      .attr('transform', 'translate(70,0)')
      .call(d3.axisLeft(y)
              .tickValues(y.ticks(3).filter(Number.isInteger))
              .tickSize(94 - width)
              .tickFormat(bytes));
    svg.append('g').attr('transform', `translate(0,${height - 22})`).call(timeAxis(x, width));
    const area = d3.area()
                   .curve(d3.curveStepAfter)
                   .y0(y(0))
                   .x((/** @type {number[]} */ step) => x(step[0]))
                   .y1((/** @type {number[]} */ step) => y(step[1]));
    svg.append('path').attr('class', 'area').attr('d', area(steps));
    svg.append('path').attr('class', 'edge').attr('d', area.lineY1()(steps));
    for (const [marker] of groupBy(markers, ({time}) => Math.round(x(time) / 8)).values()) {
      const at = x(marker.time);
      const anchor = svg.append('a').attr('class', 'marker').attr('href', marker.href);
      anchor.append('title').text(marker.text);
      anchor.append('path').attr('d', `M${at},15V${y(0)}`);
      anchor.append('text').attr('x', at).attr('y', 12).text(marker.sign);
    }
    svg.on('mouseleave', () => showTip('')).on('mousemove', () => {
      const time = Math.min(end, Math.max(begin, x.invert(d3.mouse(svg.node())[0])));
      showTip(`${bytes(heapBytesAt(heap, time))} at ${moment(time)}`, d3.event);
    });
  });
  return chart;
}

/** @param {HeapData} heap */
function heapCard(heap) {
  const {peakBytes, liveBytes, liveBlocks, allocations} = heap.use;
  return el(
    'div.card', el('h3', `Heap ${heap.id}`),
    el('p.faint', `Peak ${bytes(peakBytes)} at `, momentLink(heap.peakAt),
       ` · ${liveBlocks ? `${bytes(liveBytes)} in ${plural(liveBlocks, 'block')}` : 'empty'}`,
       ' at the end', ` · ${plural(allocations, 'allocation')}`),
    heapChart(heap, 170));
}

/** @param {LeakData} leak @param {number} index */
function leakCard(leak, index) {
  const {what, name} = events.sites[leak.site];
  return set(
    el('div.card.problem', el('h3', `◆ ${leakTitle(leak)}`),
       el('p', placeLink(leak.site), what && [': ', el('code', what), ' in ', el('code', name)]),
       leak.remark && el('p', `It is ${leak.remark}.`),
       leak.uncertainBlocks > 0 &&
         warning(`Not certain for ${plural(leak.uncertainBlocks, 'block')}: ${leak.doubt}.`),
       pagedList(`leak ${index}`, leak.origins,
                 origin => [el('p', `${bytes(origin.bytes)} from heap ${origin.heap}, first `,
                               whoAndWhen(origin)),
                            origin.chain.length > 1 && chainList(origin.chain)],
                 3)),
    {id: `leak-${index}`});
}

/** @param {GrowthData} growth @returns {Content} */
const growthText = ({site, text, accepted}) => [el('code', events.sites[site].what), ` ${text}`,
                                                accepted && el('span.badge', 'accepted')];

/** @param {GrowthData} growth @param {number} index */
const growthCard = (growth, index) =>
  set(el(growth.accepted ? 'div.card' : 'div.card.problem', el('h3', '↗ Keeps growing'),
         el('p', placeLink(growth.site), ': ', growthText(growth))),
      {id: `growth-${index}`});

/** @param {LeakData[]} leaks */
const acceptedTable = leaks => table(leaks, [
  placeColumn, figureColumn('Left', leak => leak.bytes, bytes),
  {title: 'Blocks', key: leak => leak.blocks}, {title: 'Reason', key: leak => leak.remark}
]);

/** @param {ErrorData} error @param {number} index */
function errorCard(error, index) {
  return set(el('div.card.problem', el('h3', `✕ ${errorTitle(error)}`), el('p', error.message),
                !error.certain && warning(`Not certain: ${error.doubt}.`),
                el('p', actText(error.act)), error.chain.length > 1 && chainList(error.chain),
                error.firstFreed && el('p', 'First freed at ', actText(error.firstFreed)),
                error.allocated && el('p', 'Allocated at ', actText(error.allocated))),
             {id: `error-${index}`});
}

/** @returns {Column<{use: MemoryUse}>[]} */
const useColumns = () => [{title: 'Allocations', key: row => row.use.allocations},
                          {title: 'Failed', key: row => row.use.failures},
                          figureColumn('In all', row => row.use.bytes, bytes),
                          figureColumn('Peak', row => row.use.peakBytes, bytes),
                          figureColumn('At the end', row => row.use.liveBytes, bytes),
];

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showMemory(view, where) {
  const {heaps, leaks, errors, sites, tasks, foreign} = events.memory;
  const {accepted, growing, baseline, advice} = events.memory;
  if (!heaps.length && !sites.length) {
    return fill(view, stackSection(),
                emptyView('No allocations were recorded. Instrument with', '--memory'));
  }
  const reach = (/** @type {string} */ kind) => Math.max(20, Number(where.get(kind)) + 1);
  fill(
    view, el('h1', 'Memory'), pagedList('heaps', heaps, heapCard, 4),
    growing.length > 0 &&
      section(plural(growing.length, 'growing site'),
              pagedList('growth', growing, growthCard, reach('growth'))),
    el('div.panels',
       section(plural(leaks.length, 'leak'),
               leaks.length ? pagedList('leaks', leaks, leakCard, reach('leak')) :
                              el('p.faint',
                                 `Nothing ${baseline || accepted.length ? 'else ' : ''}` +
                                   'that instrumented code allocated was left at the end.'),
               advice && el('p.faint', `${advice}.`),
               baseline &&
                 set(el('p.faint', `${baseline.text}. `,
                        link(address('timeline', {time: baseline.time}), 'Show the moment')),
                     {id: 'baseline-0'})),
       section(plural(errors.length, 'error'),
               errors.length ? pagedList('errors', errors, errorCard, reach('error')) :
                               el('p.faint', 'No bad free or failed allocation.'))),
    foreign.liveBlocks > 0 &&
      el('p.faint',
         'Code that was not instrumented left ' +
           `${bytes(foreign.liveBytes)} in ${
             plural(foreign.liveBlocks, 'block')}, not counted as leaks.`),
    accepted.length > 0 && section('Accepted leaks', acceptedTable(accepted)), stackSection(),
    section('By site',
            table(sites,
                  [
                    placeColumn, {title: 'Function', key: row => events.sites[row.site].name},
                    {title: 'Allocator', key: row => events.sites[row.site].what},
                    {title: 'Calls', key: row => row.calls}, ...useColumns()
                  ])),
    tasks.some(row => row.task) && section('By task', table(tasks, [taskColumn, ...useColumns()])));
  if (where.has('stacks')) reveal(document.getElementById('stacks'));
  for (const kind of ['leak', 'error', 'growth', 'baseline'].filter(kind => where.has(kind)))
    reveal(document.getElementById(`${kind}-${where.get(kind)}`));
}
