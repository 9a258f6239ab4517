/** How requirements and links read in lists. What users wrote stays plain text. */

import { type QuickPickItem, ThemeColor, ThemeIcon, Uri, workspace } from "vscode";
import type { Folder, Link, LinkStatus, Named, RequirementState } from "./protocol";

const ICONS: Record<LinkStatus | RequirementState, [icon: string, colour: string]> = {
  confirmed: ["pass-filled", "testing.iconPassed"],
  suspect: ["warning", "list.warningForeground"],
  broken: ["error", "list.errorForeground"],
  proposed: ["hubot", "charts.purple"],
  suggested: ["lightbulb", "charts.blue"],
  candidate: ["dash", "disabledForeground"],
  rejected: ["close", "disabledForeground"],
  missing: ["circle-large-outline", "list.errorForeground"],
  refined: ["type-hierarchy-sub", "disabledForeground"],
  "not-needed": ["circle-slash", "disabledForeground"],
  "not-applicable": ["circle-slash", "testing.iconPassed"],
  elsewhere: ["link-external", "testing.iconPassed"],
  partial: ["color-mode", "list.warningForeground"],
  violated: ["flame", "list.errorForeground"],
};

export const STATE_NAMES: Record<RequirementState, string> = {
  confirmed: "confirmed",
  suspect: "suspect",
  broken: "broken",
  violated: "violated",
  partial: "partly met",
  proposed: "proposed",
  suggested: "suggested",
  missing: "no code",
  refined: "waiting for children",
  "not-needed": "no code needed",
  "not-applicable": "not applicable",
  elsewhere: "provided elsewhere",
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

/** Parameters would push the verdict out of sight, so only overloads show theirs. */
export function codeNameOf(link: Link, among: Link[]): string {
  const bare = ({ method, label }: Link) => (method ? label.replace(/\(.*/, "") : label);
  const isOverload = among.some((each) => each.label !== link.label && bare(each) === bare(link));
  return plain(isOverload ? link.label : bare(link));
}

export function requirementItem(requirement: Named): QuickPickItem {
  return { label: nameOf(requirement), description: plain(requirement.text) };
}

/** Which folder, where there are several. */
export function folderOf({ root }: Folder): string {
  const isOneOfSeveral = root && (workspace.workspaceFolders?.length ?? 0) > 1;
  return isOneOfSeveral ? plain(workspace.getWorkspaceFolder(Uri.parse(root))?.name ?? "") : "";
}

export function joined(...parts: string[]): string {
  return plain(parts.filter(Boolean).join(" · "));
}
