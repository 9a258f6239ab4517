/** Asks for what a decision still needs: a save, a requirement, a reason. */

import { basename } from "node:path";
import { Uri, window, workspace } from "vscode";
import { plain, requirementItem } from "./labels";
import { offer } from "./messages";
import type { About, Link, Subject, Verb, Verdict } from "./protocol";
import { pickPlace } from "./search";
import type { Server } from "./server";

// Each picker opens before the server has answered, or the user's typing would go into the code.

/** Resolves to whether the ledger was written. */
export async function decide(server: Server, verb: Verb, subject: Subject): Promise<boolean> {
  return (await saveFirst(server, [subject])) && Boolean(await server.run(verb, subject));
}

/** Resolves to whether the files behind these links are saved now. */
export async function saveFirst(server: Server, subjects: Subject[]): Promise<boolean> {
  if (!workspace.textDocuments.some((document) => document.isDirty)) return true;
  const lists = await Promise.all(subjects.map((each) => server.run("listUnsaved", each)));
  const unsaved = [...new Set(lists.flatMap((uris) => uris ?? []))].map((uri) => Uri.parse(uri));
  if (!unsaved.length) return true;
  const names = unsaved.map((uri) => basename(uri.fsPath)).join(" and ");
  const options = { modal: true, detail: "A decision is about the saved text." };
  if (!(await window.showInformationMessage(plain(`Save ${names} first?`), options, "Save"))) {
    return false;
  }
  for (const uri of unsaved) await (await workspace.openTextDocument(uri)).save();
  return true;
}

export async function confirmWithNote(server: Server, row: Link): Promise<void> {
  const title = plain(`Confirm ${row.requirement} on ${row.label}`);
  const note = await window.showInputBox({ title, placeHolder: "Your note", value: row.note });
  if (note !== undefined) await decide(server, "confirm", { ...row, note });
}

export async function link(server: Server, subject: Subject): Promise<void> {
  const items = server
    .run("listNearest", subject)
    .then((nearest = []) => nearest.map((each) => ({ ...requirementItem(each), id: each.id })));
  const chosen = await window.showQuickPick(items, {
    title: "Link to a Requirement",
    placeHolder: "The likeliest come first. Type to filter",
    matchOnDescription: true,
  });
  if (chosen) await decide(server, "confirm", { ...subject, requirement: chosen.id });
}

/** Resolves to whether the broken link was moved. */
export async function move(server: Server, broken: Link): Promise<boolean> {
  const to = await pickPlace(server, broken);
  if (!to || !(await saveFirst(server, [to]))) return false;
  return Boolean(await server.run("move", { ...broken, to }));
}

export async function acceptProposals(server: Server): Promise<void> {
  const count = (await server.run("reviewQueue", {}))?.proposals;
  if (!count) return offer("No proposals wait.");
  const question = count > 1 ? `Accept all ${count} proposals?` : "Accept the proposal?";
  const options = { modal: true, detail: "They then count as your own decisions." };
  if (!(await window.showWarningMessage(question, options, "Accept"))) return;
  const accepted = await server.run("acceptProposals", {});
  if (accepted) offer(accepted.message);
}

export async function assess(server: Server, about: About): Promise<void> {
  const picker = window.createQuickPick<Verdict>();
  picker.title = plain(`Assess ${about.requirement}`);
  try {
    const chosen = await new Promise<Verdict | undefined>((resolve, reject) => {
      picker.onDidAccept(() => picker.activeItems[0] && resolve(picker.activeItems[0]));
      picker.onDidHide(() => resolve(undefined));
      picker.show();
      server.run("listVerdicts", about).then((verdicts = []) => {
        picker.items = verdicts;
      }, reject);
    });
    if (!chosen) return;
    // The box takes the open picker's place, so the focus never goes back to the file.
    const reason = chosen.verdict === "none" ? "" : await askWhy(picker.title, chosen);
    if (reason === undefined) return;
    await server.run("assess", { ...about, verdict: chosen.verdict, reason });
  } finally {
    picker.dispose();
  }
}

function askWhy(title: string, { label, reason }: Verdict): Thenable<string | undefined> {
  return window.showInputBox({
    title: `${title}: ${label}`,
    placeHolder: "Why?",
    value: reason,
    validateInput: (typed) => (typed.trim() ? undefined : "A verdict needs a reason"),
  });
}

export async function exempt(server: Server, subject: Subject): Promise<void> {
  const reason = subject.reason || (await askReason(server));
  if (reason) await decide(server, "exempt", { ...subject, reason });
}

function askReason(server: Server): Promise<string | undefined> {
  let known: string[] = [];
  const itemOf = (reason: string) => ({ label: plain(reason), reason });
  const picker = window.createQuickPick<ReturnType<typeof itemOf>>();
  picker.title = "Why does this code need no requirement?";
  picker.placeholder = "Pick a reason, or type your own";
  function list(): void {
    const typed = picker.value.trim();
    const own = typed && !known.includes(typed) ? [{ ...itemOf(typed), alwaysShow: true }] : [];
    picker.items = [...own, ...known.map(itemOf)];
  }
  picker.onDidChangeValue(list);
  return new Promise<string | undefined>((resolve, reject) => {
    picker.onDidAccept(() => {
      // Enter may come before the list has caught up with the typing.
      const [item] = picker.activeItems;
      resolve(item && known.includes(item.reason) ? item.reason : picker.value.trim());
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    server.run("listReasons", {}).then((reasons = []) => {
      known = reasons;
      list();
    }, reject);
  }).finally(() => picker.dispose());
}
