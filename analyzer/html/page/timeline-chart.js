// Draws who ran when. The work follows the pixels in view, not the length of the run.

const ROW_HEIGHT = 26;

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
  return [...notes, ...memoryMarkers()].sort((a, b) => a.time - b.time);
}

/**
 * The first slice from `from` on that ends at `time` or later.
 * @param {Slice[]} slices
 * @param {number} time
 * @returns {number}
 */
const sliceAt = (slices, time, from = 0) =>
  d3.bisector((/** @type {Slice} */ slice) => slice[0] + slice[1]).left(slices, time, from);

/**
 * The busiest tasks and the chosen one, with interrupts last.
 * @param {number} limit
 * @param {number} chosen
 */
function timelineRows(limit, chosen) {
  const kept = new Set([...events.tasks]
                         .filter(({task}) => events.contexts[task].kind !== 'outside')
                         .sort((a, b) => b.runTime - a.runTime)
                         .slice(0, limit)
                         .map(stats => stats.task))
                 .add(chosen);
  const rank = (/** @type {{task: number}} */ row) =>
    Number(events.contexts[row.task].kind === 'interrupt');
  return events.timeline.rows.filter(row => kept.has(row.task)).sort((a, b) => rank(a) - rank(b));
}

class TimelineChart {
  /** @param {number} rowLimit */
  constructor(rowLimit, task = -1) {
    this.rows = timelineRows(rowLimit, task);
    this.markers = timelineMarkers();
    this.task = task;
    this.cursor = NaN;
    /** @type {number[]} */
    this.range = timeSpan();
    this.width = 0;
    this.height = (this.rows.length + 1) * ROW_HEIGHT;
    this.scale = d3.scaleLinear();
    this.canvas = /** @type {HTMLCanvasElement} */ (
      set(el('canvas'),
          {tabindex: 0, role: 'application', 'aria-label': 'Timeline of tasks and interrupts'}));
    this.status = set(el('p.status'), {'aria-live': 'polite'});
    const labels = el('div.labels', el('span.faint', 'Events'),
                      this.rows.map(row => el('span', taskLink(row.task))));
    const plot = el('div.chart', this.canvas);
    this.axis = d3.select(plot).append('svg').attr('height', 24).attr('aria-hidden', true);
    this.element = el('div.card', el('div.timeline', labels, plot), this.status);
    this.zoom = d3.zoom().on('zoom', () => {
      this.range = d3.event.transform.rescaleX(this.wholeScale()).domain();
      this.draw();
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
      const [begin, end] = timeSpan(), extent = [[0, 0], [width, this.height]];
      this.width = width;
      this.zoom.extent(extent).translateExtent(extent).scaleExtent(
        [1, Math.max(1, (end - begin) / 10)]);
      this.show(this.range[0], this.range[1]);
    });
  }

  wholeScale() {
    return d3.scaleLinear(timeSpan(), [0, this.width]);
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const [begin, end] = timeSpan();
    const length = Math.min(end - begin, Math.max(10, to - from));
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
    const centre = this.cursor >= from && this.cursor <= to ? this.cursor : (from + to) / 2;
    this.show(centre - (centre - from) / factor, centre + (to - centre) / factor);
  }

  /** @param {number} share Of what is in view. */
  panBy(share) {
    const [from, to] = this.range;
    this.show(from + share * (to - from), to + share * (to - from));
  }

  /**
   * Puts the cursor there, and says what was going on.
   * @param {number} task
   * @param {number} time
   */
  select(task, time) {
    this.task = task;
    this.cursor = time;
    const slice = this.sliceOf(task, time, 0);
    const here = this.markers.filter(marker => marker.time === time);
    fill(this.status,
         [
           task >= 0 && events.contexts[task].name, time >= 0 && moment(time, 1),
           slice && this.sliceText(slice)
         ].filter(Boolean)
           .join(' · '),
         here.map(({text, href}) => [' · ', href ? link(href, text) : text]));
    const [from, to] = this.range;
    this.panBy(time < from || time > to ? (time - from) / (to - from) - 0.5 : 0);
  }

  /** @param {number} task */
  slicesOf(task) {
    return (this.rows.find(row => row.task === task) || {slices: []}).slices;
  }

  /** @param {number} task @param {number} time @param {number} slack */
  sliceOf(task, time, slack) {
    const slices = this.slicesOf(task), slice = slices[sliceAt(slices, time - slack)];
    return slice && slice[0] <= time + slack ? slice : undefined;
  }

  /** @param {Slice} slice */
  sliceText([begin, , runTime, count]) {
    return (events.includesWaiting ? 'ran or waited' : 'ran') +
      `${events.timed ? ` for ${duration(runTime)}` : ''} from ${moment(begin, 1)}` +
      (count > 1 ? `, in ${number(count)} stays` : '');
  }

  /** @param {MouseEvent} pointer */
  pointedAt(pointer) {
    const time = this.scale.invert(pointer.offsetX);
    const pixel = this.scale.invert(1) - this.scale.invert(0);
    const row = this.rows[Math.floor(pointer.offsetY / ROW_HEIGHT) - 1];
    if (!row)
      return this.markers.find(m => Math.abs(m.time - time) < 6 * pixel) ||
        {time, task: -1, text: ''};
    const slice = this.sliceOf(row.task, time, pixel);
    return {
      time: Math.round(time),
      task: row.task,
      text: slice ? `${events.contexts[row.task].name} ${this.sliceText(slice)}` : ''
    };
  }

  /** @param {MouseEvent} pointer */
  onClick(pointer) {
    const {task, time} = this.pointedAt(pointer);
    this.canvas.focus({preventScroll: true});
    this.select(task, time);
  }

  /** @param {1 | -1} direction */
  stepRow(direction) {
    const row = this.rows[this.rows.findIndex(({task}) => task === this.task) + direction];
    if (row) this.select(row.task, this.cursor);
  }

  /** @param {1 | -1} direction */
  stepSlice(direction) {
    if (!this.slicesOf(this.task).length) this.stepRow(1);
    const slices = this.slicesOf(this.task), from = isNaN(this.cursor) ? -Infinity : this.cursor;
    const starts = d3.bisector((/** @type {Slice} */ slice) => slice[0]);
    const next = slices[direction > 0 ? starts.right(slices, from) : starts.left(slices, from) - 1];
    if (next) this.select(this.task, next[0]);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      '+': () => this.zoomBy(2),
      '=': () => this.zoomBy(2),
      '-': () => this.zoomBy(0.5),
      '0': () => this.show(...timeSpan()),
      'ArrowLeft': () => this.panBy(-0.2),
      'ArrowRight': () => this.panBy(0.2),
      'ArrowUp': () => this.stepRow(-1),
      'ArrowDown': () => this.stepRow(1),
      'n': () => this.stepSlice(1),
      'p': () => this.stepSlice(-1),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Slice[]} slices @param {number} top */
  drawSlices(pen, slices, top) {
    for (let at = sliceAt(slices, this.range[0]); at < slices.length;) {
      const [begin, length, runTime, count] = slices[at];
      const left = Math.max(0, Math.floor(this.scale(begin)));
      if (left >= this.width) break;
      const right =
        Math.max(left + 1, Math.min(this.width, Math.round(this.scale(begin + length))));
      // Stays that were joined are paler the less of that time the task ran.
      pen.globalAlpha = count > 1 && length ? 0.3 + 0.7 * runTime / length : 1;
      pen.fillRect(left, top + 5, right - left, ROW_HEIGHT - 10);
      at = sliceAt(slices, this.scale.invert(right), at + 1);
    }
    pen.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} pen @param {(name: string) => string} colour */
  drawMarkers(pen, colour) {
    pen.font = 'bold 13px system-ui, sans-serif';
    pen.textAlign = 'center';
    for (const isMark of [true, false]) {
      let taken = -Infinity;
      pen.fillStyle = colour(isMark ? 'faint' : 'missed');
      for (const marker of this.markers.filter(({sign}) => (sign === '▾') === isMark)) {
        const x = this.scale(marker.time);
        if (x >= 0 && x <= this.width && x > taken + 6) pen.fillText(marker.sign, taken = x, 18);
      }
    }
  }

  draw() {
    const {canvas, width, height} = this;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    this.scale.domain(this.range).range([0, width]);
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.rows.forEach(({task, slices}, at) => {
      const top = (at + 1) * ROW_HEIGHT;
      pen.fillStyle = colour(task === this.task ? 'covered-back' : 'page');
      pen.fillRect(0, top + 1, width, ROW_HEIGHT - 2);
      pen.fillStyle = colour(events.contexts[task].kind === 'interrupt' ? 'interrupt' : 'covered');
      this.drawSlices(pen, slices, top);
    });
    this.drawMarkers(pen, colour);
    pen.fillStyle = colour('faint');
    events.runs.slice(1).forEach(([begin]) => pen.fillRect(this.scale(begin), 0, 1, height));
    pen.fillStyle = colour('missed');
    pen.fillRect(this.scale(this.cursor) - 1, ROW_HEIGHT - 4, 2, height);
    this.axis.attr('width', width).call(timeAxis(this.scale, width));
  }
}
