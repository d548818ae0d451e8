// The data that the ...Data.cpp files write, and the libraries that the page uses.

type Status = 'covered' | 'missed' | 'unmeasured' | 'exempt';
/** What a sign stands for. */
type State = Status | 'partial' | 'carried' | 'uncompiled';
type Hits = [state: Status, count: number, atLeast: boolean, carried: boolean];
/** Null if the code was not instrumented for the metric. */
type Score =
  [covered: number, total: number, unmeasured: number, exempt: number, carried: number] | null;

interface FunctionData {
  name: string; parameters: string; line: number; entered: Hits; scores: Score[];
}
interface Justification { line: number; id: string; reviewer: string; reason: string; origin: string }
interface ExemptionData extends Justification {
  lastLine: number; onlyDecisions: boolean; condition: string; outcome: string;
}
interface FlaggedData extends Justification { path: string; flag: 'changed' | 'unmatched' | 'ran' }
interface FileData {
  path: string;
  state: 'current' | 'changed' | 'missing';
  scores: Score[];
  functions: FunctionData[];
  unprobed: {line: number; what: string; reason: string; wholeFunction: boolean}[];
  exemptions: ExemptionData[];
  neverCompiled: [first: number, last: number][];
}
interface CoverageData {
  metrics: {name: string; title: string}[];
  scores: Score[];
  uniqueCause: boolean;
  files: FileData[];
  tests: string[];
  flagged: FlaggedData[];
}

interface ConditionData {
  text: string;
  whenTrue: Hits;
  whenFalse: Hits;
  independence: Status;
  carried: boolean;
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
/** A statement, which has no callee, or a call. */
type SiteData = [line: number, column: number, callee: string];
interface SourceData {
  text: string[];
  lines: LineData[];
  decisions: DecisionData[];
  missed: SiteData[];
  carried: SiteData[];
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
  /** Why it is accepted, or which limit it is over. */
  remark: string;
  origins: {task: number; time: number; heap: string; bytes: number; blocks: number; chain: Chain}[];
}
interface GrowthData { site: number; text: string; accepted: boolean }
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
type Stretch = [begin: number, end: number];
type Activity = 'running' | 'ready' | 'preempted' | 'waiting' | 'suspended' | 'calling';
/** unpackLane() says what the numbers are. `level` is the core of stays, or the depth of calls. */
interface LaneData { task: number; kind: Activity; level: number; spans: number[][] }
interface Lane { task: number; kind: Activity; level: number; spans: Span[] }
/** As TimelineSpan, with -1 where joined spans differ. `before` is the lane's time up to it. */
interface Span {
  lane: Lane; begin: number; end: number; time: number; before: number; count: number;
  subject: number; flags: number; wokenBy: number; site: number; wokenAt: number;
}
interface Thinning { resolution: number; exact: Stretch[] }
interface NoteData {
  kind: 'mark' | 'fault' | 'lost';
  task: number;
  time: number;
  number: number;
  value: string;
  chain: Chain;
}
interface TimeTaken { task: number; time: number; site: number; siteTime: number }
interface ResponseData {
  when: Stretch;
  ownTime: number;
  others: TimeTaken[];
  locks: {object: number; site: number; time: number; holder: number | null}[];
}
interface TaskData {
  task: number;
  entries: number;
  runTime: number;
  share: number;
  slices: Spread;
  priority: number | null;
  timing: {count: number; responses: Spread; periods: Spread; worst: ResponseData | null} & Record<
    'longestReady' | 'longestPreempted' | 'shortestPeriod' | 'longestPeriod' | 'openReady' |
    'openResponse', Stretch | null>;
}
interface StackData {
  task: number;
  size: number;
  used: number;
  isMark: boolean;
  callBytes: number;
  time: number;
  chain: {name: string; file: string; line: number; inDoubt: boolean}[];
}
interface LockUse extends Act { object: number }
interface FindingData {
  kind: 'deadlock' | 'priority-inversion' | 'starvation' | 'lock-order';
  certain: boolean;
  count: number;
  when: Stretch;
  tasks: number[];
  objects: number[];
  steps: {wanted: LockUse; held: LockUse}[];
  ranInstead: TimeTaken[];
  /** A headline, and then sentences. */
  explanation: string[];
  times: {
    lengths: [words: string, ticks: number][];
    moments: [words: string, time: number, task: number][];
  };
}
interface WaitPlace { task: number; object: number; site: number; forRoom: boolean }
interface WaitData extends WaitPlace {
  count: number;
  totalTime: number;
  longest: Stretch;
  timeouts: number;
  stillOpen: number;
  wakers: {task: number; count: number}[];
}
interface QueueData extends LockUse { highest: number; capacity: number; exact: boolean }
interface FunctionTimes {
  site: number;
  calls: number;
  selfTime: number;
  totalTime: number;
  returned: Spread;
  /** For each of the profile's cores; empty in a task's functions. */
  callsByCore: number[];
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
  contexts: {kind: 'outside' | 'task' | 'thread' | 'interrupt'; name: string; id: string;
             idle: boolean}[];
  objects: {kind: string; name: string; title: string}[];
  sites: {name: string; what: string; place: string; file: string; line: number}[];
  memory: {
    leaks: LeakData[];
    accepted: LeakData[];
    growing: GrowthData[];
    baseline: {time: number; text: string} | null;
    advice: string;
    errors: ErrorData[];
    heaps: HeapData[];
    sites: {site: number; calls: number; use: MemoryUse}[];
    tasks: {task: number; use: MemoryUse}[];
    foreign: MemoryUse;
  };
  tasks: TaskData[];
  switches: number;
  includesWaiting: boolean;
  stacks: StackData[];
  cores: {core: number; load: number}[];
  waits: {
    seen: boolean;
    findings: FindingData[];
    waits: WaitData[];
    open: (WaitPlace & {when: Stretch})[];
    queues: QueueData[];
  };
  timeline: {
    lanes: LaneData[];
    ofTasks: Thinning;
    ofCalls: Thinning;
    deeperCalls: number;
    deepestCall: number;
    notes: NoteData[];
  };
  profile: {
    functions: FunctionTimes[];
    pairs: {caller: number; callee: number; calls: number; totalTime: number; uncertainCalls: number}[];
    tasks: {
      task: number; functions: FunctionTimes[]; depth: number; deepestChain: number[];
      chainIsCertain: boolean;
    }[];
    tree: CallNode[];
    cores: number[];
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

/** As in a JSON report. */
interface HashedFile { path: string; sha256: string | null }
interface UnitProvenance {
  source: string; sha256: string | null; known: boolean; captured: boolean; replaced: boolean;
  candidates: number; instrumenter_version: string | null; compiler: string | null;
  compiler_version: string | null; options: string[] | null; settings: string[] | null;
  settings_files: HashedFile[];
}
interface LinkProvenance {
  program: string; replaced: boolean; linker: string; linker_version: string | null;
  options: string[];
}
interface Provenance {
  version: string; time?: string; root?: string; mcdc: string; settings: string[];
  settings_files: HashedFile[]; captures: HashedFile[]; sources: HashedFile[];
  units: UnitProvenance[]; links: LinkProvenance[];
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
  key: string;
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
declare const pako: {inflate(packed: Uint8Array): Uint8Array};
