// The exemptions with their justifications, and those that are not to be trusted as they stand.

const FLAG_TEXTS = {
  changed: 'its code has changed',
  unmatched: 'it matches nothing',
  ran: 'its code ran',
};

/** @param {ExemptionData} exemption */
const exemptPart =
  ({condition,
    outcome,
    onlyDecisions}) => [condition && `condition ${condition}`, outcome && `outcome ${outcome}`]
                         .filter(Boolean)
                         .join(', ') ||
  (onlyDecisions ? 'decisions' : '');

/** @param {Justification} justification */
function justificationText({id, reviewer, reason, origin}) {
  const facts = [id, reviewer && `reviewed by ${reviewer}`, origin].filter(Boolean);
  return [reason, facts.length > 0 && el('span.faint', ` (${facts.join(', ')})`)];
}

/** @param {ExemptionData} exemption */
const exemptionRemark = exemption =>
  el('p.remark', el('b', 'Exempt'), exemptPart(exemption) && `, only ${exemptPart(exemption)}`,
     ': ', justificationText(exemption));

/** @param {FlaggedData} flagged */
const flaggedRemark = flagged =>
  el('p.remark.missed', el('b', `! Exemption flagged, as ${FLAG_TEXTS[flagged.flag]}`), ': ',
     justificationText(flagged));

const flaggedWarning = () => coverage.flagged.length > 0 &&
  warning(link(address('files', {list: 'exemptions'}),
               `${plural(coverage.flagged.length, 'exemption')} to look at again`));

/**
 * @template {Justification & {path: string, lastLine?: number}} Row
 * @param {string} title
 * @param {Row[]} all
 * @param {Column<Row>} ownColumn
 * @param {string} filter
 */
function justificationSection(title, all, ownColumn, filter) {
  /** @param {Row} row */
  const placeOf = ({path, line, lastLine = 0}) =>
    path + (line ? `:${line}` : '') + (lastLine > line ? `-${lastLine}` : '');
  /** @type {Column<Row>[]} */
  const columns = [
    {title: 'Source', key: placeOf, cell: row => sourceLink(row.path, row.line || 1, placeOf(row))},
    ownColumn,
    {title: 'ID', key: row => row.id, cell: row => el('span.word', row.id)},
    {title: 'Reason', key: row => row.reason},
    {title: 'Reviewer', key: row => row.reviewer},
    {title: 'Written in', key: row => row.origin || 'the source'},
  ];
  const rows =
    all.filter(row => columns.some(({key}) => String(key(row)).toLowerCase().includes(filter)));
  return rows.length > 0 &&
    section(title,
            table(rows, columns.filter(({key}) => rows.some(key)),
                  {name: title, pageSize: TREE_PAGE}));
}

/** @param {string} filter */
function exemptionTables(filter) {
  const exemptions =
    coverage.files.flatMap(({path, exemptions}) => exemptions.map(one => ({...one, path})));
  const sections = [
    justificationSection('Flagged', coverage.flagged,
                         {title: 'Flagged as', key: row => FLAG_TEXTS[row.flag]}, filter),
    justificationSection('In force', exemptions, {title: 'Only', key: exemptPart}, filter),
  ];
  return sections.some(Boolean) ?
    sections :
    el('p.empty', filter ? 'No exemption holds that text.' : 'There are no exemptions.');
}
