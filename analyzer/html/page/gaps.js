// All that the figures leave out, and why.

/** @template T @param {(file: FileData) => T[]} itemsOf */
const acrossFiles = itemsOf => coverage.files.flatMap(
  (file, index) => itemsOf(file).map(item => ({...item, path: file.path, file: index})));

function findGaps() {
  const gaps = acrossFiles(file => file.gaps);
  return {
    notInstrumented: gaps.filter(gap => gap.wholeFunction),
    notMeasured: gaps.filter(gap => !gap.wholeFunction),
    exemptions: acrossFiles(file => file.exemptions),
    staleFiles: coverage.files.filter(file => file.state !== 'current'),
  };
}

/** Such as "2 functions not instrumented", for each kind of gap that there is. */
function gapCounts() {
  const gaps = findGaps();
  /** @type {[number, string, string][]} */
  const counts = [
    [events.lost, 'event', ' lost'],
    [report.warnings.length + sum(events.warnings, found => 1 + found.more), 'warning', ''],
    [gaps.notInstrumented.length, 'function', ' not instrumented'],
    [gaps.notMeasured.length, 'place', ' not measured'],
    [gaps.staleFiles.length, 'source file', ' changed or missing'],
    [coverage.unitsNeverRun.length, 'unit', ' in no capture'],
    [gaps.exemptions.length, 'exemption', ''],
  ];
  return counts.filter(([count]) => count).map(([count, noun, rest]) => plural(count, noun) + rest);
}

/** @type {Column<{path: string, file: number, line: number}>} */
const gapPlaceColumn = {
  title: 'Source',
  key: ({path, line}) => `${path}:${line}`,
  cell: ({path, file, line}) => link(address('source', {file, line}), `${path}:${line}`),
};

/**
 * @template Row
 * @param {string} title
 * @param {string} meaning
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
const gapSection = (title, meaning, rows, columns) =>
  rows.length > 0 && section(title, el('p.faint', meaning), table(rows, columns));

function lossSections() {
  const {notesLeftOut} = events.timeline, {unfinishedCalls} = events.profile;
  const belowLevel = measuredMetrics()
                       .map(metric => coverage.metrics[metric])
                       .filter(metric => metric.functionsBelowLevel);
  const remarks = [
    ...belowLevel.map(
      ({title, functionsBelowLevel}) => `${title}: leaves out ` +
        `${plural(functionsBelowLevel, 'function')} instrumented at a lower level.`),
    unfinishedCalls > 0 &&
      `${plural(unfinishedCalls, 'call')} did not return before the end, ` +
        'a longjmp or lost events; shortest, mean and longest times leave them out.',
    notesLeftOut > 0 && `The timeline leaves out ${plural(notesLeftOut, 'later mark')}.`,
  ].filter(Boolean);
  return [
    gapSection(
      'Warnings about events', 'Figures near these moments may be off.', events.warnings,
      [
        {title: 'Kind', key: found => found.kind}, {
          title: 'What happened',
          key: found => found.message,
          cell: ({message, advice, more}) => [message, more > 0 && ` (and ${number(more)} more)`,
                                              el('div.faint', advice)]
        },
        {
          title: 'Where',
          key: found => found.position,
          cell: ({position, time}) => link(address('timeline', {time}), position)
        }
      ]),
    remarks.length > 0 && section('Also', el('ul', remarks.map(remark => el('li', remark)))),
  ];
}

/** @param {HTMLElement} view */
function showGaps(view) {
  const gaps = findGaps();
  /** @type {Column<typeof gaps.notMeasured[0]>[]} */
  const reasons =
    [gapPlaceColumn, {title: 'What', key: gap => gap.what}, {title: 'Why', key: gap => gap.reason}];
  fill(view, el('h1', 'Left out'),
       !gapCounts().length && el('p.empty', 'Nothing was skipped, exempted or lost.'),
       events.lost > 0 &&
         warning(`At least ${plural(events.lost, 'event')} did not reach the capture.`),
       pagedList(report.warnings, text => warning(text), 20),
       gapSection('Not instrumented',
                  'These functions were built as they were, and never count as ' +
                    'covered.',
                  gaps.notInstrumented, reasons),
       gapSection('Not measured', 'These have no probes.', gaps.notMeasured, reasons),
       gapSection('Sources that cannot be shown',
                  'Their figures are those of the version that ran.', gaps.staleFiles,
                  [
                    {title: 'File', key: file => file.path},
                    {title: 'Why', key: file => STALE_NAMES[file.state]}
                  ]),
       gapSection('Units in no capture', 'These were instrumented, and count as not run.',
                  coverage.unitsNeverRun, [{title: 'Source', key: path => path}]),
       gapSection(
         'Exempt', 'These count neither as covered nor as missed.', gaps.exemptions,
         [
           gapPlaceColumn, {title: 'Lines', key: row => row.lastLine - row.line + 1}, {
             title: 'Reason',
             key: row => row.reason,
             cell: row => [row.reason, row.onlyDecisions && el('span.badge', 'decisions only'),
                           row.ran && el('span.badge.partial', 'ran all the same')]
           }
         ]),
       lossSections());
}
