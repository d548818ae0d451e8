// Draws the timeline's rows. The work follows the pixels in view, not the length of the run.

const LOAD_STEP = 6;
/** In pixels. Narrower bars have no name, and wakes that lie closer together no arrow. */
const ROOM_FOR_TEXT = 28;

/** @typedef {{span: Span, left: number, right: number, density: number}} Bar */

/** @param {{left: number, right: number}} bar */
const isWide = ({left, right}) => right - left >= ROOM_FOR_TEXT;

class TimelinePicture {
  /** @param {TimelineChart} chart */
  constructor(chart) {
    const {canvas, width, height} = chart;
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    this.chart = chart;
    this.scale = chart.scale;
    this.style = getComputedStyle(canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = '11px system-ui, sans-serif';
    this.pen.textBaseline = 'middle';
  }

  /** @param {string} name */
  use(name, alpha = 1) {
    this.pen.fillStyle = this.pen.strokeStyle = this.style.getPropertyValue(`--${name}`);
    this.pen.globalAlpha = alpha;
  }

  /** @param {number} time */
  xOf(time) {
    return Math.max(-2, Math.min(this.chart.width + 2, Math.round(this.scale(time))));
  }

  /**
   * Those in view, and no more than one for each pixel.
   * @param {Lane} lane
   */
  barsOf(lane) {
    const {spans} = lane;
    /** @type {Bar[]} */
    const bars = [];
    for (let at = spanEnds.left(spans, this.chart.range[0]); at < spans.length;) {
      const span = spans[at], left = Math.max(0, Math.floor(this.scale(span.begin)));
      if (left >= this.chart.width) break;
      const right = Math.max(left + 1, Math.min(this.chart.width, this.xOf(span.end)));
      const from = this.scale.invert(left), to = this.scale.invert(right);
      const next = spanEnds.left(spans, to, at + 1);
      const isOfSeveral = span.count > 1 || right - left === 1 && next > at + 1;
      const density = isOfSeveral ? (timeUntil(lane, to) - timeUntil(lane, from)) / (to - from) : 1;
      bars.push({span, left, right, density});
      at = next;
    }
    return bars;
  }

  /** @param {Bar[]} bars @param {string} colour @param {number} top @param {number} height */
  fillBars(bars, colour, top, height) {
    this.use(colour);
    for (const {left, right, density} of bars) {
      // A bar that stands for several spans is paler the less of that time they took.
      this.pen.globalAlpha = 0.3 + 0.7 * Math.min(1, density);
      this.pen.fillRect(left, top, right - left, height);
    }
  }

  /**
   * As much of the text as fits.
   * @param {string} text
   * @param {{left: number, right: number}} room
   * @param {number} middle
   */
  write(text, {left, right}, middle) {
    const room = right - left - 6, needed = this.pen.measureText(text).width;
    const fits = Math.floor(text.length * room / needed) - 2;
    if (needed <= room || fits > 2)
      this.pen.fillText(needed <= room ? text : `${text.slice(0, fits)}…`, left + 3, middle, room);
  }

  /** @param {Bar[]} bars @param {(span: Span) => string} textOf @param {number} middle */
  nameBars(bars, textOf, middle) {
    for (const bar of bars.filter(isWide)) this.write(textOf(bar.span), bar, middle);
  }

  /**
   * Divides wide stays by the innermost call that has room for its name.
   * @param {number} task
   * @param {Bar[]} stays
   * @param {number} top
   */
  nameFunctions(task, stays, top) {
    const wide = stays.filter(bar => bar.span.count === 1 && isWide(bar));
    if (!wide.length) return;
    const innermost = new Int32Array(this.chart.width + 1);
    for (const lane of lanesOfKind('calling').filter(calls => calls.task === task)) {
      // Calls too narrow to name count as their caller's, or they would cut its name up.
      for (const {span, left, right} of this.barsOf(lane).filter(isWide))
        innermost.fill(span.count > 1 ? -1 : span.subject, left, right);
    }
    for (const stay of wide) {
      for (let left = stay.left, right = left + 1; left < stay.right; left = right++) {
        while (right < stay.right && innermost[right] === innermost[left]) ++right;
        if (!isWide({left, right}) || innermost[left] <= 0) continue;
        this.use('card', 0.6);
        for (const edge of [left, right].filter(x => x > stay.left && x < stay.right))
          this.pen.fillRect(edge, top, 1, 18);
        this.use('card');
        this.write(events.sites[innermost[left]].name, {left, right}, top + 9.5);
      }
    }
  }

  /** @param {Row} row */
  drawTask({lanes, top, where: {task}}) {
    const barsOf = (/** @type {Activity[]} */...kinds) =>
      lanes.filter(lane => kinds.includes(lane.kind)).flatMap(lane => this.barsOf(lane));
    const isLocked = (/** @type {Bar} */ {span}) =>
      span.subject > 0 && events.objects[span.subject].kind === 'mutex';
    const ownStays = barsOf('running');
    // A wait begins while its task still runs, and its name must not lie under that stay.
    const uncovered = (/** @type {Bar} */ bar) => {
      const over = ownStays.find(stay => stay.left <= bar.left && bar.left < stay.right);
      return over ? {...bar, left: over.right} : bar;
    };
    const waits = barsOf('waiting', 'suspended'), ready = barsOf('ready', 'preempted');
    const locked = waits.filter(isLocked), calm = waits.filter(bar => !isLocked(bar));
    this.fillBars(calm, 'waiting', top + 21, 2);
    this.use('faint');
    this.nameBars(calm.filter(bar => bar.right - bar.left > 2 * ROOM_FOR_TEXT).map(uncovered),
                  spanLabel, top + 13);
    this.fillBars(locked, 'missed-back', top + 5, 16);
    this.fillBars(locked, 'missed', top + 21, 2);
    this.use('text');
    this.nameBars(locked.filter(isWide).map(uncovered), spanLabel, top + 13);
    this.fillBars(ready, events.contexts[task].idle ? 'rule' : 'ready', top + 16, 7);
    // Without tasks, the program runs whenever it is in a call.
    const [outermost] = events.contexts[task].kind === 'outside' && tasksWithLanes().has(task) ?
      lanesOfKind('calling').filter(lane => lane.task === task) :
      [];
    const stays = outermost ? this.barsOf(outermost) : ownStays;
    this.fillBars(stays, isInterrupt({task}) ? 'interrupt' : 'covered', top + 5, 18);
    this.nameFunctions(task, stays, top + 5);
  }

  /** @param {Row} row */
  drawCore({lanes, top}) {
    for (const lane of [...lanes].reverse()) {
      const bars = this.barsOf(lane), {name, idle} = events.contexts[lane.task];
      this.fillBars(bars, isInterrupt(lane) ? 'interrupt' : idle ? 'rule' : 'covered', top + 4, 18);
      const exact = bars.filter(bar => bar.span.count === 1);
      this.use('card');
      for (const {left} of exact.filter(bar => bar.right - bar.left > 3))
        this.pen.fillRect(left, top + 4, 1, 18);
      this.use(idle ? 'text' : 'card');
      this.nameBars(exact, () => name, top + 13.5);
    }
  }

  /**
   * A call is paler where its task did not run.
   * @param {Row} row
   */
  drawCalls({lanes: [lane], top}) {
    const bars = this.barsOf(lane), {pen} = this;
    const apart = bars.map(bar => bar.right - bar.left > 3 ? {...bar, right: bar.right - 1} : bar);
    const stays = lanesOfKind('running').filter(({task}) => task === lane.task);
    this.fillBars(apart, stays.length || !tasksWithLanes().has(lane.task) ? 'call-paused' : 'call',
                  top + 1, 17);
    pen.save();
    pen.beginPath();
    for (const {left, right} of stays.flatMap(own => this.barsOf(own)))
      pen.rect(left, top, right - left, ROW_HEIGHTS.calls);
    pen.clip();
    this.fillBars(apart, 'call', top + 1, 17);
    pen.restore();
    this.use('text');
    this.nameBars(bars, spanLabel, top + 10);
  }

  /**
   * Interrupts at the bottom, then the chosen task, then the others.
   * @param {Row} row
   */
  drawLoad({top}) {
    const edges =
      [...d3.range(0, this.chart.width, LOAD_STEP), this.chart.width].map(this.scale.invert);
    const chosen = this.chart.where.task, height = ROW_HEIGHTS.load - 6;
    const layers = groupBy(loadBetween(edges),
                           lane => lane.task === chosen ? 'covered' :
                             isInterrupt(lane)          ? 'interrupt' :
                                                          'call');
    const filled = new Float64Array(edges.length - 1);
    for (const colour of /** @type {const} */ (['interrupt', 'covered', 'call'])) {
      this.use(colour);
      filled.forEach((below, at) => {
        const share = Math.min(1 - below, sum(layers.get(colour) || [], lane => lane.shares[at]));
        filled[at] += share;
        this.pen.fillRect(at * LOAD_STEP, top + 5 + height * (1 - filled[at]), LOAD_STEP,
                          height * share);
      });
    }
  }

  drawEvents() {
    const {pen, chart} = this;
    pen.save();
    pen.font = 'bold 13px system-ui, sans-serif';
    pen.textAlign = 'center';
    for (const isMark of [true, false]) {
      let taken = -Infinity;
      this.use(isMark ? 'faint' : 'missed');
      for (const marker of chart.markers.filter(({sign}) => (sign === '▾') === isMark)) {
        const x = this.scale(marker.time);
        if (x >= 0 && x <= chart.width && x > taken + 6) pen.fillText(marker.sign, taken = x, 12);
      }
    }
    pen.restore();
    this.use('covered');
    for (const [from, to] of events.timeline.ofTasks.exact)
      pen.fillRect(this.xOf(from), 21, Math.max(1, this.xOf(to) - this.xOf(from)), 2);
  }

  /** @param {number} task */
  rowOf(task) {
    return this.chart.rows.find(row => row.kind === 'task' && row.where.task === task);
  }

  /** An arrow from the waker to each task that it woke, where there is room. */
  drawWakes() {
    const {pen, chart} = this;
    for (const row of chart.rows.filter(({kind}) => kind === 'task')) {
      const wakes = row.lanes.filter(({kind}) => kind === 'waiting' || kind === 'suspended')
                      .flatMap(lane => this.barsOf(lane))
                      .filter(({span}) => span.wokenBy > 0 && span.count === 1);
      const isCrowded = wakes.length > chart.width / (3 * ROOM_FOR_TEXT);
      for (const {span} of wakes) {
        const isChosen = chart.span && chart.span.lane.task === row.where.task &&
          wakeTime(chart.span) === span.end;
        const waker = this.rowOf(span.wokenBy), x = this.xOf(span.end) + 0.5;
        if (!waker || waker === row || isCrowded && !isChosen) continue;
        const way = Math.sign(row.top - waker.top), tip = row.top + 14 - 8 * way;
        this.use('text', isChosen ? 1 : 0.55);
        pen.stroke(new Path2D(`M${x},${waker.top + 14}V${tip - 5 * way}`));
        pen.fill(new Path2D(`M${x},${tip}l-3.5,${- 7 * way}h7z`));
        pen.fillRect(x - 2, waker.top + 12, 4, 4);
      }
    }
  }

  /** The flags that a finding puts on its tasks. */
  drawFlags() {
    for (const {task, time, text} of this.chart.flags) {
      const row = this.rowOf(task), x = this.xOf(time);
      if (!row || x < 0 || x > this.chart.width) continue;
      const width = this.pen.measureText(text).width + 8;
      const left = x >= width ? x - width : x;
      this.use('missed');
      this.pen.fillRect(x - 1, row.top - 7, 2, 30);
      this.pen.fillRect(left, row.top - 7, width, 13);
      this.use('card');
      this.pen.fillText(text, left + 4, row.top);
    }
  }

  drawSelection() {
    const {pen, chart: {row, span, time, until, height}} = this;
    this.use('text');
    if (span && row) {
      const left = this.xOf(span.begin), inset = row.kind === 'calls' ? 0.5 : 2.5;
      pen.lineWidth = 1.5;
      pen.strokeRect(left - 0.5, row.top + inset, Math.max(1, this.xOf(span.end) - left) + 1,
                     ROW_HEIGHTS[row.kind] - 2 * inset);
    }
    this.use('missed', 0.8);
    for (const edge of [time, until].filter(end => end >= 0))
      pen.fillRect(this.xOf(edge) - 0.5, ROW_HEIGHTS.events - 4, 1, height);
  }

  draw() {
    const {pen, chart} = this;
    for (const row of chart.rows.slice(1)) {
      this.use(row === chart.row ? 'covered-back' : 'page', row.kind === 'calls' ? 0.6 : 1);
      pen.fillRect(0, row.top + 1, chart.width, ROW_HEIGHTS[row.kind] - 2);
    }
    for (const row of chart.rows) {
      ({
        events: this.drawEvents,
        load: this.drawLoad,
        core: this.drawCore,
        task: this.drawTask,
        calls: this.drawCalls
      })[row.kind]
        .call(this, row);
    }
    this.use('faint');
    events.runs.slice(1).forEach(([begin]) => pen.fillRect(this.xOf(begin), 0, 1, chart.height));
    this.drawWakes();
    this.drawSelection();
    this.drawFlags();
  }
}
