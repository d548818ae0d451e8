// Where the time went: a flame graph, the functions, and who calls whom.

const FLAME_ROW = 22;
const FLAME_DEPTH = 60;
const NARROWEST_FRAME = 0.002;

/** @param {CallNode} node */
const nodeName = node => node[3] || events.sites[node[2]].name;

/** @param {number} task The only one to show, or -1. @param {number} chosenSite */
function flameGraph(task, chosenSite) {
  const tree = events.profile.tree;
  const children = groupBy(tree.keys(), index => tree[index][0]);
  // Without a clock, a frame is as wide as the calls in and under it.
  const weights = tree.map(node => events.timed ? node[6] : node[4]);
  for (let index = tree.length - 1; !events.timed && index >= 0; --index) {
    if (tree[index][0] >= 0) weights[tree[index][0]] += weights[index];
  }
  const roots = children.get(-1) || [];
  const whole = sum(roots, root => weights[root]);
  const kept =
    remembered('flame', {focus: Math.max(-1, ...roots.filter(root => tree[root][1] === task))});
  const graph = el('div.flame'), status = set(el('p.status'), {'aria-live': 'polite'});

  /** @param {number} index */
  const describe = index => {
    if (index < 0) return 'All tasks';
    const [parent, , , , calls, selfTime, totalTime, certain] = tree[index];
    return [
      nodeName(tree[index]), parent >= 0 && plural(calls, 'call'),
      events.timed && `${duration(totalTime)} total, ${duration(selfTime)} self`,
      percent(weights[index], whole), !certain && 'its caller is not certain'
    ].filter(Boolean)
      .join(' · ');
  };

  /** @param {number} index @param {number} depth @param {number} left @param {number} width */
  function addFrame(index, depth, left, width) {
    const site = index < 0 ? 0 : tree[index][2];
    const look = !site ? 'task' : site === chosenSite ? 'chosen' : `shade-${site % 4}`;
    const name = index < 0 ? 'All tasks' : (tree[index][7] ? '' : '? ') + nodeName(tree[index]);
    const frame = button(`button.${look}`, name, () => zoomTo(index).focus());
    Object.assign(
      frame.style,
      {left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * FLAME_ROW}px`});
    frame.addEventListener('mousemove', pointer => showTip(describe(index), pointer));
    frame.addEventListener('focus', () => fill(status, describe(index), site > 0 && [
                                      ' · ', placeLink(site), ' · ',
                                      link(address('profile', {site}), 'callers and callees')
                                    ]));
    graph.append(frame);
    return frame;
  }

  /** @param {number} focus */
  function zoomTo(focus) {
    const path = [kept.focus = focus];
    while (path[0] >= 0) path.unshift(tree[path[0]][0]);
    fill(graph);
    showTip('');
    const frames = path.map((index, depth) => addFrame(index, depth, 0, 1));
    const total = focus < 0 ? whole : weights[focus];
    let rows = path.length;
    /** @param {number} parent @param {number} depth @param {number} left */
    const addChildren = (parent, depth, left) => {
      for (const child of (children.get(parent) || []).sort((a, b) => weights[b] - weights[a])) {
        const width = weights[child] / total;
        if (!(width >= NARROWEST_FRAME) || depth > path.length + FLAME_DEPTH) break;
        addFrame(child, depth, left, width);
        rows = Math.max(rows, depth + 1);
        addChildren(child, depth + 1, left);
        left += width;
      }
    };
    addChildren(focus, path.length, 0);
    graph.style.height = `${rows * FLAME_ROW}px`;
    return frames[frames.length - 1];
  }

  graph.addEventListener('mouseleave', () => showTip(''));
  zoomTo(kept.focus);
  fill(
    status, `Width is ${events.timed ? 'time' : 'calls, as there is no clock'}. `,
    el('span.on-screen',
       'Choose a frame to zoom in on it and see those that are too narrow or too deep to draw.'));
  return el('div.card', graph, status);
}

/** @param {FunctionTimes[]} functions @param {number} chosenSite */
function functionTable(functions, chosenSite, task = -1) {
  const lanes = lanesOfKind('calling').filter(lane => task < 0 || lane.task === task);
  const extremes = extremesOf(lanes, span => span.subject);
  /** @type {Column<FunctionTimes>[]} */
  const times = [
    figureColumn('Self', row => row.selfTime, duration),
    figureColumn('Total', row => row.totalTime, duration),
    ...spreadColumns((/** @type {FunctionTimes} */ row) => row.returned, row => extremes(row.site))
  ];
  const cores = functions.some(row => row.callsByCore.length) ? events.profile.cores : [];
  /** @type {Column<FunctionTimes>[]} */
  const callsByCore = cores.map(
    (core, at) => figureColumn(`On core ${core}`,
                               row => row.callsByCore.length ? row.callsByCore[at] : -1, number));
  return table(functions,
               [
                 {
                   title: 'Function',
                   key: row => events.sites[row.site].name,
                   cell: row => functionLink(row.site)
                 },
                 placeColumn,
                 {title: 'Calls', key: row => row.calls},
                 ...callsByCore,
                 ...events.timed ? times : [],
               ],
               {marked: row => row.site === chosenSite});
}

/** @param {EventData['profile']['pairs']} pairs */
const pairTable = pairs => table(pairs, [
  {title: 'Caller', key: pair => events.sites[pair.caller].name, cell: p => functionLink(p.caller)},
  {title: 'Callee', key: pair => events.sites[pair.callee].name, cell: p => functionLink(p.callee)},
  {
    title: 'Calls',
    key: pair => pair.calls,
    cell: ({calls, uncertainCalls}) =>
      number(calls) + (uncertainCalls ? ` (not certain for ${number(uncertainCalls)})` : '')
  },
  figureColumn('Time in callee', pair => pair.totalTime, duration)
]);

const deepestChainTable = () => table(events.profile.tasks, [
  taskColumn, {title: 'Depth', key: row => row.depth}, {
    title: 'Chain',
    key: row => row.deepestChain.join(),
    cell: ({deepestChain, chainIsCertain}) =>
      [deepestChain.slice(0, FLAME_DEPTH).map((site, at) => [at > 0 && ' › ', functionLink(site)]),
       deepestChain.length > FLAME_DEPTH && ' › …', !chainIsCertain && ' (not certain)']
  }
]);

function taskChoices() {
  const links = events.profile.tasks.slice(0, 12).map(
    ({task}) => link(address('profile', {task}), events.contexts[task].name));
  return el('div.legend', 'One task:', links);
}

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showProfile(view, where) {
  const {functions, pairs, tasks, callsWithUnknownCaller, costNote, functionsWithTotals} =
    events.profile;
  if (!functions.length)
    return fill(view, emptyView('No calls were recorded. Instrument with', '--calls'));
  const task = Number(where.get('task') || -1), site = Number(where.get('site'));
  const ofTask = tasks.find(profile => profile.task === task);
  const chosen = functions.filter(stats => stats.site === site);
  const narrowedTo = chosen.length ? events.sites[site].name : ofTask && events.contexts[task].name;
  const ownPairs = pairs.filter(pair => pair.caller === site || pair.callee === site);
  const heading =
    narrowedTo ? [link(address('profile'), 'Profile'), ` / ${narrowedTo}`] : 'Profile';
  fill(
    view, el('div.toolbar', el('h1', heading), tasks.length > 1 && taskChoices()), waitingNote(),
    costNote !== '' && el('p.faint', costNote),
    callsWithUnknownCaller > 0 &&
      warning(`${
        plural(callsWithUnknownCaller,
               'call')} came after a longjmp to code without probes, so no caller is shown.`),
    functionsWithTotals > 0 &&
      el('p',
         `Callers and tasks are not known for ${plural(functionsWithTotals, 'function')} ` +
           'with --calls=totals.'),
    chosen.length > 0 && functionTable(chosen, 0), tasks.length > 0 && flameGraph(task, site),
    ownPairs.length > 0 && chosen.length > 0 && section('Callers and callees', pairTable(ownPairs)),
    section(ofTask ? `Functions in ${narrowedTo}` : 'Functions',
            functionTable(ofTask ? ofTask.functions : functions, site, ofTask ? task : -1)),
    !narrowedTo && tasks.length > 0 && [
      section('Call pairs', pairTable(pairs)), section('Deepest call chains', deepestChainTable())
    ]);
}
