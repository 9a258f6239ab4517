/** Draws a requirement's places, by file. */

import type { Place, PlacesInFile } from "../src/protocol";
import { type Action, button, element, fill } from "./elements";

const MOST_LINES = 8;

export type Mark = "ticked" | "dropped";

interface Look {
  marks: Map<string, Mark>;
  current?: string;
  /** Those of the current place. */
  actions: Action[];
  select(place: Place): void;
  tick(place: Place): void;
}

/** With as much code as still lets all places be seen, since Done dismisses the unticked. */
export function drawPlaces(list: HTMLElement, files: PlacesInFile[], look: Look): void {
  const all = files.flatMap((file) => file.places);
  const scrolled = list.scrollTop;
  for (let lines = MOST_LINES; lines >= 0; lines--) {
    const sections = files.map(({ path, places }) =>
      element(
        "section",
        {},
        element("h3", { title: path }, path.replace(/.*\//, ""), element("small", {}, path)),
        ...places.map((place) => drawPlace(place, all.indexOf(place) + 1, lines, look)),
      ),
    );
    fill(list, ...sections);
    if (list.scrollHeight <= list.clientHeight) break;
  }
  list.classList.toggle("long", list.scrollHeight > list.clientHeight);
  list.scrollTop = scrolled;
}

function drawPlace(place: Place, number: number, lines: number, look: Look): HTMLElement {
  const mark = look.marks.get(place.key);
  const isCurrent = place.key === look.current;
  const checked = mark ? mark === "ticked" : place.ticked;
  const box = element("input", { type: "checkbox", checked, disabled: !place.canTick });
  box.ariaLabel = `${place.tickLabel} ${place.label}`;
  box.onclick = (event) => {
    event.stopPropagation();
    look.tick(place);
  };
  const intent = mark && (mark === "ticked" ? place.tickLabel : place.dropLabel);
  // The ranker's reasons may be cut short. What a person or an agent said may not.
  const isGuess = place.status === "suggested" || place.status === "candidate";
  const [owner, member] = place.label.split("#");
  const name = member && `/${place.path}`.endsWith(`/${owner}.java`) ? member : place.label;
  const [bare, parameters] = name.split(/(?=\()(.*)/);
  return element(
    "article",
    {
      className: `${place.status} ${mark ?? ""}`,
      tabIndex: -1,
      ariaCurrent: `${isCurrent}`,
      ariaLabel: `${place.label}, ${intent ?? place.detail}`,
      // A drag selects text to copy, which drawing anew would undo.
      onclick: () => getSelection()?.isCollapsed && look.select(place),
    },
    element(
      "div",
      { className: "name" },
      element("kbd", {}, number < 10 ? `${number}` : " "),
      box,
      element("strong", { title: place.name }, bare, element("small", {}, parameters)),
      element("span", { title: place.detail }, intent ?? (isGuess && place.detail)),
      ...(isCurrent ? look.actions.map(button) : []),
    ),
    !isGuess && element("div", { className: "detail" }, place.detail),
    lines > 0 && element("pre", {}, excerptOf(place, lines)),
  );
}

/** Around the line most like the requirement. The editor beside the panel has the rest. */
function excerptOf({ code, line, tellingLine }: Place, most: number): string {
  const all = code.split("\n");
  const start = Math.min(tellingLine - line - Math.floor(most / 3), all.length - most);
  const lines = all.slice(Math.max(start, 0)).slice(0, most);
  const indent = Math.min(...lines.map((each) => each.search(/\S/)).filter((at) => at >= 0));
  return lines.map((each) => each.slice(indent)).join("\n");
}
