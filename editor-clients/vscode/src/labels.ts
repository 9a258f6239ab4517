/** How requirements and links read in lists. What users wrote stays plain text. */

import { type QuickPickItem, ThemeColor, ThemeIcon } from "vscode";
import type { Link, LinkStatus, Named, RequirementState } from "./protocol";

const ICONS: Record<LinkStatus | RequirementState, [icon: string, colour: string]> = {
  confirmed: ["pass-filled", "testing.iconPassed"],
  suspect: ["warning", "list.warningForeground"],
  broken: ["error", "list.errorForeground"],
  suggested: ["lightbulb", "charts.blue"],
  candidate: ["dash", "disabledForeground"],
  rejected: ["close", "disabledForeground"],
  missing: ["circle-large-outline", "list.errorForeground"],
  refined: ["type-hierarchy-sub", "disabledForeground"],
  "not-needed": ["circle-slash", "disabledForeground"],
};

export const STATE_NAMES: Record<RequirementState, string> = {
  confirmed: "confirmed",
  suspect: "suspect",
  suggested: "suggested",
  missing: "no code",
  refined: "waiting for children",
  "not-needed": "no code needed",
};

export function iconOf(state: LinkStatus | RequirementState): ThemeIcon {
  const [icon, colour] = ICONS[state];
  return new ThemeIcon(icon, new ThemeColor(colour));
}

/** One line, in which `[a](b)` makes no link in a notification and `$(a)` no icon in a list. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/([\]$])\(/g, "$1 (")
    .trim();
}

export function nameOf({ id, title }: Named): string {
  return plain(title && title !== id ? `${id}: ${title}` : id);
}

/** Without parameters, which would push the verdict out of sight. */
export function codeNameOf(link: Link): string {
  return plain(link.method ? link.label.replace(/\(.*/, "") : link.label);
}

export function requirementItem(requirement: Named): QuickPickItem {
  return { label: nameOf(requirement), description: plain(requirement.text) };
}

/** Such as "suspect", or "91%" for what only the ranker believes. */
export function verdictOf(link: Link): string {
  const isGuess = link.status === "suggested" || link.status === "candidate";
  const verdict = isGuess ? `${Math.round(link.score * 100)}%` : link.status;
  return link.test ? `${verdict}, test` : verdict;
}

export function explain(link: Link): string {
  const reasons = link.reasons.join("; ");
  // A confirmation explains itself: "confirmed by …".
  const parts = reasons.startsWith(link.status) ? [reasons] : [verdictOf(link), reasons];
  return plain(parts.filter(Boolean).join(" · "));
}
