/** Which command does what, and the extension's start and end. */

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { decide, exempt, link } from "./decisions";
import { chooseRequirements, openReport } from "./folders";
import { Installation } from "./installation";
import type { Chosen, Requirement, Subject, Verb } from "./protocol";
import { review } from "./review";
import { findCode } from "./search";
import { Server, ServerGone } from "./server";
import { showStatus } from "./statusBar";
import { RequirementsTree } from "./tree";

const LONGEST_SELECTION = 2000;

type Handlers = Record<string, (argument: never) => unknown>;

let stop: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("reqlens", { log: true });
  const installation = new Installation(context, log);
  const server = new Server(installation, log);
  const tree = new RequirementsTree(server);
  // A row's button passes nothing while the tree is rebuilt.
  const deciding = (verb: Verb) => async (subject?: Subject) =>
    subject && (await decide(server, verb, subject)) && tree.reload();
  const decisions: Handlers = {
    confirm: deciding("confirm"),
    reject: deciding("reject"),
    undo: deciding("undo"),
  };
  const replaced: Handlers = {
    ...decisions,
    link: (subject: Subject) => link(server, subject),
    exempt: (subject: Subject) => exempt(server, subject),
    showCode: ({ requirements, root }: Chosen) => findCode(server, requirements[0] ?? "", root),
  };
  // VS Code registers the server's commands under their own names, so ours need another prefix.
  const own: Handlers = {
    ...decisions,
    findCode: () => findCode(server, selectedText()),
    findCodeFor: (row?: Requirement) => row && findCode(server, row.id, row.root),
    openRequirement: (row?: Requirement) =>
      row && server.run("openRequirement", { requirements: [row.id], root: row.root }),
    review: () => review(server),
    report: () => openReport(server),
    chooseRequirements,
    rebuild: () => server.run("rebuild", {}),
    restart: () => server.restart(),
    showLog: () => log.show(),
    install: async () => {
      await installation.install();
      if (installation.server) await server.restart();
    },
  };
  server.replacements = Object.fromEntries(guarded("reqlens", replaced));

  context.subscriptions.push(
    log,
    showStatus(server),
    ...guarded("reqlens.ui", own).map(([id, handler]) => commands.registerCommand(id, handler)),
    window.createTreeView("reqlens.requirements", {
      treeDataProvider: tree,
      showCollapseAll: true,
    }),
    server.onDidChange(() => commands.executeCommand("setContext", "reqlens.state", server.phase)),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("reqlens.server.path")) void server.restart();
      else if (event.affectsConfiguration("reqlens")) void server.announceSettings();
    }),
  );
  stop = () => server.stop();
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return stop?.();
}

/** Without a server a command opens the view, which says why there is none and what to do. */
function guarded(prefix: string, handlers: Handlers): [string, Handlers[string]][] {
  return Object.entries(handlers).map(([name, handler]) => [
    `${prefix}.${name}`,
    async (argument) => {
      try {
        return await handler(argument);
      } catch (error) {
        if (!(error instanceof ServerGone)) throw error;
        return commands.executeCommand("reqlens.requirements.focus");
      }
    },
  ]);
}

function selectedText(): string {
  const editor = window.activeTextEditor;
  const text = editor?.document.getText(editor.selection) ?? "";
  return text.replace(/\s+/g, " ").trim().slice(0, LONGEST_SELECTION);
}
