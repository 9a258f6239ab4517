/** The commands that act on one workspace folder. */

import { readFile } from "node:fs/promises";
import {
  ConfigurationTarget,
  ProgressLocation,
  Uri,
  ViewColumn,
  type WebviewPanel,
  type WorkspaceFolder,
  window,
  workspace,
} from "vscode";
import { plain } from "./labels";
import { offer } from "./messages";
import type { Server } from "./server";

// VS Code gives `code` its theme's colours, and swallows clicks on links within the page.
// This goes before the report's content policy, which then still binds all of the report.
const AS_IN_A_BROWSER = `<style>code { all: revert }</style><script>
  addEventListener("click", (event) => {
    const target = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (target) location.hash = target;
  }, true);
</script>`;

let reportPanel: WebviewPanel | undefined;

/** In a tab, since a browser could not reach the file of a remote workspace. */
export async function openReport(server: Server): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const report = await window.withProgress(
    { location: ProgressLocation.Window, title: "Writing the reqlens report" },
    () => server.run("report", { root: folder.uri.toString() }),
  );
  if (!report) return;
  const html = await readFile(Uri.parse(report.uri).fsPath, "utf8");
  reportPanel?.dispose();
  reportPanel = window.createWebviewPanel(
    "reqlens.report",
    `Traceability: ${folder.name}`,
    ViewColumn.Active,
    { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
  );
  reportPanel.webview.html = html.replace("<head>", () => `<head>${AS_IN_A_BROWSER}`);
}

export async function chooseRequirements(server: Server): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const files = await window.showOpenDialog({
    title: "Choose Requirements File",
    defaultUri: folder.uri,
    canSelectMany: true,
  });
  if (!files?.length) return;
  const chosen = { root: folder.uri.toString(), uris: files.map(String) };
  let result = await server.run("chooseRequirements", chosen);
  if (result?.columns.length) {
    const columns = await askColumns(result.columns);
    result = columns && (await server.run("chooseRequirements", { ...chosen, columns }));
  }
  if (!result) return;
  // The editor's setting would win over reqlens.toml.
  const settings = workspace.getConfiguration("reqlens", folder);
  if (settings.get("requirements", []).length) {
    await settings.update("requirements", [], ConfigurationTarget.WorkspaceFolder);
  }
  offer(result.summary);
}

async function askColumns(names: string[]): Promise<Record<string, string> | undefined> {
  const columns: Record<string, string> = {};
  for (const part of ["text", "id", "title"]) {
    const free = names.filter((name) => !Object.values(columns).includes(name));
    const items = free.map((name) => ({ label: plain(name), name }));
    if (part !== "text") items.push({ label: "None of them", name: "" });
    const title = `Which column holds each requirement's ${part}?`;
    const options = { title, ignoreFocusOut: true };
    const item = free.length ? await window.showQuickPick(items, options) : items[0];
    if (!item) return undefined;
    columns[part] = item.name;
  }
  return columns;
}

async function pickFolder(): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (!folders.length) void window.showInformationMessage("Open a folder first.");
  return folders.length > 1 ? window.showWorkspaceFolderPick() : folders[0];
}
