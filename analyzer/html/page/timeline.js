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
  /** @type {Column<TaskData>[]} */
  const times = [
    figureColumn(events.includesWaiting ? 'Elapsed' : 'Run time', row => row.runTime, duration),
    {title: 'Share', key: row => row.share, cell: row => [percent(row.share, 1), bar(row.share)]},
    ...spreadColumns((/** @type {TaskData} */ row) => row.slices)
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

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showTimeline(view, where) {
  const {rows, notes, resolution} = events.timeline;
  if (!events.count)
    return fill(view, emptyView('No events were recorded. Add the task hooks of', 'wrapmaps/'));
  const task = Number(where.get('task') || -1), time = Number(where.get('time') || NaN);
  const chart = new TimelineChart(TIMELINE_ROWS, task);
  const keys = [['+ −', 'zoom'], ['← →', 'move'], ['↑ ↓', 'task'], ['n p', 'next, previous stay']];
  fill(
    view,
    el('div.toolbar', el('h1', 'Timeline'), button('button', 'Zoom in', () => chart.zoomBy(2)),
       button('button', 'Zoom out', () => chart.zoomBy(0.5)),
       button('button', 'Whole run', () => chart.show(...timeSpan())),
       el('div.legend', keys.map(([key, action]) => el('span', el('kbd', key), ` ${action}`)))),
    !events.timed && warning('This run has no working clock: the axis shows only the order.'),
    chart.element, waitingNote(),
    el(
      'p.faint', `${plural(events.count, 'event')}, ${number(events.switches)} task switches. `,
      'Drag to move; click, then scroll to zoom. ◆ leak, ✕ memory error, ▾ mark, ! fault, ? lost. ',
      resolution > 0 && events.timed && `Stays within ${duration(resolution)} are drawn as one. `,
      chart.rows.length < rows.length &&
        `Of ${number(rows.length)} tasks the busiest are drawn; pick any other below.`),
    events.tasks.length > 0 && section('Tasks and interrupts', taskTable(task)),
    notes.length > 0 && section('Marks, faults and losses', noteTable()));
  if (time >= 0) chart.show(time - events.duration / 40, time + events.duration / 40);
  chart.select(events.contexts[task] ? task : -1, time);
  chart.canvas.focus({preventScroll: true});
}
