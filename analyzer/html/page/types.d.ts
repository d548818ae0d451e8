// The data that the ...Data.cpp files write, and the libraries that the page uses.

type Status = 'covered' | 'missed' | 'unmeasured' | 'exempt';
type Hits = [state: Status, count: number, atLeast: boolean];
/** Null if the code was not instrumented for the metric. */
type Score = [covered: number, total: number, unmeasured: number, exempt: number] | null;

interface FunctionData { name: string; line: number; entered: Hits; scores: Score[] }
interface FileData {
  path: string;
  state: 'current' | 'changed' | 'missing';
  scores: Score[];
  functions: FunctionData[];
  unprobed: {line: number; what: string; reason: string; wholeFunction: boolean}[];
  exemptions: {line: number; reason: string}[];
}
interface CoverageData {
  metrics: {name: string; title: string}[];
  scores: Score[];
  uniqueCause: boolean;
  files: FileData[];
  tests: string[];
}

interface ConditionData {
  text: string;
  whenTrue: Hits;
  whenFalse: Hits;
  independence: Status;
  needed: [values: string, result: boolean][];
  note: string;
}
interface DecisionData {
  line: number;
  column: number;
  kind: string;
  text: string;
  evaluated: boolean;
  outcomes: {label: string; taken: Hits}[];
  conditions: ConditionData[];
}
type LineData = [line: number, ran: Hits, partial: boolean, tests: number[]];
interface SourceData {
  text: string[];
  lines: LineData[];
  decisions: DecisionData[];
  /** Statements, which have no callee, and calls. */
  missed: [line: number, column: number, callee: string][];
}

type Chain = {label: string; file: string; line: number}[];
type Spread = [min: number, mean: number, max: number] | null;
interface Act { site: number; task: number; time: number }
interface MemoryUse {
  allocations: number;
  frees: number;
  failures: number;
  bytes: number;
  peakBytes: number;
  liveBytes: number;
  liveBlocks: number;
}
interface LeakData {
  site: number;
  bytes: number;
  blocks: number;
  uncertainBlocks: number;
  doubt: string;
  origins: {task: number; time: number; heap: string; bytes: number; blocks: number; chain: Chain}[];
}
interface ErrorData {
  kind: string;
  message: string;
  count: number;
  certain: boolean;
  doubt: string;
  act: Act;
  allocated: Act | null;
  firstFreed: Act | null;
  chain: Chain;
}
type HeapPoint = [time: number, bytes: number, peakBytes: number];
interface HeapData { id: string; use: MemoryUse; peakAt: number; points: HeapPoint[] }
type Slice = [begin: number, length: number, runTime: number, count: number];
interface NoteData {
  kind: 'mark' | 'fault' | 'lost';
  task: number;
  time: number;
  number: number;
  value: string;
  chain: Chain;
}
interface TaskData { task: number; entries: number; runTime: number; share: number; slices: Spread }
interface FunctionTimes {
  site: number;
  calls: number;
  selfTime: number;
  totalTime: number;
  returned: Spread;
}
type CallNode = [
  parent: number, task: number, site: number, label: string, calls: number, selfTime: number,
  totalTime: number, certain: boolean];
interface EventData {
  timed: boolean;
  ticksPerSecond: number;
  count: number;
  lost: number;
  duration: number;
  runs: [begin: number, end: number][];
  contexts: {kind: 'outside' | 'task' | 'thread' | 'interrupt'; name: string; id: string}[];
  sites: {name: string; what: string; place: string; file: string; line: number}[];
  memory: {
    leaks: LeakData[];
    errors: ErrorData[];
    heaps: HeapData[];
    sites: {site: number; calls: number; use: MemoryUse}[];
    tasks: {task: number; use: MemoryUse}[];
    foreign: MemoryUse;
  };
  tasks: TaskData[];
  switches: number;
  includesWaiting: boolean;
  timeline: {
    rows: {task: number; slices: Slice[]}[];
    resolution: number;
    notes: NoteData[];
    notesLeftOut: number;
  };
  profile: {
    functions: FunctionTimes[];
    pairs: {caller: number; callee: number; calls: number; totalTime: number; uncertainCalls: number}[];
    tasks: {
      task: number; functions: FunctionTimes[]; depth: number; deepestChain: number[];
      chainIsCertain: boolean;
    }[];
    tree: CallNode[];
    costNote: string;
    functionsWithTotals: number;
    unfinishedCalls: number;
    callsWithUnknownCaller: number;
  };
}

interface GapData {
  file: string;
  line: number;
  what: string;
  reason: string;
  names: string[];
  accepted: boolean;
  time: number | null;
}

interface ReportData {
  title: string;
  version: string;
  captures: string[];
  gaps: {
    sections: {title: string; meaning: string; gaps: GapData[]}[];
    /** What each view leaves out, in a few words. */
    banners: Record<string, string>;
  };
  coverage: CoverageData;
  events: EventData;
}

interface View {
  name: string;
  title: string;
  show(view: HTMLElement, where: URLSearchParams): unknown;
}

/** What an element may hold. Strings are always text, and false values are left out. */
type Content = Node | string | null | undefined | false | Content[];

type PrismToken = string | {type: string; content: string | PrismToken[]};
declare const Prism: {
  languages: Record<string, object>;
  tokenize(text: string, grammar: object): PrismToken[];
};
declare const d3: any;
declare const DecompressionStream: new (format: string) => ReadableWritablePair;
