// The timeline of tasks and interrupts, and their figures.

const TIMELINE_ROWS = 60;

const waitingNote = () => events.timed && events.includesWaiting &&
  el('p.faint', 'Times include waiting: a thread sends no event when it sleeps.');

/** @param {number} task */
function kindOfTask(task) {
  const {kind, id} = events.contexts[task];
  return kind === 'outside' ? '' : `${kind} ${kind === 'interrupt' ? Number(id) : id}`;
}

/** @param {number} chosen */
function taskTable(chosen) {
  const profiled = new Set(events.profile.tasks.map(profile => profile.task));
  const running = lanesOfKind('running'), extremes = extremesOf(running, span => span.lane.task);
  const lanesOf = groupBy(running, lane => lane.task);
  /** @type {Column<TaskData>[]} */
  const times = [
    figureColumn(events.includesWaiting ? 'Elapsed' : 'Run time', row => row.runTime, duration),
    {title: 'Share', key: row => row.share, cell: row => [percent(row.share, 1), bar(row.share)]},
    ...spreadColumns((/** @type {TaskData} */ row) => row.slices, row => extremes(row.task))
  ];
  /** @type {Column<TaskData>} */
  const profileColumn = {
    title: 'Calls',
    key: ({task}) => String(profiled.has(task)),
    cell: ({task}) => profiled.has(task) && link(address('profile', {task}), 'Profile'),
  };
  /** @type {Column<TaskData>[]} */
  const columns = [
    taskColumn,
    {title: 'Kind', key: row => kindOfTask(row.task)},
    {title: 'Entries', key: row => row.entries},
  ];
  if (events.tasks.some(row => row.priority !== null))
    columns.splice(
      2, 0, figureColumn('Priority', row => row.priority === null ? -1 : row.priority, number));
  if (hasSeveralCores()) {
    columns.push({
      title: 'Cores',
      key: ({task}) => (lanesOf.get(task) || []).map(lane => lane.level).join(', ')
    });
  }
  if (events.timed) columns.push(...times);
  if (profiled.size) columns.push(profileColumn);
  return table(events.tasks, columns, {marked: row => row.task === chosen});
}

function noteTable() {
  return table(events.timeline.notes, [
    {title: 'Event', key: noteText, cell: note => [noteText(note), chainList(note.chain)]},
    taskColumn,
    {
      title: 'Time',
      key: note => note.time,
      cell: note => momentLink(note.time, note.task),
      leastFirst: true
    },
  ]);
}

/** Says what the page had no room for. */
function thinningNote() {
  const {ofTasks, ofCalls, deeperCalls, deepestCall} = events.timeline;
  /** @type {(what: string, how: Thinning) => string | false} */
  const within = (what, {resolution}) => resolution > 0 &&
    `${what} within ${events.timed ? duration(resolution) : plural(resolution, 'event')}`;
  const thinned = [within('stays and waits', ofTasks), within('calls', ofCalls)].filter(Boolean);
  return (thinned.length > 0 || deeperCalls > 0) &&
    el('p.faint.thinned',
       thinned.length > 0 &&
         `The run is too long to hold whole: ${thinned.join(' and ')} of each other are drawn ` +
           'as one, except for the shortest and longest of each kind, and around the findings ' +
           `and the longest${ofTasks.exact.length ? ', where the first row has a line' : ''}. `,
       deeperCalls > 0 &&
         `Not drawn: ${plural(deeperCalls, 'call')} more than ${deepestCall} deep.`);
}

/**
 * The finding or the response that the reader has come to see.
 * @param {Record<string, number>} where
 * @returns {{card?: Content, kept?: Record<string, number>, tasks: number[], flags?: Flag[]}}
 */
function topicOf({finding: index, response}) {
  const finding = events.waits.findings[index];
  if (finding) {
    const card = findingCard(finding, index, link(address('waits'), 'All findings and waits'));
    return {card, kept: {finding: index}, tasks: finding.tasks, flags: findingFlags(finding)};
  }
  const stats = events.tasks.find(({task}) => task === response);
  const worst = stats && stats.timing.worst;
  if (!worst) return {tasks: []};
  const tasks =
    [...worst.others.map(({task}) => task), ...worst.locks.map(({holder}) => holder || -1)];
  return {card: responseCard(response, worst), kept: {response}, tasks};
}

const TIMELINE_KEYS =
  [['← →', 'move'], ['↑ ↓', 'row'], ['n p', 'next, previous'], ['l', 'longest'], ['b', 'woken by']];
const TIMELINE_BUTTONS =
  [['+', 'Zoom in'], ['-', 'Zoom out'], ['z', 'To selection'], ['0', 'Whole run']];

/** @param {HTMLElement} view @param {URLSearchParams} query */
function showTimeline(view, query) {
  const {notes} = events.timeline;
  if (!events.count)
    return fill(view, emptyView('No events were recorded. Add the task hooks of', 'wrapmaps/'));
  const where = Object.fromEntries([...query]
                                     .map(([key, value]) => [key, Number(value || NaN)])
                                     .filter(([, value]) => Number.isFinite(value)));
  const {card, kept, tasks, flags} = topicOf(where), all = tasksWithLanes().size;
  const chart =
    new TimelineChart(tasksToDraw(TIMELINE_ROWS, [where.task, ...tasks]),
                      shown => changeAddress(address('timeline', {...kept, ...shown})), flags);
  const loads = events.cores.map(
    ({core, load}) => `${percent(load, 1)}${events.cores.length > 1 ? ` on core ${core}` : ''}`);
  fill(view,
       el('div.toolbar', el('h1', 'Timeline'),
          TIMELINE_BUTTONS.map(([key, label]) => button('button', [`${label} `, el('kbd', key)],
                                                        () => chart.act(key))),
          el('div.legend',
             TIMELINE_KEYS.map(([key, action]) => el('span', el('kbd', key), ` ${action}`)))),
       !events.timed && warning('This run has no working clock: the axis shows only the order.'),
       card, chart.element, waitingNote(),
       el('p.faint', `${plural(events.count, 'event')}, ${number(events.switches)} task switches. `,
          events.timed && loads.length > 0 && `Load, without idle tasks: ${loads.join(', ')}. `,
          el('span.on-screen', 'Drag to move; click, then scroll to zoom. '),
          '▲ finding, ◆ leak, ✕ memory error, ▾ mark, ', '! fault, ? lost. ',
          chart.tasks.length < all &&
            `Of ${number(all)} tasks the busiest are drawn; pick any other below.`),
       thinningNote(),
       events.tasks.length > 0 && section('Tasks and interrupts', taskTable(where.task)),
       respondingTasks().length > 0 && section('Response times', responseTable(where.task)),
       notes.length > 0 && section('Marks, faults and losses', noteTable()));
  chart.goTo(where);
  if (paper.isBeingMade) return;
  chart.revealRow();
  chart.canvas.focus({preventScroll: true});
}
