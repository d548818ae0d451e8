// The small parts that the views are built from, and the links between the views.

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @template {Element} E @param {E} parent @param {Content[]} content */
function append(parent, ...content) {
  for (const item of content) {
    if (Array.isArray(item))
      item.forEach(inner => append(parent, inner));
    else if (item)
      parent.append(item);
  }
  return parent;
}

/** @param {Element} parent @param {Content[]} content */
function fill(parent, ...content) {
  parent.replaceChildren();
  append(parent, content);
}

/** @param {string} selector Such as "p.note". @param {Content[]} content */
function el(selector, ...content) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  return append(element, content);
}

/** @template {Element} E @param {E} element @param {Record<string, unknown>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} selector @param {Content} label @param {() => void} act */
function button(selector, label, act) {
  const element = set(el(selector, label), {type: 'button'});
  element.addEventListener('click', act);
  return element;
}

/** @param {string} view @param {Record<string, string | number>} [where] */
function address(view, where = {}) {
  const query = Object.entries(where).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return `#${view}${query.length ? '?' : ''}${query.join('&')}`;
}

/** @param {string} href @param {Content[]} content */
const link = (href, ...content) =>
  set(el('a', content.map(item => typeof item === 'string' ? breakable(item) : item)), {href});

/** @param {string} path @param {number} line */
function sourceLink(path, line, label = `${path}:${line}`) {
  const file = fileByPath.get(path);
  return file === undefined ? label : link(address('source', {file, line}), label);
}

/** @param {number} site */
const placeLink = site =>
  sourceLink(events.sites[site].file, events.sites[site].line, events.sites[site].place);

/** @param {number} site */
const functionLink = site => link(address('profile', {site}), events.sites[site].name);

/** @param {number} task */
const taskLink = task => link(address('timeline', {task}), events.contexts[task].name);

/** @param {number} time @param {number} step As for moment(). */
const momentLink = (time, task = -1, step = Infinity) =>
  link(address('timeline', {task, time}), moment(time, Math.min(step, events.duration / 10000)));

/**
 * To the timeline, with the stretch selected.
 * @param {Stretch} stretch
 * @param {Record<string, number>} where
 * @param {Content} label
 */
const stretchLink = ([time, until], where, label = duration(until - time)) =>
  link(address('timeline', {...where, time, until}), label);

/** @param {number} object */
const objectLink = object => link(address('waits', {object}), events.objects[object].title);

/** @param {string} separator @param {Content[]} items @returns {Content[]} */
const joined = (separator, items) =>
  items.filter(Boolean).map((item, at) => [at > 0 && separator, item]);

/** @param {Chain} chain */
const chainList = chain => chain.length > 0 &&
  el('ol.chain', chain.map(frame => el('li', sourceLink(frame.file, frame.line, frame.label))));

/** @param {string} title @param {Content[]} content */
const section = (title, ...content) => el('section', el('h2', title), content);

/** @param {Content[]} content */
const warning = (...content) => el('p.warning', el('span.sign', '!'), el('span', content));

/** @param {string} text @param {string} option That would have given this view its data. */
const emptyView = (text, option) => el('p.empty', `${text} `, el('code', option), '.');

/** Each state has a shape of its own, so that colour is never needed. */
const SIGNS = {
  covered: '✓',
  partial: '◐',
  missed: '✕',
  unmeasured: '?',
  exempt: '–',
  carried: '↻',
  uncompiled: '#',
};
const STATE_NAMES = {
  covered: 'covered',
  partial: 'partly covered',
  missed: 'not covered',
  unmeasured: 'not measured',
  exempt: 'exempt',
  carried: 'carried over',
  uncompiled: 'never compiled',
};

/** @param {State} state */
const sign = state =>
  set(el(`span.sign.${state}`, SIGNS[state]), {role: 'img', 'aria-label': STATE_NAMES[state]});

/** @param {number} share From 0 to 1. */
function bar(share, selector = 'span.bar') {
  const filled = el('span');
  filled.style.width = `${100 * share}%`;
  return el(selector, filled);
}

/** @param {Score} score */
function scoreCell(score) {
  if (!score || !score[1]) return el('span.faint', '–');
  return el(
    'span.score', el('b', percent(score[0], score[1])),
    el('span.faint', `${number(score[0])}/${number(score[1])}`),
    bar(score[0] / score[1], 'span.bar.of-coverage'),
    score[4] > 0 && el('span.faint.of-carried', `${SIGNS.carried} ${number(score[4])} carried`));
}

/** @param {Score[]} scores */
const scoreRow = scores =>
  el('div.scores',
     measuredMetrics().map(metric => el('div', el('span.faint', coverage.metrics[metric].title),
                                        scoreCell(scores[metric]))));

/**
 * Lets long paths and C++ names wrap between their parts, so that no word has to be broken.
 * @param {string} text
 * @returns {Content}
 */
const breakable = text => text.length < 24 ?
  text :
  text.split(/(?<=::|[/<(=])(?=\w)/).map((part, at) => [at > 0 && el('wbr'), part]);

/**
 * Calls `onInput` at once too, with what the box held when the reader left it.
 * @param {string} label
 * @param {string} placeholder
 * @param {(text: string, isTyped: boolean) => void} onInput
 */
function searchBox(label, placeholder, onInput) {
  const box = /** @type {HTMLInputElement} */ (
    set(el('input'), {type: 'search', placeholder, 'aria-label': label}));
  const kept = remembered(label, {text: ''});
  const tell = (/** @type {boolean} */ isTyped) =>
    onInput((kept.text = box.value).trim().toLowerCase(), isTyped);
  box.addEventListener('input', () => tell(true));
  box.value = kept.text;
  tell(false);
  return box;
}

/**
 * Shows `text` beside the pointer, or nothing if it is empty.
 * @param {string} text
 * @param {MouseEvent} [pointer]
 */
function showTip(text, pointer) {
  const tip = byId('tip');
  tip.hidden = !text;
  tip.textContent = text;
  if (!pointer) return;
  tip.style.left = `${Math.min(pointer.clientX + 14, innerWidth - tip.offsetWidth - 24)}px`;
  tip.style.top = `${Math.min(pointer.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}

/**
 * Brings the reader to what a link named.
 * @param {Element | null | undefined} element
 */
function reveal(element) {
  if (!(element instanceof HTMLElement)) return;
  document.querySelectorAll('.target').forEach(earlier => earlier.classList.remove('target'));
  element.classList.add('target');
  element.tabIndex = -1;
  element.focus({preventScroll: true});
  element.scrollIntoView({block: 'center', inline: 'start'});
}

/**
 * Calls `draw` once `element` is on the page, and whenever its width changes.
 * @param {Element} element
 * @param {(width: number) => void} draw
 */
function drawToWidth(element, draw) {
  if (paper.isBeingMade) {
    paper.charts.push(() => draw(element.clientWidth));
    return;
  }
  let drawn = 0;
  new ResizeObserver(() => requestAnimationFrame(() => {
                       if (element.clientWidth && element.clientWidth !== drawn)
                         draw(drawn = element.clientWidth);
                     }))
    .observe(element);
}

/**
 * Builds a long list a part at a time.
 * @template T
 * @param {string} name That no other list in the view has.
 * @param {T[]} items
 * @param {(item: T, index: number) => Content} render
 * @param {number} atLeast How many to show at first.
 */
function pagedList(name, items, render, atLeast) {
  const list = el('div.list'), kept = remembered(`list of ${name}`, {count: atLeast});
  let shown = 0;
  const more = button('button.more', '', () => show(shown + 100));
  const show = (/** @type {number} */ count) => {
    append(list, items.slice(shown, count).map((item, at) => render(item, shown + at)));
    shown = Math.min(kept.count = count, items.length);
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  };
  show(paper.isBeingMade ? Infinity : kept.count);
  return [list, more];
}
