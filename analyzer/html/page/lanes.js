// The stays, waits and calls of the timeline: finding them, and putting them into words.

const CUT_OFF = 1, LONGEST = 2, SHORTEST = 4, TIMED_OUT = 8, FOR_ROOM = 16;

/** @type {Lane[] | undefined} */
let unpackedLanes;

/** @param {LaneData} data @returns {Lane} */
function unpackLane({task, kind, level, spans}) {
  /** @type {Lane} */
  const lane = {task, kind, level, spans: []};
  let end = 0, before = 0;
  for (const packed of spans) {
    const [gap = 0, length = 0, away = 0, more = 0, subject = 0, flags = 0] = packed;
    const [wokenBy = 0, site = 0, wokenAt = 0] = packed.slice(6);
    const begin = end + gap, time = length - away, count = more + 1;
    end = begin + length;
    lane.spans.push(
      {lane, begin, end, time, before, count, subject, flags, wokenBy, site, wokenAt});
    before += time;
  }
  return lane;
}

const allLanes = () => unpackedLanes = unpackedLanes || events.timeline.lanes.map(unpackLane);

/** @param {Activity} kind */
const lanesOfKind = kind => allLanes().filter(lane => lane.kind === kind);

/** @param {{task: number}} of */
const isInterrupt = ({task}) => events.contexts[task].kind === 'interrupt';

/** The numbers of those on which anything ran. */
const coresInUse =
  () => [...new Set(lanesOfKind('running').map(lane => lane.level))].sort((a, b) => a - b);

const hasSeveralCores = () =>
  events.timeline.lanes.some(lane => lane.kind === 'running' && lane.level > 0);

const spanEnds = d3.bisector((/** @type {Span} */ span) => span.end);
const spanOrder =
  d3.bisector((/** @type {Span} */ a, /** @type {Span} */ b) => a.begin - b.begin || a.end - b.end);

/**
 * The span at `time`, or else one within `slack` of it. Earlier lanes come first.
 * @param {Lane[]} lanes
 * @param {number} time
 * @returns {Span | undefined}
 */
function spanAt(lanes, time, slack = 0) {
  const near = lanes.flatMap(({spans}) => {
    const at = spanEnds.left(spans, time - slack);
    return spans.slice(at, at + 2).filter(span => span.begin <= time + slack);
  });
  const isNarrow = (/** @type {Span} */ span) => slack > 0 && span.end - span.begin < slack;
  return near.find(isNarrow) || near.find(span => span.begin <= time && time < span.end) || near[0];
}

/**
 * The span that lasts just so long.
 * @param {Lane[]} lanes
 * @param {number} begin
 * @param {number} end
 */
const spanFrom = (lanes, begin, end) =>
  lanes.map(({spans}) => spans[spanOrder.left(spans, {begin, end})])
    .find(span => span && span.begin === begin && span.end === end);

/**
 * The next or the previous, by start and then by end.
 * @param {Lane[]} lanes
 * @param {{begin: number, end: number}} from
 * @param {1 | -1} direction
 * @returns {Span | undefined}
 */
function spanBeside(lanes, from, direction) {
  const beside = lanes.map(
    ({spans}) =>
      spans[direction > 0 ? spanOrder.right(spans, from) : spanOrder.left(spans, from) - 1]);
  return beside.filter(Boolean).sort((a, b) => direction * (a.begin - b.begin || a.end - b.end))[0];
}

/**
 * Finds the shortest and the longest span of each key.
 * @param {Lane[]} lanes
 * @param {(span: Span) => number} keyOf
 * @returns {(key: number) => [Span | undefined, Span | undefined]}
 */
function extremesOf(lanes, keyOf) {
  const marked =
    lanes.flatMap(({spans}) => spans.filter(span => span.flags & (LONGEST | SHORTEST)));
  const byKey = groupBy(marked, keyOf);
  return key => {
    const spans = (byKey.get(key) || []).sort((a, b) => a.time - b.time);
    return [spans[0], spans[spans.length - 1]];
  };
}

/** @param {Span} span @param {Content} label */
function spanLink({lane: {task, kind, level}, begin, end}, label) {
  return stretchLink([begin, end], kind === 'calling' ? {task, depth: level} : {task}, label);
}

/**
 * What fits on a bar.
 * @param {Span} span
 */
function spanLabel({lane: {kind}, subject, site, count}) {
  const times = count > 1 ? `${number(count)}× ` : '';
  if (kind === 'calling') return times + (subject < 0 ? 'calls' : events.sites[subject].name);
  if (kind !== 'waiting') return times + (kind === 'suspended' ? kind : 'ready');
  const what = subject > 0 ? `waits for ${events.objects[subject].name}` :
    subject ? 'waits' :
              'sleeps';
  return times + what + (site > 0 ? `, ${events.sites[site].place.split('/').pop()}` : '');
}

/** @param {Span} span @returns {Content} */
function spanDeed({lane: {kind, level}, subject, site, flags}) {
  switch (kind) {
    case 'running':
      return (events.includesWaiting ? 'ran or waited' : 'ran') +
        (hasSeveralCores() ? ` on core ${level}` : '');
    case 'calling':
      return subject < 0 ? 'was in several functions' :
                           ['was in ', functionLink(subject), ' (', placeLink(subject), ')'];
    case 'waiting':
      return [
        subject > 0 ? [`waited for ${flags & FOR_ROOM ? 'room in ' : ''}`, objectLink(subject)] :
          subject   ? 'waited' :
                      'slept',
        site > 0 && [' at ', placeLink(site)]
      ];
    default:
      return kind === 'preempted' ? 'was switched out and ready' : `was ${kind}`;
  }
}

/** @param {Span} span */
const wakeTime = span => span.lane.kind === 'ready' ? span.begin : span.end;

/** @param {Span} span @returns {Content} */
function spanText(span) {
  const {lane, begin, time, count, flags, wokenBy, wokenAt} = span;
  const nouns = /** @type {Record<string, string>} */ ({running: 'stay', calling: 'call'});
  const waker = () =>
    link(address('timeline', {task: wokenBy, time: wakeTime(span), near: span.end - begin}),
         events.contexts[wokenBy].name);
  return [
    spanDeed(span),
    events.timed && ` for ${duration(time)}`,
    ` from ${moment(begin, 1)}`,
    count > 1 && `, in ${plural(count, nouns[lane.kind] || 'spell')} that are drawn as one`,
    Boolean(flags & CUT_OFF) && ', and its end was not seen',
    flags & TIMED_OUT ? ', and timed out' :
                        wokenBy > 0 && count === 1 &&
        [', woken by ', waker(), wokenAt > 0 && [' at ', placeLink(wokenAt)]],
  ];
}

/**
 * The calls that are known to be open, outermost first.
 * @param {number} task
 * @param {number} time
 */
function callsAt(task, time) {
  const calls =
    lanesOfKind('calling').filter(lane => lane.task === task).map(lane => spanAt([lane], time));
  const known = calls.findIndex(call => !call || call.count > 1);
  return /** @type {Span[]} */ (known < 0 ? calls : calls.slice(0, known));
}
