// What the timeline's chart has rows and markers for.

const ROW_HEIGHTS = {
  events: 24,
  load: 44,
  core: 26,
  task: 28,
  calls: 19
};
/** Deeper calls come into view as the reader goes down to them. */
const DEPTHS_AT_FIRST = 8;

/**
 * @typedef {object} Row
 * @property {keyof ROW_HEIGHTS} kind
 * @property {string} name
 * @property {Record<string, number>} where What names it in the address.
 * @property {Lane[]} lanes Those that are drawn on top come first.
 * @property {number} top
 */

/** @typedef {{time: number, task: number, sign: string, text: string, href?: string}} Marker */

/** @param {NoteData} note */
function noteText({kind, number: mark, value}) {
  if (kind === 'lost') return `${value || 'Some'} events lost`;
  return kind === 'fault' ? 'Fault' : `Mark ${mark}${value && ` = ${value}`}`;
}

/** @returns {Marker[]} By time. */
function timelineMarkers() {
  const signs = {mark: '▾', fault: '!', lost: '?'};
  const notes =
    events.timeline.notes.map(note => ({...note, sign: signs[note.kind], text: noteText(note)}));
  return [...notes, ...memoryMarkers(), ...findingMarkers()].sort((a, b) => a.time - b.time);
}

/** The tasks and interrupts that the chart shows if it has room. */
function tasksWithLanes() {
  const all = [...new Set(events.timeline.lanes.map(lane => lane.task))];
  const hasTasks = all.some(task => events.contexts[task].kind === 'task');
  return new Set(all.filter(task => !hasTasks || events.contexts[task].kind !== 'outside'));
}

/**
 * The busiest and the wanted ones: interrupts last, and the most urgent first.
 * @param {number} limit
 * @param {number[]} wanted
 */
function tasksToDraw(limit, wanted) {
  const stats = new Map(events.tasks.map(task => [task.task, task]));
  const statsOf = (/** @type {number} */ task) => stats.get(task) || {runTime: 0, priority: null};
  const urgency = (/** @type {number} */ task) =>
    statsOf(task).priority === null ? -1 : Number(statsOf(task).priority);
  const group = (/** @type {number} */ task) =>
    ({task: 0, thread: 0, interrupt: 1, outside: 2})[events.contexts[task].kind];
  const usual = [...tasksWithLanes()].sort((a, b) => statsOf(b).runTime - statsOf(a).runTime);
  const others = wanted.filter(task => events.timeline.lanes.some(lane => lane.task === task));
  return [...new Set([...usual.slice(0, limit), ...others])].sort(
    (a, b) => group(a) - group(b) || urgency(b) - urgency(a) || a - b);
}

/**
 * @param {number[]} tasks
 * @param {Record<string, number>} chosen Its task has a row for each depth of calls.
 */
function timelineRows(tasks, chosen) {
  /** @type {Row[]} */
  const rows = [];
  let top = 0;
  /** @type {(kind: Row['kind'], name: string, where: Row['where'], lanes?: Lane[]) => void} */
  const add = (kind, name, where, lanes = []) => {
    rows.push({kind, name, where, lanes, top});
    top += ROW_HEIGHTS[kind];
  };
  const running = lanesOfKind('running');
  add('events', 'Events', {events: 1});
  if (events.timed && !events.includesWaiting && running.length) add('load', 'Load', {load: 1});
  for (const core of hasSeveralCores() ? coresInUse() : []) {
    add('core', `Core ${core}`, {core},
        running.filter(lane => lane.level === core)
          .sort((a, b) => Number(isInterrupt(b)) - Number(isInterrupt(a))));
  }
  const lanesOf = groupBy(allLanes(), lane => lane.task);
  for (const task of tasks) {
    const lanes = lanesOf.get(task) || [], {name} = events.contexts[task];
    add('task', name, {task}, lanes.filter(lane => lane.kind !== 'calling'));
    const depths = task === chosen.task ? Math.max(DEPTHS_AT_FIRST, (chosen.depth || 0) + 4) : 0;
    for (const lane of lanes.filter(({kind, level}) => kind === 'calling' && level <= depths))
      add('calls', `${name}, depth ${lane.level}`, {task, depth: lane.level}, [lane]);
  }
  return rows;
}

/** @param {Row} row */
function rowLabel({kind, name, where, lanes}) {
  const hidesMore = kind === 'calls' && where.depth === DEPTHS_AT_FIRST &&
    lanesOfKind('calling').some(lane => lane.task === where.task && lane.level > lanes[0].level);
  const label = kind === 'task' ?
    el('span', taskLink(where.task)) :
    kind === 'calls' ?
    el('span.faint.depth', where.depth > 1 ? '' : 'calls', hidesMore && 'and deeper') :
    el('span.faint', name);
  label.style.height = label.style.lineHeight = `${ROW_HEIGHTS[kind]}px`;
  return set(label, {title: name});
}

/** Says what the shapes in the chart mean. */
function chartLegend() {
  const kinds = new Set(events.timeline.lanes.map(lane => lane.kind));
  /** @type {[shown: boolean, look: string, text: string][]} */
  const entries = [
    [true, 'running', 'running'],
    [events.waits.seen, 'ready', 'ready'],
    [events.waits.seen, 'locked', 'waiting for a mutex'],
    [events.waits.seen, 'waiting', 'waiting or asleep'],
    [kinds.has('calling'), 'calling', 'call'],
  ];
  return el(
    'div.legend.shapes',
    entries.map(([shown, look, text]) => shown && el('span', el(`span.shape.${look}`), text)),
    events.waits.seen && el('span', '↓ woke it'));
}
