/** The Requirements view: each requirement with its state and its code. */

import {
  EventEmitter,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  workspace,
} from "vscode";
import { codeNameOf, iconOf, joined, nameOf, STATE_NAMES } from "./labels";
import { cursorAt } from "./preview";
import type { Link, Requirement } from "./protocol";
import type { Server } from "./server";

// An id such as `dsn~tracing.deep-coverage` would leave the side bar no room for the title.
const LONGEST_LEADING_ID = 16;

interface FolderNode {
  root: string;
  requirements: Requirement[];
}

type Node = FolderNode | Requirement | Link;

export class RequirementsTree implements TreeDataProvider<Node> {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private requirements: Requirement[] = [];
  // Only these come with their links, of which a large project has many thousands.
  private readonly opened = new Set<string>();
  private isRanked = false;
  private wasRanked = false;

  constructor(private readonly server: Server) {
    server.onDidChange(() => {
      // Typing makes the server work again and again. The last settled list stays meanwhile.
      if (!this.isRanked || server.phase === "ready" || !server.status) void this.reload();
    });
  }

  async reload(): Promise<void> {
    const { status, phase } = this.server;
    this.isRanked = status !== undefined && (this.isRanked || phase === "ready");
    const listing = status && this.server.run("listRequirements", { linksOf: [...this.opened] });
    const latest = (await listing?.catch(() => undefined)) ?? [];
    // The buttons of a tree do nothing while it is rebuilt, so that must be rare.
    const isSame = JSON.stringify(latest) === JSON.stringify(this.requirements);
    if (isSame && this.isRanked === this.wasRanked) return;
    this.requirements = latest;
    this.wasRanked = this.isRanked;
    this.changed.fire();
  }

  getChildren(node?: Node): Node[] | Promise<Node[]> {
    if (node && "links" in node) return this.linksOf(node);
    if (node) return "requirements" in node ? node.requirements : [];
    const all = this.requirements;
    const roots = [...new Set(all.map((each) => each.root))];
    if (roots.length < 2) return all;
    return roots.map((root) => ({ root, requirements: all.filter((each) => each.root === root) }));
  }

  /** Tooltips are strings, which VS Code never reads as Markdown. */
  getTreeItem(node: Node): TreeItem {
    if ("requirements" in node) return folderItem(node);
    return "links" in node ? this.requirementItem(node) : this.linkItem(node);
  }

  private async linksOf({ id, root, links, linkCount }: Requirement): Promise<Link[]> {
    this.opened.add(id);
    if (links.length === linkCount) return links;
    const listed = await this.server.run("listRequirements", { root, linksOf: [id] });
    const found = listed?.find((each) => each.id === id)?.links ?? [];
    // So the next listing is seen to be the same, and the tree is not rebuilt.
    for (const each of this.requirements) {
      if (each.id === id && each.root === root) each.links = found;
    }
    return found;
  }

  private requirementItem(requirement: Requirement): TreeItem {
    const { Collapsed, None } = TreeItemCollapsibleState;
    // Until the ranking is done, "no code" may only mean "not yet".
    const isPending = requirement.state === "missing" && !this.isRanked;
    const state = isPending ? "indexing" : STATE_NAMES[requirement.state];
    const standing = requirement.summary || state;
    const untitledText = requirement.title ? "" : requirement.text;
    const hasLongId = requirement.id.length > LONGEST_LEADING_ID && requirement.title;
    return {
      id: JSON.stringify([requirement.root, requirement.id]),
      label: hasLongId ? requirement.title : nameOf(requirement),
      description: hasLongId ? requirement.id : joined(standing, untitledText),
      tooltip: [nameOf(requirement), requirement.text, standing].filter(Boolean).join("\n\n"),
      iconPath: iconOf(isPending ? "candidate" : requirement.state),
      collapsibleState: requirement.linkCount ? Collapsed : None,
      contextValue: "requirement",
    };
  }

  private linkItem(link: Link): TreeItem {
    const { root, requirement } = link;
    const owner = this.requirements.find((each) => each.id === requirement && each.root === root);
    const place = [Uri.parse(link.uri), { selection: cursorAt(link) }];
    const hasChanged = link.status === "suspect" || link.status === "broken";
    return {
      id: JSON.stringify([root, requirement, link.path, link.name, link.status === "broken"]),
      label: codeNameOf(link, owner?.links ?? []),
      description: link.detail,
      tooltip: `${link.name}\n${link.path}\n\n${link.detail}`,
      iconPath: iconOf(link.status),
      contextValue: [link.status, ...link.verbs].join(" "),
      command: hasChanged
        ? { title: "Show What Changed", command: "reqlens.ui.showChanges", arguments: [link] }
        : { title: "Open", command: "vscode.open", arguments: place },
    };
  }
}

function folderItem({ root }: FolderNode): TreeItem {
  const name = workspace.getWorkspaceFolder(Uri.parse(root))?.name ?? root;
  const item = new TreeItem(name, TreeItemCollapsibleState.Expanded);
  return { ...item, id: root, iconPath: new ThemeIcon("root-folder") };
}
