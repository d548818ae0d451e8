// One file's source, with what happened on each line.

const LINES_PER_BLOCK = 200;
const LINE_HEIGHT = 20;
/** Longer files are built as they are scrolled to, so the browser's search misses parts of them. */
const LINES_BUILT_AT_ONCE = 3000;
const HIGHLIGHT_LIMIT = 100000;

/** @param {string[]} lines @param {object} grammar @param {boolean} inComment */
function highlight(lines, grammar, inComment) {
  /** @type {Content[][]} */
  const coloured = [[]];
  /** @type {(token: PrismToken, type: string) => void} */
  const add = (token, type) => {
    if (typeof token !== 'string')
      return [token.content].flat().forEach(inner => add(inner, token.type));
    token.split('\n').forEach((text, at) => {
      if (at) coloured.push([]);
      const plain = !type || type === 'punctuation' || type === 'operator';
      coloured[coloured.length - 1].push(plain ? text : el(`span.token-${type}`, text));
    });
  };
  const text = `${inComment ? '/*' : ''}\n${lines.join('\n')}`;
  const tokens = text.length < HIGHLIGHT_LIMIT ? Prism.tokenize(text, grammar) : [text];
  tokens.forEach(token => add(token, ''));
  return coloured.slice(1);
}

/**
 * Whether a block comment is open where a line starts. It only decides colours.
 * @param {string[]} text
 * @param {number} index
 */
function startsInComment(text, index) {
  for (let at = index - 1; at >= 0; --at) {
    const closes = text[at].lastIndexOf('*/');
    const opens = /(^|\s)\/\*/.test(text[at].slice(closes + 1));
    if (opens || closes >= 0) return opens;
  }
  return false;
}

/**
 * What the other views have to say about the lines of a file.
 * @param {FileData} file
 */
function remarksOn(file) {
  /** @type {{line: number, above?: boolean, build: () => Content}[]} */
  const remarks = [];
  /** @param {number} site @param {() => Content} build */
  const atSite = (site, build, above = false) => {
    if (events.sites[site].file === file.path)
      remarks.push({line: events.sites[site].line, above, build});
  };
  events.memory.leaks.forEach(
    (leak, at) =>
      atSite(leak.site,
             () => el('p.remark.missed', link(address('memory', {leak: at}), leakTitle(leak)), ' ',
                      whoLeaked(leak))));
  events.memory.errors.forEach(
    (error, at) =>
      atSite(error.act.site,
             () => el('p.remark.missed', link(address('memory', {error: at}), errorTitle(error)),
                      ' ', whoAndWhen(error.act))));
  events.memory.growing.forEach(
    (growth, at) =>
      atSite(growth.site,
             () => el('p.remark', link(address('memory', {growth: at}), 'Keeps growing'), ': ',
                      growthText(growth))));
  for (const leak of events.memory.accepted)
    atSite(leak.site,
           () => el('p.remark', el('b', 'Accepted'), `: ${leakTitle(leak)}: ${leak.remark}`));
  waitRemarks().forEach(({site, build}) => atSite(site, build));
  for (const {site, calls, selfTime, totalTime} of events.profile.functions) {
    atSite(site,
           () => el('p.remark.timing', link(address('profile', {site}), plural(calls, 'call')),
                    events.timed && ` · ${duration(selfTime)} self · ${duration(totalTime)} total`),
           true);
  }
  for (const {line, what, reason, wholeFunction} of file.unprobed) {
    const verdict = wholeFunction ? 'Not instrumented' : 'Not measured';
    remarks.push({line, build: () => el('p.remark', el('b', verdict), `: ${what}: ${reason}`)});
  }
  for (const exemption of file.exemptions)
    remarks.push({line: exemption.line, build: () => exemptionRemark(exemption)});
  for (const flagged of coverage.flagged.filter(({path}) => path === file.path))
    remarks.push({line: flagged.line, build: () => flaggedRemark(flagged)});
  return groupBy(remarks, remark => remark.line);
}

/** @param {SiteData} site */
const siteName = ([, column, callee]) =>
  `${callee ? `call of ${callee}` : 'statement'} at column ${column}`;

/**
 * A macro may have many sites, all at one column.
 * @param {SiteData[]} sites
 */
const siteNames = sites => [...groupBy(sites, siteName)].map(
  ([name, {length}]) => length > 1 ? `${length} × ${name}` : name);

/**
 * @param {string[]} tests That ran a line.
 * @param {HTMLElement} below That their names go into.
 */
function testsBadge(tests, below) {
  if (tests.length < 2) return tests.map(name => el('span.badge', name));
  /** @type {HTMLElement | undefined} */
  let names;
  const badge = button('button.badge.of-tests', plural(tests.length, 'test'), () => {
    if (names)
      names.hidden = !names.hidden;
    else
      below.append(names = el('p.remark', joined(', ', tests.map(breakable))));
    set(badge, {'aria-expanded': !names.hidden});
  });
  return set(badge, {'aria-expanded': false});
}

class Listing {
  /** @param {number} index */
  constructor(index) {
    /** @type {SourceData} */
    const source = unpack(`source-${index}`);
    this.index = index;
    this.text = source.text;
    this.grammar = Prism.languages[coverage.files[index].path.endsWith('.c') ? 'c' : 'cpp'];
    this.lines = new Map(source.lines.map(line => [line[0], line]));
    this.decisions = groupBy(source.decisions, decision => decision.line);
    this.missed = groupBy(source.missed, site => site[0]);
    this.carried = groupBy(source.carried, site => site[0]);
    this.uncompiled = new Set(coverage.files[index].neverCompiled.flatMap(
      ([first, last]) => Array.from({length: last - first + 1}, (_, at) => first + at)));
    this.remarks = remarksOn(coverage.files[index]);
    this.current = 0;
    // A block is higher once it is built, and so moves all that follows.
    this.built = remembered('blocks', /** @type {Record<number, boolean>} */ ({}));
    /** @type {HTMLElement[]} */
    this.blocks = [];
    /** @param {IntersectionObserverEntry[]} entries */
    const buildNearby = entries => {
      for (const {target} of entries.filter(entry => entry.isIntersecting))
        this.build(this.blocks.findIndex(block => block === target));
    };
    const nearby = new IntersectionObserver(buildNearby, {rootMargin: '1000px'});
    for (let first = 0; first < this.text.length; first += LINES_PER_BLOCK) {
      const block = el('div');
      block.style.height = `${LINE_HEIGHT * Math.min(LINES_PER_BLOCK, this.text.length - first)}px`;
      this.blocks.push(block);
      if (paper.isBeingMade || this.text.length <= LINES_BUILT_AT_ONCE ||
          this.built[this.blocks.length - 1])
        this.build(this.blocks.length - 1);
      else
        nearby.observe(block);
    }
    this.element = el('div.listing', this.blocks);
  }

  /** @param {number} line @returns {State | undefined} */
  stateOf(line) {
    const data = this.lines.get(line);
    if (!data) return this.uncompiled.has(line) ? 'uncompiled' : undefined;
    if (data[1][0] !== 'covered') return data[1][0];
    const unfinished = (this.decisions.get(line) || []).some(d => decisionState(d) === 'partial');
    return data[2] || unfinished ? 'partial' : stateOfHits(data[1]);
  }

  /** @param {number} at */
  build(at) {
    const block = this.blocks[at], first = at * LINES_PER_BLOCK;
    if (!block || block.firstChild) return;
    const code = highlight(this.text.slice(first, first + LINES_PER_BLOCK), this.grammar,
                           startsInComment(this.text, first));
    append(block, code.map((content, offset) => this.buildLine(first + offset + 1, content)));
    block.style.height = '';
    this.built[at] = true;
  }

  /** @param {number} line @param {Content} code */
  buildLine(line, code) {
    const data = this.lines.get(line), state = this.stateOf(line);
    const element = set(el(state ? `div.line.${state}` : 'div.line'), {id: `line-${line}`});
    const missed = state === 'partial' && this.missed.get(line) || [];
    const carried = state !== 'carried' && this.carried.get(line) || [];
    const tests = data ? data[3].map(test => coverage.tests[test]) : [];
    const remarks = this.remarks.get(line) || [];
    const details = el('div');
    return append(
      element, remarks.map(remark => remark.above && remark.build()),
      el('div.row',
         set(link(address('source', {file: this.index, line}), String(line)), {tabindex: -1}),
         el('span.hits', data && !(data[1][2] && data[1][1] === 1) && hitCount(data[1]),
            state && sign(state)),
         el('div.text', el('code', code),
            (this.decisions.get(line) || [])
              .map((decision, at) => decisionBadge(decision, `${line}:${at}`, details)),
            siteNames(missed).map(name => el('span.badge.missed', `${name} not run`)),
            state === 'partial' && data && data[1][3] ?
              el('span.badge', sign('carried'), 'line carried') :
              siteNames(carried).map(name => el('span.badge', sign('carried'), `${name} carried`)),
            testsBadge(tests, details))),
      remarks.map(remark => !remark.above && remark.build()),
      (this.decisions.has(line) || tests.length > 1) && details);
  }

  /** @param {number} line @param {boolean} opens Its decisions that are partly covered. */
  goTo(line, opens = true) {
    const block = Math.floor((line - 1) / LINES_PER_BLOCK);
    [block - 1, block, block + 1].forEach(at => this.build(at));
    const element = document.getElementById(`line-${line}`);
    if (!element) return;
    this.current = line;
    changeAddress(address('source', {file: this.index, line}));
    if (opens)
      element.querySelectorAll('button.partial[aria-expanded=false]')
        .forEach(badge => /** @type {HTMLElement} */ (badge).click());
    reveal(element);
  }

  /**
   * Goes to the next line that is partly covered or starts a stretch that did not run.
   * @param {1 | -1} direction
   */
  step(direction) {
    const stops = [...this.lines.keys()].filter(
      (line, at, all) => this.stateOf(line) === 'partial' ||
        this.stateOf(line) === 'missed' && this.stateOf(all[at - 1]) !== 'missed');
    if (direction < 0) stops.reverse();
    if (stops.length)
      this.goTo(stops.find(line => direction * (line - this.current) > 0) || stops[0]);
  }
}

/** @param {FunctionData} data @returns {State} */
function functionState({entered, scores}) {
  if (entered[0] !== 'covered') return entered[0];
  if (missingIn(scores)) return 'partial';
  return scores.some(score => score && score[4]) ? 'carried' : 'covered';
}

/** @param {FileData} file @param {Listing} listing */
function outline(file, listing) {
  /** @param {FunctionData} data */
  const entry = data =>
    set(button('button', [sign(functionState(data)), el('span', breakable(data.name))],
               () => listing.goTo(data.line)),
        {title: data.name});
  const legend = Object.entries(STATE_NAMES)
                   .map(([state, name]) => el('span', sign(/** @type {State} */ (state)), name));
  const [list, more] = pagedList('functions', file.functions, entry, 300);
  const stops = oneTabStop(list, 'button');
  stops.gather();
  more.addEventListener('click', stops.gather);
  return set(el('nav.outline', list, more, el('div.legend', legend)), {'aria-label': 'Functions'});
}

const STALE_EXPLANATIONS = {
  changed: 'This file has changed since it was instrumented, so its lines are not shown. ' +
    'Instrument, build and run it again.',
  missing: 'This file could not be read.',
};

/** @param {FileData} file */
const staleWarning = ({state}) => state !== 'current' &&
  warning(STALE_EXPLANATIONS[state], ' The figures are those of the version that ran.');

/** @param {HTMLElement} view @param {URLSearchParams} where */
function showSource(view, where) {
  const index = Number(where.get('file')), file = coverage.files[index];
  if (!file) return showFiles(view, where);
  const toolbar = el('div.toolbar.sticky',
                     el('h1', link(address('files'), 'Files'), ' / ', breakable(file.path)));
  fill(view, toolbar, scoreRow(file.scores), staleWarning(file));
  if (file.state !== 'current') return;
  const listing = new Listing(index);
  /** @param {string} label @param {string} key @param {1 | -1} direction */
  const stepButton = (label, key, direction) => set(
    button('button', [label, el('kbd', key)], () => listing.step(direction)), {'data-key': key});
  append(toolbar, stepButton('Next to test ', 'n', 1), stepButton('Previous ', 'p', -1));
  append(view, el('div.source', listing.element, outline(file, listing)));
  if (where.has('line')) listing.goTo(Number(where.get('line')), !history.state);
}
