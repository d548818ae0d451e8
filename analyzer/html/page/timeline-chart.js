// The timeline's chart: what is in view and what is selected, and the ways to change that.

/** @typedef {{task: number, time: number, text: string}} Flag */

/** In ticks. */
const CLOSEST_VIEW = 10;

class TimelineChart {
  /**
   * @param {number[]} tasks
   * @param {(where: Record<string, number>) => void} onChange When the reader has moved or
   *   selected.
   * @param {Flag[]} flags
   */
  constructor(tasks, onChange, flags = []) {
    this.tasks = tasks;
    this.flags = flags;
    this.markers = timelineMarkers();
    this.changed = () => onChange(this.describe());
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Record<string, number>} That of the selected row. */
    this.where = {};
    /** @type {Row | undefined} */
    this.row = undefined;
    /** @type {Span | undefined} */
    this.span = undefined;
    this.time = this.until = NaN;
    /** @type {number[]} */
    this.range = timeSpan();
    this.width = this.height = 0;
    this.scale = d3.scaleLinear();
    this.canvas = /** @type {HTMLCanvasElement} */ (set(el('canvas'), {
      tabindex: 0,
      role: 'application',
      'aria-label': 'Timeline. Up and down choose a row; n and p go to its next and previous bar'
    }));
    this.status = set(el('p.status'), {'aria-live': 'polite'});
    this.labels = el('div.labels');
    const plot = el('div.chart', this.canvas);
    this.axis = d3.select(plot).append('svg').attr('height', 24).attr('aria-hidden', true);
    this.element =
      el('div.card', el('div.timeline', this.labels, plot), chartLegend(), this.status);
    this.zoom = d3.zoom().on('zoom', () => {
      this.range = d3.event.transform.rescaleX(this.wholeScale()).domain();
      this.draw();
      if (d3.event.sourceEvent) this.changed();
    });
    // The wheel scrolls the page until the chart has been clicked.
    this.zoom.filter(
      () => !d3.event.button &&
        (d3.event.type !== 'wheel' || d3.event.ctrlKey || document.activeElement === this.canvas));
    d3.select(this.canvas).call(this.zoom);
    this.canvas.addEventListener('keydown', event => this.onKey(event));
    this.canvas.addEventListener('mousemove', event => showTip(this.pointedAt(event).text, event));
    this.canvas.addEventListener('mouseleave', () => showTip(''));
    this.canvas.addEventListener('click', event => this.onClick(event));
    this.canvas.addEventListener('theme', () => this.draw());
    drawToWidth(plot, width => {
      const [begin, end] = timeSpan(), extent = [[0, 0], [width, 1]];
      this.width = width;
      this.zoom.extent(extent).translateExtent(extent).scaleExtent(
        [1, Math.max(1, (end - begin) / CLOSEST_VIEW)]);
      this.show(this.range[0], this.range[1]);
    });
  }

  /** The selection and the zoom, as goTo() takes them. */
  describe() {
    const [from, to] = this.range.map(end => Number(end.toFixed(2)));
    const all = {...this.where, time: this.time, until: this.until, from, to};
    return Object.fromEntries(Object.entries(all).filter(([, value]) => Number.isFinite(value)));
  }

  /**
   * Without `from` and `to`, zooms to the selection, or to `near` on either side of a moment.
   * @param {Record<string, number>} where
   */
  goTo({time = NaN, until = NaN, from, to, near, ...where}) {
    this.select(where, time, until);
    if (!this.row && time >= 0) {
      const running = this.rows.filter(({kind, lanes}) => {
        const span = kind === 'task' && spanAt(lanes, time);
        return span && span.lane.kind === 'running' && span.count === 1;
      });
      if (running.length === 1) this.select(running[0].where, time);
    }
    if (from < to)
      this.show(from, to);
    else if (until > time)
      this.fit();
    else if (time >= 0)
      this.showAround(time, near);
  }

  /** @param {number} time @param {number} [near] */
  showAround(time, near) {
    const exact = events.timeline.ofTasks.exact.find(([from, to]) => from <= time && time <= to);
    const reach =
      near || Math.min(events.duration / 40, exact ? (exact[1] - exact[0]) / 4 : Infinity);
    this.show(time - reach, time + reach);
  }

  /** Zooms to the selection, and to the flags that are not far from it. */
  fit() {
    const {begin, end} =
      this.until >= this.time || !this.span ? {begin: this.time, end: this.until} : this.span;
    if (!(end >= begin)) return;
    const times =
      this.flags.map(flag => flag.time).filter(time => Math.abs(time - begin) < 5 * (end - begin));
    const from = Math.min(begin, ...times), to = Math.max(end, ...times);
    this.show(from - (to - from) / 3, to + (to - from) / 3);
  }

  wholeScale() {
    return d3.scaleLinear(timeSpan(), [0, this.width]);
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const [begin, end] = timeSpan();
    const length = Math.min(end - begin, Math.max(CLOSEST_VIEW, to - from));
    const start = Math.max(begin, Math.min(end - length, (from + to - length) / 2));
    this.range = [start, start + length];
    if (this.width) {
      d3.select(this.canvas)
        .call(
          this.zoom.transform,
          d3.zoomIdentity.scale((end - begin) / length).translate(-this.wholeScale()(start), 0));
    }
  }

  /**
   * Around the cursor if it is in view.
   * @param {number} factor
   */
  zoomBy(factor) {
    const [from, to] = this.range;
    const cursor = this.until > this.time ? (this.time + this.until) / 2 : this.time;
    const centre = cursor >= from && cursor <= to ? cursor : (from + to) / 2;
    this.show(centre - (centre - from) / factor, centre + (to - centre) / factor);
  }

  /** @param {number} share Of what is in view. */
  panBy(share) {
    const [from, to] = this.range;
    this.show(from + share * (to - from), to + share * (to - from));
  }

  /**
   * Puts the cursor on a moment or a stretch of a row, and says what was going on.
   * @param {Record<string, number>} where
   * @param {number} time
   */
  select(where, time, until = NaN) {
    this.rows = timelineRows(this.tasks, where);
    const fitting = this.rows.filter(
      row => Object.entries(row.where).every(([key, value]) => where[key] === value));
    this.row = fitting.pop();
    this.where = this.row ? this.row.where : {};
    const lanes = this.row ? this.row.lanes : [];
    this.span = until >= time ? spanFrom(lanes, time, until) : spanAt(lanes, time);
    Object.assign(this, {time, until, height: sum(this.rows, row => ROW_HEIGHTS[row.kind])});
    this.canvas.style.height = `${this.height}px`;
    fill(this.labels, this.rows.map(rowLabel));
    fill(this.status, this.selectionText());
    const [from, to] = this.range;
    this.panBy(time < from || time > to ? (time - from) / (to - from) - 0.5 : 0);
  }

  selectionText() {
    const {row, span, time, until} = this;
    const isMoment = !(until > time), middle = isMoment ? time : (time + until) / 2;
    const calls = span && span.lane.kind !== 'calling' && span.count === 1 ?
      callsAt(span.lane.task, middle).slice(-4) :
      [];
    const markers = this.markers.filter(marker => marker.time === time);
    return joined(' · ', [
      row && row.name, time >= 0 && moment(time, 1),
      row && row.kind === 'core' && span && taskLink(span.lane.task),
      span ? spanText(span) : !isMoment && `until ${moment(until, 1)}`,
      row && row.kind === 'load' && this.loadAt(time),
      calls.length > 0 &&
        [
          isMoment ? 'in ' : 'midway in ',
          joined(' › ', calls.map(call => spanLink(call, spanLabel(call))))
        ],
      ...markers.map(({text, href}) => href ? link(href, text) : text)
    ]);
  }

  /** The length of time that one reading of the load is about. */
  loadStep() {
    return (this.range[1] - this.range[0]) / 50;
  }

  /** @param {number} time */
  loadAt(time) {
    const [from, to] = time >= 0 ? [time, time + this.loadStep()] : this.range;
    return loadText(from, to);
  }

  /** @param {MouseEvent} pointer */
  pointedAt(pointer) {
    const pixel = this.scale.invert(1) - this.scale.invert(0);
    const time = this.scale.invert(pointer.offsetX);
    const row = this.rows.filter(({top}) => top <= pointer.offsetY).pop() || this.rows[0];
    const marker =
      row.kind === 'events' && this.markers.find(near => Math.abs(near.time - time) < 6 * pixel);
    if (marker) return {where: {task: marker.task}, time: marker.time, text: marker.text};
    const span = spanAt(row.lanes, time, pixel), where = row.where;
    if (!span)
      return {where, time: Math.round(time), text: row.kind === 'load' ? this.loadAt(time) : ''};
    const text =
      el('span', events.contexts[span.lane.task].name, ' ', spanText(span)).textContent || '';
    const isHit = spanAt(row.lanes, Math.round(time)) === span;
    return isHit ? {where, time: Math.round(time), text} :
                   {where, time: span.begin, until: span.end, text};
  }

  /** @param {MouseEvent} pointer */
  onClick(pointer) {
    const {where, time, until} = this.pointedAt(pointer);
    this.canvas.focus({preventScroll: true});
    this.select(where, time, until);
    this.changed();
  }

  /** @param {1 | -1} direction */
  stepRow(direction) {
    const row = this.row ? this.rows[this.rows.indexOf(this.row) + direction] :
                           this.rows.find(({kind}) => kind === 'task');
    if (row) this.select(row.where, this.time);
    this.revealRow();
  }

  revealRow() {
    if (this.row)
      this.labels.children[this.rows.indexOf(this.row)].scrollIntoView({block: 'nearest'});
  }

  /** @param {1 | -1} direction */
  stepAlong(direction) {
    if (!this.row) this.stepRow(1);
    const {kind, lanes} = this.row || this.rows[0];
    const time = this.time >= 0 ? this.time : this.range[direction > 0 ? 0 : 1] - direction / 2;
    if (kind === 'load') {
      const [begin, end] = timeSpan(), next = Math.round(time + direction * this.loadStep());
      return this.select(this.where, Math.max(begin, Math.min(end, next)));
    }
    if (kind === 'events') {
      const ahead = this.markers.filter(marker => direction * (marker.time - time) > 0);
      return ahead.length &&
        this.select({events: 1}, ahead[direction > 0 ? 0 : ahead.length - 1].time);
    }
    const next = spanBeside(lanes, this.span || {begin: time, end: time}, direction);
    if (next) this.select(this.where, next.begin, next.end);
  }

  goToLongest() {
    const lanes = (this.row ? this.row.lanes : [])
                    .filter(lane => lane.kind === 'running' || lane.kind === 'calling');
    const [, longest] = extremesOf(lanes, () => 0)(0);
    if (longest) this.goTo({...this.where, time: longest.begin, until: longest.end});
  }

  goToWaker() {
    const {span} = this;
    if (!span || span.wokenBy <= 0 || span.count > 1) return;
    if (!this.tasks.includes(span.wokenBy)) this.tasks.push(span.wokenBy);
    this.select({task: span.wokenBy}, wakeTime(span));
    this.revealRow();
  }

  /**
   * Does what a key stands for.
   * @param {string} key
   */
  act(key) {
    /** @type {Record<string, () => void>} */
    const actions = {
      '+': () => this.zoomBy(2),
      '=': () => this.zoomBy(2),
      '-': () => this.zoomBy(0.5),
      '0': () => this.show(...timeSpan()),
      'z': () => this.fit(),
      'ArrowLeft': () => this.panBy(-0.2),
      'ArrowRight': () => this.panBy(0.2),
      'ArrowUp': () => this.stepRow(-1),
      'ArrowDown': () => this.stepRow(1),
      'n': () => this.stepAlong(1),
      'p': () => this.stepAlong(-1),
      'l': () => this.goToLongest(),
      'b': () => this.goToWaker(),
    };
    if (!actions[key]) return false;
    actions[key]();
    this.changed();
    return true;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && this.act(event.key))
      event.preventDefault();
  }

  draw() {
    if (!this.width) return;
    this.scale.domain(this.range).range([0, this.width]);
    this.canvas.style.width = `${this.width}px`;
    new TimelinePicture(this).draw();
    this.axis.attr('width', this.width).call(timeAxis(this.scale, this.width));
  }
}
