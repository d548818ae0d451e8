// How long each task took to respond, and where the time of its worst response went.

/** @param {Stretch | null} stretch */
const lengthOf = stretch => stretch ? stretch[1] - stretch[0] : -1;

const respondingTasks = () =>
  events.tasks.filter(({timing}) => events.timed &&
                        (timing.worst || timing.longestReady || timing.longestPreempted ||
                         timing.openReady || timing.openResponse));

/** @param {TaskData} stats */
const worstResponseLink = ({task, timing: {worst}}) =>
  worst ? stretchLink(worst.when, {response: task, task}) : '–';

/** @param {TimeTaken} taken @returns {Content} */
const takerText = ({
  task,
  site,
  siteTime
}) => [taskLink(task), site > 0 && [', ', duration(siteTime), ' of it in ', functionLink(site)]];

/**
 * The longest first.
 * @param {ResponseData} response
 * @returns {{time: number, label: Content, brief: string}[]}
 */
function partsOf({ownTime, others, locks}) {
  const parts = [
    {time: ownTime, label: 'its own work', brief: 'own work'},
    ...others.map(
      taken =>
        ({time: taken.time, label: takerText(taken), brief: events.contexts[taken.task].name})),
    ...locks.map(({object, site, time, holder}) => ({
                   time,
                   label: [
                     'waiting for ', objectLink(object), site > 0 && [' at ', placeLink(site)],
                     holder !== null && [', held by ', taskLink(holder)]
                   ],
                   brief: events.objects[object].title
                 })),
  ];
  return parts.filter(part => part.time).sort((a, b) => b.time - a.time);
}

/** @param {number} task @param {ResponseData} worst */
function responseCard(task, worst) {
  const whole = lengthOf(worst.when),
        parts =
          ranking(partsOf(worst).map(({time, label}) => [label, time / whole, duration(time)]));
  parts.className = 'ranking wide';
  return el('div.card',
            el('h3', `The worst response of ${events.contexts[task].name} took ${duration(whole)}`),
            el('p.faint', 'From being woken to its next wait for work. The time went to:'), parts);
}

/** @param {number} chosen */
function responseTable(chosen) {
  /**
   * One that was not over at the end is shown too, if it was longer.
   * @type {(title: string, of: (row: TaskData) => (Stretch | null)[],
   *         cell?: (row: TaskData) => Content) => Column<TaskData>}
   */
  const longest = (title, of, cell) => ({
    title,
    key: row => Math.max(...of(row).map(lengthOf)),
    cell: row => {
      const [whole, open] = of(row), where = {task: row.task};
      return [
        cell    ? cell(row) :
          whole ? stretchLink(whole, where) :
                  '–',
        open && lengthOf(open) > lengthOf(whole) &&
          el('div', stretchLink(open, where), el('span.faint', ' and not over'))
      ];
    }
  });
  /** @param {TaskData} row */
  const worstParts = ({timing: {worst}}) => !worst ?
    '' :
    partsOf(worst)
      .slice(0, 2)
      .map(part => `${part.brief} ${percent(part.time, lengthOf(worst.when))}`)
      .join(', ');
  /** @type {Column<TaskData>[]} */
  const columns = [
    taskColumn,
    longest('Longest ready', ({timing}) => [timing.longestReady, timing.openReady]),
    longest('Longest preempted', ({timing}) => [timing.longestPreempted]),
    {title: 'Responses', key: row => row.timing.count},
    figureColumn('Mean', ({timing: {responses}}) => responses ? responses[1] : -1, duration),
    longest('Worst', ({timing}) => [timing.worst && timing.worst.when, timing.openResponse],
            worstResponseLink),
    {title: 'Most of it went to', key: worstParts},
    figureColumn('Period', ({timing: {periods}}) => periods ? periods[1] : -1, duration),
    {
      title: 'Jitter',
      key: ({timing: {periods}}) => periods ? periods[2] - periods[0] : -1,
      cell: ({task, timing: {shortestPeriod: least, longestPeriod: most}}) => !least || !most ?
        '–' :
        [
          duration(lengthOf(most) - lengthOf(least)),
          el('div.faint', stretchLink(least, {task}), ' to ', stretchLink(most, {task}))
        ]
    },
  ];
  return table(respondingTasks(), columns, {marked: row => row.task === chosen});
}

function worstResponsesPanel() {
  const timeOf = (/** @type {TaskData} */ {timing: {worst}}) => lengthOf(worst && worst.when);
  const slowest = respondingTasks()
                    .filter(stats => stats.timing.worst)
                    .sort((a, b) => timeOf(b) - timeOf(a))
                    .slice(0, SUMMARY_ROWS);
  return slowest.length > 0 &&
    section('Worst response',
            ranking(
              slowest.map(stats => [taskLink(stats.task), timeOf(stats) / (timeOf(slowest[0]) || 1),
                                    worstResponseLink(stats)])));
}
