// A decision in the source view: a badge beside its line that opens into its details.

/** @param {Status[]} states @returns {Status | 'partial'} */
function combinedState(states) {
  const counted = states.filter(state => state !== 'exempt');
  if (!counted.length) return 'exempt';
  return counted.every(state => state === counted[0]) ? counted[0] :
    counted.includes('covered')                       ? 'partial' :
                                                        'missed';
}

/** @param {DecisionData} decision */
const decisionState = decision => combinedState([
  ...decision.outcomes.map(outcome => outcome.taken[0]),
  ...decision.conditions.map(condition => condition.independence)
]);

/** @param {Pick<DecisionData, 'outcomes' | 'conditions'>} decision */
const isCarried = ({outcomes, conditions}) => outcomes.some(({taken}) => taken[3]) ||
  conditions.some(({carried, whenTrue, whenFalse}) => carried || whenTrue[3] || whenFalse[3]);

/** @param {Hits} hits */
const hitsCell = hits => el('span.taken', sign(stateOfHits(hits)), hitCount(hits));

/** @param {string[]} titles @param {Content[][]} rows */
const plainTable = (titles, rows) =>
  el('table', el('thead', el('tr', titles.map(title => set(el('th', title), {scope: 'col'})))),
     el('tbody', rows.map(cells => el('tr', cells.map(cell => el('td', cell))))));

/** @param {number} index */
const conditionName = index => `C${index + 1}`;

/** @param {ConditionData[]} conditions */
function conditionTable(conditions) {
  const verdicts =
    {covered: 'shown', missed: 'not shown', unmeasured: 'not measured', exempt: 'exempt'};
  return plainTable(
    ['', 'Condition', 'True', 'False', 'Independent effect'],
    conditions.map(
      (condition, at) => [conditionName(at), el('code', condition.text),
                          hitsCell(condition.whenTrue), hitsCell(condition.whenFalse), [
                            sign(condition.carried ? 'carried' : condition.independence),
                            verdicts[condition.independence], condition.carried && ', carried over',
                            condition.note && el('div.faint', condition.note)
                          ]]));
}

/**
 * One row for each missing vector, however many conditions need it.
 * @param {ConditionData[]} conditions
 */
function vectorTable(conditions) {
  const needs =
    conditions.flatMap(({needed, independence}, at) =>
                         independence === 'exempt' ? [] : needed.map(vector => ({vector, at})));
  const rows = [...groupBy(needs, need => need.vector[0]).values()].map(same => {
    const [values, result] = same[0].vector;
    return [
      same.map(need => conditionName(need.at)).join(', '),
      ...[...values].map(value => value === '-' ? el('span.faint', '–') : el('b', value)),
      String(result)
    ];
  });
  const titles = ['Missing test for', ...conditions.map((_, at) => conditionName(at)), 'Outcome'];
  return rows.length > 0 && plainTable(titles, rows);
}

/** @param {DecisionData} decision */
function decisionDetails({kind, text, column, outcomes, conditions}) {
  return el(
    'div.decision', el('p', el('span.faint', `${kind}, column ${column}: `), el('code', text)),
    el('div.tables',
       plainTable(['Outcome', 'Taken'], outcomes.map(({label, taken}) => [label, hitsCell(taken)])),
       conditions.length > 0 && [conditionTable(conditions), vectorTable(conditions)]));
}

/** @param {DecisionData} decision */
function decisionLabel({kind, outcomes, conditions}) {
  const taken = outcomes.filter(outcome => outcome.taken[0] === 'covered').length;
  const shown = conditions.filter(condition => condition.independence === 'covered').length;
  const arms = outcomes.filter(outcome => outcome.taken[0] !== 'exempt').length;
  const asked = conditions.filter(condition => condition.independence !== 'exempt').length;
  return [
    kind === 'switch' ?
      (arms ? `${taken}/${arms} arms` : 'arms exempt') :
      outcomes.map(({taken}, at) => el('span', at ? 'F' : 'T', sign(stateOfHits(taken)))),
    conditions.length > 1 && el('span', asked ? `MC/DC ${shown}/${asked}` : 'MC/DC exempt'),
    isCarried({outcomes, conditions}) && el('span', 'carried')
  ];
}

/**
 * @param {DecisionData} decision
 * @param {string} name That no other decision in the file has.
 * @param {HTMLElement} below That the details go into.
 */
function decisionBadge(decision, name, below) {
  const open = remembered('decisions', /** @type {Record<string, boolean>} */ ({}));
  if (paper.isBeingMade) open[name] = !['covered', 'exempt'].includes(decisionState(decision));
  /** @type {HTMLElement | undefined} */
  let details;
  const show = () => {
    if (open[name] && !details) below.append(details = decisionDetails(decision));
    if (details) details.hidden = !open[name];
    return set(badge, {'aria-expanded': Boolean(open[name])});
  };
  const badge = button(`button.badge.${decisionState(decision)}`, decisionLabel(decision), () => {
    open[name] = !open[name];
    show();
  });
  return set(show(), {title: decision.text});
}
