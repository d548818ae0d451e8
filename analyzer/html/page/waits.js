// What tasks waited for, and what was wrong with that.

const FINDING_NAMES = {
  'deadlock': 'Deadlock',
  'priority-inversion': 'Priority inversion',
  'starvation': 'Starvation',
  'lock-order': 'Locks taken in opposite orders',
};

/** @param {FindingData} finding */
const findingTitle = ({kind, count, certain}) => FINDING_NAMES[kind] +
  (count > 1 ? `, ${number(count)} times` : '') + (certain ? '' : ' (not certain)');

/** @param {number} index */
function findingAddress(index) {
  const {tasks: [task], when: [time, until], kind, steps} = events.waits.findings[index];
  // The stretch of a lock order is that of one task's takes.
  const taker = kind === 'lock-order' && steps.find(step => step.wanted.time === until);
  return address('timeline', {finding: index, task: taker ? taker.wanted.task : task, time, until});
}

/** @returns {Marker[]} */
const findingMarkers = () => events.waits.findings.map((finding, at) => ({
                                                         time: finding.when[0],
                                                         task: finding.tasks[0],
                                                         sign: '▲',
                                                         text: findingTitle(finding),
                                                         href: address('waits', {finding: at})
                                                       }));

/**
 * Each use of a lock that has a part in the finding.
 * @param {FindingData} finding
 * @returns {(LockUse & {verb: string})[]}
 */
const lockUses = ({kind, steps}) =>
  steps.flatMap(({wanted, held}) => kind === 'lock-order' ?
                  [{...held, verb: 'takes'}, {...wanted, verb: 'then takes'}] :
                  [{...wanted, verb: 'waits for'}, {...held, verb: 'took'}]);

/** @param {FindingData} finding @returns {Flag[]} */
const findingFlags = finding =>
  lockUses(finding)
    .filter(use => use.verb !== 'waits for')
    .map(({task, time, object}) => ({task, time, text: `takes ${events.objects[object].name}`}));

/**
 * Makes links of the locks, lines, functions and moments that a sentence names.
 * @param {string} sentence
 * @param {FindingData} finding
 * @returns {Content}
 */
function linkedSentence(sentence, finding) {
  /** @type {Map<string, () => Content>} */
  const links = new Map();
  for (const object of finding.objects)
    links.set(events.objects[object].title, () => objectLink(object));
  for (const {site} of finding.ranInstead.filter(taken => taken.site > 0))
    links.set(events.sites[site].name, () => functionLink(site));
  for (const [words, ticks] of finding.times.lengths) links.set(words, () => duration(ticks));
  for (const [words, time, task] of finding.times.moments)
    links.set(words, () => momentLink(time, task, lengthOf(finding.when) / 100));
  for (const {site} of [...lockUses(finding), ...finding.ranInstead].filter(use => use.site > 0))
    links.set(events.sites[site].place, () => placeLink(site));
  // A name that is also a task's could mean either.
  finding.tasks.forEach(task => links.delete(events.contexts[task].name));
  links.delete('');
  if (!links.size) return sentence;
  const names = [...links.keys()]
                  .sort((a, b) => b.length - a.length)
                  .map(name => name.replace(/[^\w ]/g, '\\$&'));
  return sentence.split(new RegExp(`(?<=^|[ (])(${names.join('|')})(?=$|[ ,;:)]|\\.(?: |$))`))
    .map((part, at) => at % 2 ? /** @type {() => Content} */ (links.get(part))() : part);
}

/** @param {FindingData} finding @param {number} index @param {Content} [onward] */
function findingCard(finding, index, onward) {
  const [headline, ...sentences] = finding.explanation;
  return set(
    el('div.card.problem', el('h3', '▲ ', linkedSentence(headline, finding)),
       sentences.map(sentence => el('p', linkedSentence(sentence, finding))),
       el('p.on-screen', onward || link(findingAddress(index), 'Show the moment in the timeline'))),
    {id: `finding-${index}`});
}

function waitFindingsPanel() {
  const {findings} = events.waits, left = findings.length - SUMMARY_ROWS / 2;
  return findings.length > 0 &&
    section(`Waits: ${plural(findings.length, 'finding')}`,
            findings.slice(0, SUMMARY_ROWS / 2).map((finding, at) => findingCard(finding, at)),
            left > 0 && el('p', link(address('waits'), `${number(left)} more`)));
}

/** @type {Column<{object: number, forRoom?: boolean}>} */
const objectColumn = {
  title: 'Waits for',
  key: row => events.objects[row.object].title,
  cell: ({object, forRoom}) => object ? [forRoom && 'room in ', objectLink(object)] : '(sleep)',
};

/** @type {Column<{site: number}>} */
const waitPlaceColumn = {
  ...placeColumn,
  cell: ({site}) => site ? placeLink(site) : el('span.faint', 'not known')
};

/** @param {WaitData[]} waits */
function waitTable(waits) {
  /** @type {Column<WaitData>[]} */
  const times = [
    figureColumn('In all', row => row.totalTime, duration),
    {
      title: 'Longest',
      key: row => lengthOf(row.longest),
      cell: ({longest, task}) => stretchLink(longest, {task})
    },
  ];
  return table(waits, [
    taskColumn, objectColumn, waitPlaceColumn, {
      title: 'Waits',
      key: row => row.count,
      cell: ({
        count,
        stillOpen
      }) => [number(count), stillOpen > 0 && el('span.faint', `, ${number(stillOpen)} not over`)]
    },
    ...events.timed ? times : [], {title: 'Timeouts', key: row => row.timeouts}, {
      title: 'Woken by',
      key: ({wakers}) => wakers.map(({task}) => events.contexts[task].name).join(),
      cell: ({wakers}) =>
        joined(', ', wakers.map(({task, count}) => [taskLink(task), ` ${number(count)}×`]))
    }
  ]);
}

/** @param {QueueData[]} queues */
const queueTable = queues => table(queues, [
  {...objectColumn, title: 'Queue'},
  {
    title: 'Highest fill',
    key: row => row.highest,
    cell: ({highest, capacity, exact, time, task}) =>
      [link(address('timeline', {task, time}), !exact && 'at least ', number(highest)),
       capacity > 0 && [` of ${number(capacity)}`, bar(highest / capacity)]]
  },
  {...taskColumn, title: 'Filled by'},
  waitPlaceColumn,
]);

/** @param {EventData['waits']['open']} waits */
const openWaitTable = waits => table(waits, [
  taskColumn, objectColumn, waitPlaceColumn, {
    title: 'Since',
    key: row => row.when[0],
    cell: ({when, task}) => stretchLink(when, {task}, moment(when[0])),
    leastFirst: true
  }
]);

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showWaits(view, where) {
  if (!events.waits.seen)
    return fill(view, emptyView('No waits were recorded. Build the firmware with', '--waits'));
  const object = Number(where.get('object')), only = object > 0 && events.objects[object];
  /** @type {<T extends {object: number}>(rows: T[]) => T[]} */
  const own = rows => rows.filter(row => !only || row.object === object);
  const waits = own(events.waits.waits), queues = own(events.waits.queues);
  const open = own(events.waits.open);
  const findings = [...events.waits.findings.entries()].filter(([, finding]) => !only ||
                                                                 finding.objects.includes(object));
  fill(view, el('h1', only ? [link(address('waits'), 'Waits'), ` / ${only.title}`] : 'Waits'),
       section(plural(findings.length, 'finding'),
               findings.length ?
                 pagedList('findings', findings, ([at, finding]) => findingCard(finding, at),
                           Math.max(20, Number(where.get('finding')) + 1)) :
                 el('p.faint',
                    'No priority inversion, deadlock, starvation or opposite order of ' +
                      'locks was seen.')),
       waits.length > 0 && section('By task and line', waitTable(waits)),
       queues.length > 0 && section('Queues', queueTable(queues)),
       open.length > 0 && section('Still waiting at the end', openWaitTable(open)));
  if (where.has('finding')) reveal(document.getElementById(`finding-${where.get('finding')}`));
}

/**
 * For the source: what happened at the lines that take locks or wait.
 * @returns {{site: number, build: () => Content}[]}
 */
function waitRemarks() {
  const {findings, waits} = events.waits;
  return [
    ...findings.flatMap(
      (finding, at) => lockUses(finding).map(
        ({task, verb, object, site}) => ({
          site,
          build: () => el('p.remark.missed', link(findingAddress(at), findingTitle(finding)), ': ',
                          taskLink(task), ` ${verb} `, objectLink(object), ' here')
        }))),
    ...waits.map(
      ({task, object, site, count, longest, timeouts}) => ({
        site,
        build: () => el(
          'p.remark', taskLink(task), object ? [' waited for ', objectLink(object)] : ' slept',
          ` ${plural(count, 'time')}`, events.timed && [', at most ', stretchLink(longest, {task})],
          timeouts > 0 && `, with ${plural(timeouts, 'timeout')}`)
      })),
  ];
}
