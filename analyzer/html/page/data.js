// Unpacks the report's data, and puts its numbers into words.

/** @type {ReportData} */
let report;
/** @type {CoverageData} */
let coverage;
/** @type {EventData} */
let events;
/** @type {Map<string, number>} */
const fileByPath = new Map();

/**
 * Turns each {keys, rows} back into a list of objects.
 * @param {any} data
 * @returns {any}
 */
function withObjects(data) {
  if (!data || typeof data !== 'object') return data;
  if (Array.isArray(data)) return data.map(withObjects);
  const keys = /** @type {string[]} */ (data.keys || Object.keys(data));
  /** @param {unknown[]} row */
  const toObject = row => Object.fromEntries(keys.map((key, at) => [key, withObjects(row[at])]));
  return data.keys ? data.rows.map(toObject) : toObject(Object.values(data));
}

/**
 * Does not yield, as a browser that is about to print waits for nothing.
 * @param {string} name
 */
function unpack(name) {
  const binary = atob(byId(`data-${name}`).textContent || '');
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; ++at) bytes[at] = binary.charCodeAt(at);
  return withObjects(JSON.parse(new TextDecoder().decode(pako.inflate(bytes))));
}

/**
 * Overloads get their parameters and, if those do not differ, their lines.
 * @param {FunctionData[]} functions
 */
function tellApart(functions) {
  const namesakes =
    () => [...groupBy(functions, ({name}) => name).values()].filter(same => same.length > 1).flat();
  for (const data of namesakes()) data.name += data.parameters;
  for (const data of namesakes()) data.name += ` (line ${data.line})`;
}

function loadReport() {
  report = unpack('report');
  ({coverage, events} = report);
  coverage.files.forEach((file, index) => {
    tellApart(file.functions);
    if (file.state === 'current' || !fileByPath.has(file.path)) fileByPath.set(file.path, index);
  });
}

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group)
      group.push(item);
    else
      groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** @template T @param {T[]} items @param {(item: T) => number} valueOf */
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

const wholeNumbers = new Intl.NumberFormat('en-US');
const threeDigits = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});

/** @param {number} value */
const number = value => wholeNumbers.format(value);

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Rounded down, so that only all of it is 100%.
 * @param {number} part
 * @param {number} whole
 */
const percent = (part, whole) =>
  whole ? `${(Math.floor(part * 1000 / whole) / 10).toFixed(1)}%` : '–';

/** @param {number} count */
function bytes(count) {
  if (count < 100000) return `${number(count)} B`;
  const power = Math.min(4, Math.floor(Math.log2(count) / 10));
  return `${(count / 1024 ** power).toFixed(1)} ${' KMGT'[power]}iB`;
}

/**
 * The unit that suits a length of time, and how many ticks it has.
 * @param {number} ticks
 * @returns {[string, number]}
 */
function timeUnit(ticks) {
  if (!events.timed || !events.ticksPerSecond) return [events.timed ? 'ticks' : 'events', 1];
  const seconds = ticks / events.ticksPerSecond;
  const step = seconds >= 1 ? 0 : seconds >= 1e-3 ? 1 : seconds >= 1e-6 ? 2 : 3;
  return [['s', 'ms', 'µs', 'ns'][step], events.ticksPerSecond / 1000 ** step];
}

/** @param {number} ticks */
function duration(ticks) {
  if (!events.timed) return '–';
  const [unit, size] = timeUnit(ticks);
  const value = ticks / size;
  return `${value >= 100 ? number(Math.round(value)) : threeDigits.format(value)} ${unit}`;
}

/**
 * A point in time, with enough digits to tell apart two that are `step` ticks apart.
 * @param {number} ticks
 */
function moment(ticks, step = events.duration / 10000) {
  if (!events.timed) return `event ${number(Math.round(ticks))}`;
  const [unit, size] = timeUnit(timeSpan()[1]);
  const digits = Math.max(0, Math.ceil(-Math.log10(Math.max(1, step) / size) - 1e-9));
  const [whole, ...fraction] = (ticks / size).toFixed(Math.min(digits, 12)).split('.');
  return `${[number(Number(whole)), ...fraction].join('.')} ${unit}`;
}

/**
 * From the first event to the last.
 * @returns {[number, number]}
 */
function timeSpan() {
  const runs = events.runs;
  const begin = runs.length ? runs[0][0] : 0;
  return [begin, Math.max(begin + 1, runs.length ? runs[runs.length - 1][1] : 0)];
}

/** The metrics that any of the code was instrumented for, as indexes into a list of scores. */
const measuredMetrics = () => [...coverage.scores.keys()].filter(metric => coverage.scores[metric]);

/**
 * What had a probe and did not run.
 * @param {Score} score
 */
const missedIn = score => score ? score[1] - score[0] - score[2] : 0;

/**
 * All that is not covered, in every metric.
 * @param {Score[]} scores
 */
const missingIn = scores => sum(scores, score => score ? score[1] - score[0] : 0);

/** @param {Hits} hits @returns {State} */
const stateOfHits = hits => hits[3] ? 'carried' : hits[0];

/** @param {Hits} hits */
function hitCount([state, count, atLeast]) {
  if (state === 'unmeasured') return '?';
  return atLeast && count ? `${number(count)}+` : number(count);
}
