/** Shows code while the focus stays in a picker or a panel. */

import {
  Range,
  TabInputText,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  type ViewColumn,
  window,
} from "vscode";
import type { Link } from "./protocol";

const LINES_IN_SIGHT = 20;

/** Before the name. Selected, it would be overwritten by the next key, or searched for. */
export function cursorAt({ range: { start } }: Link): Range {
  return new Range(start.line, start.character, start.line, start.character);
}

export class Preview {
  private readonly origin = window.activeTextEditor;
  private readonly selection = this.origin?.selection;
  private readonly visible = this.origin?.visibleRanges[0];
  private readonly wereOpen = new Set(textTabs().map(({ uri }) => uri));
  private readonly shown = new Set<string>();
  private readonly highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("editor.wordHighlightStrongBackground"),
  });
  private turn: Promise<void> = Promise.resolve();
  private wanted?: () => Promise<void>;

  /** `line` is the one to see in a long method. */
  show(link: Link | undefined, column?: ViewColumn, line?: number): void {
    this.open(async () => {
      if (link) await this.reveal(link, column, line);
    });
  }

  /** Editors open one at a time. Those that were passed over meanwhile are skipped. */
  open(opening: () => Promise<void>): void {
    this.wanted = opening;
    this.turn = this.turn.then(async () => {
      if (opening !== this.wanted) return;
      for (const editor of window.visibleTextEditors) editor.setDecorations(this.highlight, []);
      // The code of a broken link may be gone.
      await opening().catch(() => {});
    });
  }

  async dispose(): Promise<void> {
    this.show(undefined);
    await this.turn;
    this.highlight.dispose();
  }

  /** Puts the editors back as they were, and jumps from there, so that Go Back returns at once. */
  async finish(link?: Link): Promise<void> {
    await this.dispose();
    if (this.origin && this.shown.size) {
      const options = { viewColumn: this.origin.viewColumn, selection: this.selection };
      const editor = await window.showTextDocument(this.origin.document.uri, options);
      if (this.visible) editor.revealRange(this.visible, TextEditorRevealType.InCenter);
    }
    if (link) await window.showTextDocument(Uri.parse(link.uri), { selection: cursorAt(link) });
    if (link) this.shown.delete(Uri.parse(link.uri).toString());
    const ours = textTabs().filter(({ uri }) => this.shown.has(uri) && !this.wereOpen.has(uri));
    await window.tabGroups.close(
      ours.map(({ tab }) => tab).filter((tab) => !tab.isDirty),
      true,
    );
  }

  private async reveal(link: Link, viewColumn?: ViewColumn, line?: number): Promise<void> {
    const uri = Uri.parse(link.uri);
    this.shown.add(uri.toString());
    const options = { preview: true, preserveFocus: true, viewColumn };
    const editor = await window.showTextDocument(uri, options);
    const name = cursorAt(link);
    const telling = line === undefined ? name : new Range(line, 0, line, 0);
    const isFar = telling.start.line - name.start.line > LINES_IN_SIGHT;
    editor.setDecorations(this.highlight, [name, telling]);
    if (isFar) editor.revealRange(telling, TextEditorRevealType.InCenter);
    else editor.revealRange(name, TextEditorRevealType.AtTop);
  }
}

function textTabs() {
  return window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) => (tab.input instanceof TabInputText ? { tab, uri: `${tab.input.uri}` } : []));
}
