/** What the server sends and takes. See docs/protocol.md. */

import type { Range } from "vscode-languageclient/node";

export type LinkStatus = "confirmed" | "suspect" | "broken" | "suggested" | "candidate" | "rejected";
export type RequirementState =
  "confirmed" | "suspect" | "suggested" | "missing" | "refined" | "not-needed";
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
  reason?: string;
}

export interface Link extends Subject {
  range: Range;
  root: string;
  path: string;
  /** Null for a type, and for a child requirement. */
  method: string | null;
  label: string;
  status: LinkStatus;
  score: number;
  reasons: string[];
  test: boolean;
}

export interface Wording {
  title: string;
  text: string;
}

export interface Named extends Wording {
  id: string;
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

/** Each command's argument and result. */
export interface Commands extends Record<Verb, [Subject, true]> {
  findCode: [Folder & { query: string }, Link[]];
  openRequirement: [Chosen, null];
  listRequirements: [Folder & { linksOf: string[] }, Requirement[]];
  listReview: [Folder, (Link & Wording)[]];
  listNearest: [Subject, Named[]];
  listReasons: [Folder, string[]];
  listUnsaved: [Subject, string[]];
  report: [Folder, { uri: string }];
  rebuild: [Folder, null];
}
