/** Asks for what a decision still needs: a save, a requirement, a reason. */

import { basename } from "node:path";
import { Uri, window, workspace } from "vscode";
import { plain, requirementItem } from "./labels";
import type { Subject, Verb } from "./protocol";
import type { Server } from "./server";

/** Resolves to whether the ledger was written. */
export async function decide(server: Server, verb: Verb, subject: Subject): Promise<boolean> {
  const unsaved = ((await server.run("listUnsaved", subject)) ?? []).map((uri) => Uri.parse(uri));
  if (unsaved.length) {
    const names = unsaved.map((uri) => basename(uri.fsPath)).join(" and ");
    const options = { modal: true, detail: "A decision is about the saved text." };
    if (!(await window.showInformationMessage(plain(`Save ${names} first?`), options, "Save"))) {
      return false;
    }
    for (const uri of unsaved) await (await workspace.openTextDocument(uri)).save();
  }
  return Boolean(await server.run(verb, subject));
}

export async function link(server: Server, subject: Subject): Promise<void> {
  const nearest = await server.run("listNearest", subject);
  if (!nearest) return;
  const items = nearest.map((each) => ({ ...requirementItem(each), id: each.id }));
  const chosen = await window.showQuickPick(items, {
    title: "Link to a Requirement",
    placeHolder: "The likeliest come first. Type to filter",
    matchOnDescription: true,
  });
  if (chosen) await decide(server, "confirm", { ...subject, requirement: chosen.id });
}

export async function exempt(server: Server, subject: Subject): Promise<void> {
  const reason = subject.reason || (await askReason((await server.run("listReasons", {})) ?? []));
  if (reason) await decide(server, "exempt", { ...subject, reason });
}

function askReason(known: string[]): Promise<string | undefined> {
  const itemOf = (reason: string) => ({ label: plain(reason), reason });
  const picker = window.createQuickPick<ReturnType<typeof itemOf>>();
  picker.title = "Why does this code need no requirement?";
  picker.placeholder = "Pick a reason, or type your own";
  picker.items = known.map(itemOf);
  picker.onDidChangeValue((value) => {
    const typed = value.trim();
    const own = typed && !known.includes(typed) ? [{ ...itemOf(typed), alwaysShow: true }] : [];
    picker.items = [...own, ...known.map(itemOf)];
  });
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      // Enter may come before the list has caught up with the typing.
      const [item] = picker.activeItems;
      resolve(item && known.includes(item.reason) ? item.reason : picker.value.trim());
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
