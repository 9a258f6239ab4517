/** What the server sends and takes. See docs/protocol.md. */

type Position = { line: number; character: number };

export type LinkStatus =
  "confirmed" | "suspect" | "broken" | "proposed" | "suggested" | "candidate" | "rejected";
export type RequirementState =
  | Exclude<LinkStatus, "candidate" | "rejected">
  | ("missing" | "refined" | "not-needed")
  | ("not-applicable" | "elsewhere" | "partial" | "violated");
export type Verb = "confirm" | "reject" | "undo" | "exempt";

export interface Status {
  state: "indexing" | "searchable" | "ready";
  requirements: number;
  methods: number;
  states: Partial<Record<RequirementState, number>>;
  untraced: number;
  significant: number;
}

/** What a decision is about. */
export interface Subject {
  uri: string;
  name: string;
  requirement: string;
  root?: string;
  reason?: string;
  note?: string;
}

export interface Link extends Subject {
  range: { start: Position };
  root: string;
  path: string;
  /** Null for a type, and for a child requirement. */
  method: string | null;
  label: string;
  status: LinkStatus;
  score: number;
  detail: string;
  verbs: string[];
  test: boolean;
}

export interface Named {
  id: string;
  title: string;
  text: string;
}

export interface Requirement extends Named {
  root: string;
  state: RequirementState;
  summary: string;
  linkCount: number;
  links: Link[];
}

export interface Folder {
  root?: string;
}

export interface Chosen extends Folder {
  requirements: string[];
}

export interface About extends Folder {
  requirement: string;
}

export interface Step extends About {
  step: "code" | "tests";
}

export interface Verdict {
  verdict: string;
  label: string;
  reason: string;
}

export interface Place extends Link {
  key: string;
  code: string;
  /** The number of the first line of `code`, and of the one most like the requirement. */
  line: number;
  tellingLine: number;
  ticked: boolean;
  canTick: boolean;
  canDrop: boolean;
  canMove: boolean;
  hasChanges: boolean;
  tickLabel: string;
  dropLabel: string;
}

export interface PlacesInFile {
  path: string;
  places: Place[];
}

export interface Progress {
  progress: string;
  done: number;
  total: number;
  proposals: number;
}

export interface Screen extends Step, Progress {
  seen: string;
  heading: string;
  text: string;
  notices: string[];
  hasChanges: boolean;
  verdicts: Verdict[];
  offersTests: boolean;
  files: PlacesInFile[];
}

export interface Answer {
  ticked: string[];
  dropped: string[];
  note: string;
  verdict?: string;
  reason?: string;
}

export interface Change {
  label: string;
  kind: "requirement" | "code";
  before: string | null;
  after: string;
  message: string;
}

interface Message {
  message: string;
}

/** Each command's argument and result. */
export interface Commands extends Record<Verb, [Subject, true]> {
  findCode: [Folder & { query: string }, Link[]];
  openRequirement: [Chosen, null];
  listRequirements: [Folder & { linksOf: string[] }, Requirement[]];
  reviewScreen: [Partial<Step> & { after?: string; most?: number }, Screen];
  reviewSearch: [Step & { query: string }, PlacesInFile[]];
  reviewDone: [Step & Answer & { seen: string }, Message];
  reviewQueue: [Folder, Progress & { items: (About & { label: string; detail: string })[] }];
  undoLast: [Folder, Step & Message];
  acceptProposals: [Partial<About>, Message];
  listVerdicts: [About, Verdict[]];
  assess: [About & { verdict: string; reason: string }, true];
  listChanges: [About | Subject, Change[]];
  move: [Subject & { to: { uri: string; name: string } }, true];
  chooseRequirements: [
    Folder & { uris: string[]; columns?: Record<string, string> },
    { summary: string; columns: string[] },
  ];
  listNearest: [Subject, Named[]];
  listReasons: [Folder, string[]];
  listUnsaved: [Subject, string[]];
  report: [Folder, { uri: string }];
  rebuild: [Folder, null];
}
