/** Messages whose buttons say what to do next. */

import { commands, window } from "vscode";
import { plain } from "./labels";

const REMEDIES = {
  Install: ["reqlens.ui.installIfMissing"],
  "Open Settings": ["workbench.action.openSettings", "reqlens.server"],
  Restart: ["reqlens.ui.restart"],
  "Show Log": ["reqlens.ui.showLog"],
} as const;

type Remedy = keyof typeof REMEDIES;

export function complain(message: string, ...remedies: Remedy[]): void {
  void window.showErrorMessage(plain(message), ...remedies).then(apply);
}

export function offer(message: string, ...remedies: Remedy[]): void {
  void window.showInformationMessage(plain(message), ...remedies).then(apply);
}

function apply(remedy: Remedy | undefined): void {
  if (remedy) {
    const [command, argument] = REMEDIES[remedy];
    void commands.executeCommand(command, argument);
  }
}
