/** The status bar item: whether the server works, and how many requirements have code. */

import { type Disposable, StatusBarAlignment, window } from "vscode";
import { STATE_NAMES } from "./labels";
import type { RequirementState, Status } from "./protocol";
import type { Server } from "./server";

const TROUBLES = {
  untrusted: ["$(shield) reqlens", "reqlens starts once you trust this workspace"],
  missing: ["$(warning) reqlens", "The reqlens server was not found"],
  stopped: ["$(error) reqlens", "The reqlens server has stopped"],
} as const;
const NEEDING_NO_CODE = ["not-needed", "not-applicable", "elsewhere"] as const;

export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("reqlens.status", StatusBarAlignment.Right);
  item.name = "reqlens";
  item.command = "reqlens.requirements.focus";
  // The last figures stay while an edit is indexed, so that the item keeps its width.
  let settled: Status | undefined;
  server.onDidChange(() => {
    const { phase, status } = server;
    if (phase === "ready" || !status) settled = status;
    if (phase === "ready" || phase === "working") {
      const icon = phase === "ready" ? "$(checklist)" : "$(sync~spin)";
      item.text = `${icon} ${settled ? coverage(settled) : "reqlens: indexing"}`;
      item.tooltip = settled ? details(settled) : "reqlens is reading and ranking the code";
    } else {
      [item.text, item.tooltip] = TROUBLES[phase];
    }
    item.show();
  });
  return item;
}

/** Suggestions are no evidence, so they are never added to the confirmed. */
function coverage({ requirements, states }: Status): string {
  if (!requirements) return "No requirements";
  const needingCode = NEEDING_NO_CODE.reduce(
    (all, each) => all - (states[each] ?? 0),
    requirements,
  );
  const confirmed = `${states.confirmed ?? 0}/${needingCode} confirmed`;
  return [
    confirmed,
    ...counts(states, ["suspect", "broken", "violated", "proposed", "suggested"]),
  ].join(", ");
}

function details({ requirements, states, untraced, significant }: Status): string {
  const all = counts(states, Object.keys(STATE_NAMES) as RequirementState[]);
  return [
    `Requirements: ${all.join(", ") || requirements}`,
    `Untraced methods: ${untraced} of ${significant} with logic`,
  ].join("\n");
}

function counts(states: Status["states"], wanted: RequirementState[]): string[] {
  return wanted
    .filter((each) => states[each])
    .map((each) => `${states[each]} ${STATE_NAMES[each]}`);
}
