/** Offers `reqlens mcp` to the editor's coding agent, one server for each folder. */

import * as vscode from "vscode";
import type { Server } from "./server";

/** What came with VS Code 1.101. The extension also runs on older ones. */
interface WithMcp {
  lm: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
  McpStdioServerDefinition: new (label: string, command: string, args: string[]) => object;
}

export function offerToAgents(server: Server): vscode.Disposable {
  const api = vscode as unknown as WithMcp;
  const changed = new vscode.EventEmitter<void>();
  let offered: string | undefined;
  server.onDidChange(() => offered !== server.program && changed.fire());
  const provider = api.lm.registerMcpServerDefinitionProvider?.("reqlens", {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      // There is no program in an untrusted workspace.
      const { program } = server;
      offered = program;
      const folders = vscode.workspace.workspaceFolders ?? [];
      return folders.flatMap(({ name, uri }) => {
        const label = folders.length > 1 ? `reqlens ${name}` : "reqlens";
        const args = ["mcp", "--root", uri.fsPath];
        return program ? new api.McpStdioServerDefinition(label, program, args) : [];
      });
    },
  });
  const folders = vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire());
  return vscode.Disposable.from(folders, provider ?? changed);
}
