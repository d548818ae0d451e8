// How much of each task's stack was used, and by which calls.

/** @param {StackData} stack */
const stackShare = ({used, size}) => size ? used / size : -1;

/** @param {StackData} stack */
const stackUse = ({used, size, isMark}) =>
  `${isMark ? '' : 'at least '}${bytes(used)}${size ? ` of ${bytes(size)}` : ''}`;

/** @param {StackData} stack */
const stackFill = stack => !stack.size ? '–' : [
  stack.used >= stack.size && el('span.badge.missed', 'may have run over'), ' ',
  percent(stack.used, stack.size), bar(Math.min(1, stackShare(stack)))
];

/** @param {StackData} stack @returns {Content} */
const deepestCall = ({chain, callBytes, task, time}) => chain.length > 0 && [
  joined(' › ', chain.map(({name, file, line}) => sourceLink(file, line, name)).reverse()),
  chain.some(frame => frame.inDoubt) && ' (not certain)',
  el('div.faint', `${bytes(callBytes)} deep at `, momentLink(time, task))
];

function stackSection() {
  /** @type {Column<StackData>[]} */
  const columns = [
    taskColumn,
    {title: 'Used', key: stack => stack.used, cell: stackUse},
    {title: 'Full', key: stackShare, cell: stackFill},
  ];
  if (events.stacks.some(stack => stack.chain.length))
    columns.push({
      title: 'Deepest call',
      key: stack => stack.chain.map(({name}) => name).join(),
      cell: deepestCall
    });
  return events.stacks.length > 0 &&
    set(section('Stacks', table(events.stacks, columns)), {id: 'stacks'});
}

function fullestStacksPanel() {
  const fullest = events.stacks.filter(stack => stack.size).slice(0, SUMMARY_ROWS);
  return fullest.length > 0 &&
    section('Fullest stacks',
            ranking(fullest.map(
              stack => [link(address('memory', {stacks: 1}), events.contexts[stack.task].name),
                        Math.min(1, stackShare(stack)), stackUse(stack)])));
}
