/** Review Links: a list of what waits for a decision, with the code shown behind it. */

import { type QuickPickItem, QuickPickItemKind, ThemeIcon, window } from "vscode";
import { decide } from "./decisions";
import { codeNameOf, explain, iconOf, nameOf, plain } from "./labels";
import { offer } from "./messages";
import { Preview } from "./preview";
import type { Link, Wording } from "./protocol";
import type { Server } from "./server";

type Row = Link & Wording;
type Action = (typeof ACTIONS)[number];

const ACTIONS = [
  { verb: "confirm", tooltip: "Confirm", iconPath: new ThemeIcon("check") },
  { verb: "reject", tooltip: "Reject", iconPath: new ThemeIcon("close") },
  { verb: "open", tooltip: "Open", iconPath: new ThemeIcon("go-to-file") },
] as const;
// A row of a picker does not wrap.
const LINE = /\S.{0,74}(?=\s|$)|\S{1,75}/g;

export async function review(server: Server): Promise<void> {
  const preview = new Preview();
  let destination: Link | undefined;
  let position = 0;
  try {
    while (!destination) {
      const rows = (await server.run("listReview", {})) ?? [];
      if (!rows.length) return offer("No links wait for review.");
      const picked = await pickRow(rows, Math.min(position, rows.length - 1), preview);
      if (!picked) return;
      position = rows.indexOf(picked.row);
      const action = picked.action ?? (await pickAction(picked.row));
      if (action?.verb === "open") destination = picked.row;
      else if (action) await decide(server, action.verb, picked.row);
    }
  } finally {
    await preview.finish(destination);
  }
}

/** A button gives the action at once. Enter leaves it to be asked. */
function pickRow(rows: Row[], position: number, preview: Preview) {
  const picker = window.createQuickPick<QuickPickItem & { row: Row }>();
  picker.title = `Review Links: ${rows.length} to go`;
  picker.placeholder = "Press Enter to decide, or type to filter";
  picker.matchOnDetail = true;
  picker.items = rows.map((row) => ({
    label: codeNameOf(row),
    description: explain(row),
    detail: plain(`${requirementOf(row)} · ${row.text}`),
    iconPath: iconOf(row.status),
    buttons: ACTIONS,
    row,
  }));
  picker.activeItems = picker.items.slice(position, position + 1);
  preview.show(rows[position]);
  picker.onDidChangeActive(([item]) => item && preview.show(item.row));
  return new Promise<{ row: Row; action?: Action } | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
    picker.onDidTriggerItemButton(({ item, button }) =>
      resolve({ row: item.row, action: button as Action }),
    );
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

async function pickAction(row: Row): Promise<Action | undefined> {
  const items: (QuickPickItem & { action?: Action })[] = [
    ...ACTIONS.map((action) => ({ label: action.tooltip, iconPath: action.iconPath, action })),
    { label: "", kind: QuickPickItemKind.Separator },
    ...(plain(row.text).match(LINE) ?? []).map((line) => ({ label: "", description: line })),
  ];
  const options = { title: requirementOf(row), placeHolder: `${codeNameOf(row)}: ${explain(row)}` };
  return (await window.showQuickPick(items, options))?.action;
}

function requirementOf(row: Row): string {
  return row.requirement ? nameOf({ ...row, id: row.requirement }) : "Exemption";
}
