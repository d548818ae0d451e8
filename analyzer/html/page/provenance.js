// What the report was made from.

/** @param {string[] | null} words */
const wordList = words => joined(' ', (words || []).map(word => el('code.word', word)));

/** @param {string} title @param {HashedFile[]} files */
const hashSection = (title, files) =>
  files.length > 0 && section(title, table(files, [
                                {title: 'File', key: file => file.path},
                                {
                                  title: 'SHA-256',
                                  key: file => file.sha256 || '',
                                  cell: ({sha256}) => sha256 ? el('code', sha256) : 'not known'
                                },
                              ]));

/** @param {UnitProvenance} unit */
const unitRemarks =
  ({known,
    captured,
    replaced,
    candidates}) => [!known && 'built by an earlier release', !captured && 'in no capture',
                     replaced && 'replaced by a later build',
                     candidates > 1 && `one of ${candidates} builds that no capture tells apart`]
                      .filter(Boolean)
                      .join(', ');

/** @param {string} sha256 */
const shortHash = sha256 => sha256.slice(0, 12);

/** @type {Column<UnitProvenance>[]} */
const UNIT_COLUMNS = [
  {
    title: 'Source',
    key: unit => unit.source,
    cell: unit => [breakable(unit.source),
                   unit.sha256 && el('div.faint', el('code', shortHash(unit.sha256))),
                   el('div.faint', unitRemarks(unit))]
  },
  {
    title: 'Compiler',
    key: unit => unit.known ? `${unit.compiler || ''} ${unit.compiler_version || ''}` : 'not known'
  },
  {title: 'Options', key: unit => String(unit.options), cell: unit => wordList(unit.options)},
  {
    title: 'Instrumented with',
    key: unit => String(unit.settings),
    cell:
      ({instrumenter_version: version,
        settings,
        settings_files:
          files}) => [version && el('div', `ct-instrument ${version}`), wordList(settings),
                      files.map(({path, sha256}) => el('div.faint', path, ' ',
                                                       sha256 && el('code', shortHash(sha256))))]
  },
];

/** @type {Column<LinkProvenance>[]} */
const LINK_COLUMNS = [
  {
    title: 'Program',
    key: link => link.program,
    cell: link => [breakable(link.program),
                   link.replaced && el('div.faint', 'replaced by a later link')]
  },
  {title: 'Linker', key: link => `${link.linker} ${link.linker_version || ''}`},
  {title: 'Options', key: link => String(link.options), cell: link => wordList(link.options)},
];

/** @param {HTMLElement} view */
function showProvenance(view) {
  /** @type {Provenance} */
  const from = unpack('provenance').provenance;
  /** @type {[string, Content][]} */
  const facts = [
    ['Made by', `ct-report ${from.version}`], ['Made at', from.time], ['Root', from.root],
    ['Options', from.settings.length ? wordList(from.settings) : 'none'], ['MC/DC', from.mcdc]
  ];
  const settings = [...from.settings_files, ...from.units.flatMap(unit => unit.settings_files)];
  const distinct = groupBy(settings, file => `${file.sha256} ${file.path}`);
  fill(view, el('h1', 'Provenance'),
       el('dl.card.facts', facts.map(([name, fact]) => fact && [el('dt', name), el('dd', fact)])),
       hashSection('Captures', from.captures),
       hashSection('Files of settings', [...distinct.values()].map(([file]) => file)),
       from.units.length > 0 && section('Builds', table(from.units, UNIT_COLUMNS)),
       from.links.length > 0 && section('Links', table(from.links, LINK_COLUMNS)),
       hashSection('Sources', from.sources));
}
