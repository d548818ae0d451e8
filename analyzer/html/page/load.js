// How busy the cores were in any stretch of time, and with whom.

/**
 * The time in a lane up to `time`. That of joined spans is spread evenly over them.
 * @param {Lane} lane
 * @param {number} time
 * @param {Lane[]} interrupts That may have come on top of it.
 * @returns {number}
 */
function timeUntil({spans, level}, time, interrupts = []) {
  const span = spans[Math.min(spanEnds.left(spans, time), spans.length - 1)];
  if (time >= span.end) return span.before + span.time;
  if (time <= span.begin) return span.before;
  const evenly = span.time * (time - span.begin) / (span.end - span.begin);
  if (span.count > 1 || !interrupts.length) return span.before + evenly;
  const away = sum(interrupts.filter(lane => lane.level === level),
                   lane => timeUntil(lane, time) - timeUntil(lane, span.begin));
  return span.before + Math.max(0, Math.min(span.time, time - span.begin - away));
}

/**
 * For each stretch between two edges, the share of all the cores that each busy lane had.
 * @param {number[]} edges
 */
function loadBetween(edges) {
  const running = lanesOfKind('running'), interrupts = running.filter(isInterrupt);
  const cores = Math.max(events.cores.length, coresInUse().length);
  return running.filter(lane => !events.contexts[lane.task].idle).map(lane => {
    const until = edges.map(edge => timeUntil(lane, edge, isInterrupt(lane) ? [] : interrupts));
    const shares =
      edges.slice(1).map((edge, at) => (until[at + 1] - until[at]) / (edge - edges[at]) / cores);
    return {task: lane.task, shares};
  });
}

/** @param {number} from @param {number} to */
function loadText(from, to) {
  const tasks = [...groupBy(loadBetween([from, to]), lane => lane.task)]
                  .map(([task, lanes]) => ({task, share: sum(lanes, lane => lane.shares[0])}))
                  .filter(({share}) => share >= 0.001)
                  .sort((a, b) => b.share - a.share);
  const rounded = (/** @type {number} */ share) => `${Math.round(100 * Math.min(1, share))}%`;
  const busiest =
    tasks.slice(0, 5).map(({task, share}) => `${events.contexts[task].name} ${rounded(share)}`);
  return `${rounded(sum(tasks, task => task.share))} busy for ${duration(to - from)} from ` +
    `${moment(from, to - from)}${busiest.length ? ': ' : ''}${busiest.join(', ')}`;
}
