/** What the review page and the extension tell each other. */

import type { Answer, PlacesInFile, Progress, Screen } from "../src/protocol";

/** These are only shown in the editor. */
export type Glance = { action: "preview" | "open"; key?: string };

export type Simple = "start" | "skip" | "undo" | "more" | "accept" | "goTo" | "report";

/** The page waits until each of these is answered with an `Update`. */
export type Request =
  | { action: Simple }
  | { action: "search"; query: string }
  | { action: "move"; key: string }
  | { action: "done"; answer: Answer; thenTests: boolean };

export interface Update {
  /** Absent when no requirement waits. */
  screen?: Screen;
  progress?: Progress;
  /** What searches have found. */
  found: PlacesInFile[];
  /** The answer that an undo has just taken back. */
  undone?: Answer;
  /** What the last request did. */
  message: string;
}
