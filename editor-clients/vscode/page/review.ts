/** The review page: one requirement and its places. Ticks stay here until Done. */

import type { Place, PlacesInFile, Screen, Verdict } from "../src/protocol";
import { type Action, button, element, fill } from "./elements";
import type { Glance, Request, Simple, Update } from "./messages";
import { drawPlaces, type Mark } from "./places";

declare function acquireVsCodeApi(): { postMessage(message: Glance | Request): void };

const DOUBLE_PRESS_MS = 500;
const MOST_FOUND = 9;

const extension = acquireVsCodeApi();
const header = element("header", {});
const list = element("main", { tabIndex: -1 });
const status = element("p", { role: "status" });
const controls = element("div", { className: "controls" });
document.body.append(header, list, element("footer", {}, status, controls));

let shown: Update = { found: [], message: "Reading the workspace…" };
let waitingFor: Request | undefined;
let marks = new Map<string, Mark>();
let note = "";
/** The key of the place that the editor shows. */
let current: string | undefined;
/** What stands in the place of the usual buttons. */
let question: Action[] | HTMLElement | undefined;
let lastDone = Number.NEGATIVE_INFINITY;

addEventListener("message", ({ data }: MessageEvent<Update>) => {
  const [was, is] = [shown, data].map(({ screen }) =>
    JSON.stringify([screen?.root, screen?.requirement, screen?.step]),
  );
  const isNew = was !== is || (waitingFor?.action === "search" && !data.message);
  if (was !== is) [marks, note] = [new Map(), ""];
  if (data.undone) {
    for (const how of ["ticked", "dropped"] as const) {
      for (const key of data.undone[how]) marks.set(key, how);
    }
    note = data.undone.note;
  }
  [shown, waitingFor, question] = [data, undefined, undefined];
  const open = places().filter((place) => canMark(place, marks.get(place.key)));
  for (const key of marks.keys()) if (!open.some((place) => place.key === key)) marks.delete(key);
  if (isNew) list.scrollTop = 0;
  const first = shown.screen?.hasChanges && was !== is ? undefined : places()[0];
  select(isNew ? first : (currentPlace() ?? first));
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") return ask(undefined);
  if (question instanceof HTMLElement) return;
  if (target instanceof HTMLButtonElement && (key === "Enter" || key === " ")) return;
  const step = question ? 0 : { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
  const action = (question ?? [...ticking(), ...placeActions(), ...screenActions()]).find(
    (each) => each.key === key,
  );
  if (step || action) event.preventDefault();
  // Keys that come while the page waits were not meant for what it shows next.
  if (waitingFor) return;
  if (step) select(places()[places().findIndex(isCurrent) + step] ?? currentPlace());
  else if (!event.repeat) action?.run();
});

addEventListener("resize", draw);
send({ action: "start" });

function send(request: Request): void {
  if (waitingFor) return;
  [waitingFor, question] = [request, undefined];
  extension.postMessage(request);
  draw();
}

/** The last search's places come first. Of earlier searches, only what was marked is left. */
function files(): PlacesInFile[] {
  const listed = new Set<string>();
  const isFirst = ({ key }: Place) => !listed.has(key) && listed.add(key);
  const isKept = ({ key }: Place) => listed.size < MOST_FOUND || marks.has(key);
  const only = (wanted: (place: Place) => unknown) => (file: PlacesInFile) => ({
    ...file,
    places: file.places.filter(wanted),
  });
  return [
    ...shown.found.map(only((place) => isKept(place) && isFirst(place))),
    ...(shown.screen?.files ?? []).map(only(isFirst)),
  ].filter((file) => file.places.length);
}

function places(): Place[] {
  return files().flatMap((file) => file.places);
}

function isCurrent(place: Place): boolean {
  return place.key === current;
}

function currentPlace(): Place | undefined {
  return places().find(isCurrent);
}

function marked(how: Mark): string[] {
  return places().flatMap(({ key }) => (marks.get(key) === how ? key : []));
}

function select(place: Place | undefined): void {
  current = place?.key;
  extension.postMessage({ action: "preview", key: current });
  draw();
}

function canMark(place: Place, how?: Mark): boolean {
  return how === "ticked" ? place.canTick : place.canDrop;
}

function toggle(place: Place, how: Mark): void {
  if (marks.get(place.key) === how) marks.delete(place.key);
  else if (canMark(place, how)) marks.set(place.key, how);
  select(place);
}

function done(thenTests: boolean, verdict?: { verdict: string; reason: string }): void {
  // A second Enter would dismiss the next requirement's places unseen.
  if (!verdict && !marks.size && performance.now() - lastDone < DOUBLE_PRESS_MS) return;
  lastDone = performance.now();
  const answer = { ticked: marked("ticked"), dropped: marked("dropped"), note, ...verdict };
  send({ action: "done", answer, thenTests });
}

function ticking(): Action[] {
  return places().flatMap((place, index) =>
    [`${index + 1}`, ...(isCurrent(place) ? " " : "")].map((key) => ({
      key,
      label: place.tickLabel,
      run: () => toggle(place, "ticked"),
    })),
  );
}

function placeActions(place = currentPlace()): Action[] {
  if (!place) return [];
  const { key } = place;
  return [
    place.canDrop && { key: "x", label: place.dropLabel, run: () => toggle(place, "dropped") },
    place.canMove && { key: "r", label: "Move…", run: () => send({ action: "move", key }) },
    { key: "o", label: "Open", run: () => extension.postMessage({ action: "open", key }) },
  ].filter((each) => each !== false);
}

function screenActions(): Action[] {
  const { screen } = shown;
  const sending = (key: string, label: string, action: Simple) => ({
    key,
    label,
    run: () => send({ action }),
  });
  if (!screen) return [sending("u", "Undo", "undo"), sending("p", "Open Report", "report")];
  const count = marked("ticked").length;
  const outcome = count ? `confirm ${count}` : "confirm none";
  const search = (query: string) => (query ? send({ action: "search", query }) : ask(undefined));
  return [
    { key: "Enter", label: `Done: ${outcome}`, run: () => done(false) },
    screen.step === "code" && { key: "t", label: "Done, then tests", run: () => done(true) },
    screen.proposals > 0 && sending("a", `Accept ${screen.proposals} proposed`, "accept"),
    screen.hasChanges && { key: "d", label: "What changed", run: () => select(undefined) },
    {
      key: "/",
      label: "Search",
      run: () => askText("Words, Type#method or path:line", "", search),
    },
    screen.verdicts.length > 0 && { key: "v", label: "Verdict", run: () => askVerdict(screen) },
    { key: "n", label: "Note", run: askNote },
    sending("m", "More", "more"),
    sending("s", "Skip", "skip"),
    sending("g", "Go to", "goTo"),
    sending("u", "Undo", "undo"),
  ].filter((each) => each !== false);
}

function ask(next: typeof question): void {
  question = next;
  draw();
}

function askText(label: string, value: string, take: (text: string) => void): void {
  const input = element("input", { value, type: "text" });
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.repeat) return;
    event.stopPropagation();
    // This Enter may be the first of two.
    take(input.value.trim());
    lastDone = performance.now();
  };
  ask(element("label", { className: "question" }, `${label} (Enter, or Escape)`, input));
  input.select();
}

function askNote(): void {
  askText("A note on the places that you tick", note, (text) => {
    note = text;
    ask(undefined);
  });
}

function askVerdict({ verdicts }: Screen): void {
  function askReason({ verdict, label, reason }: Verdict): void {
    if (verdict === "none") done(false, { verdict, reason: "" });
    else askText(`${label}: why?`, reason, (why) => why && done(false, { verdict, reason: why }));
  }
  ask([
    ...verdicts.map((each, n) => ({
      key: `${n + 1}`,
      label: each.label,
      run: () => askReason(each),
    })),
    { key: "Escape", label: "Back", run: () => ask(undefined) },
  ]);
}

function draw(): void {
  const { screen, progress, message } = shown;
  document.body.ariaBusy = `${Boolean(waitingFor)}`;
  fill(
    header,
    progress &&
      element(
        "div",
        { className: "progress" },
        element("progress", { value: progress.done, max: progress.total || 1 }),
        progress.progress,
      ),
    progress && element("h1", {}, screen ? screen.heading : "Nothing waits for review"),
    element("p", { className: "text" }, screen?.text),
    ...(screen?.notices ?? []).map((notice) => element("p", { className: "notice" }, notice)),
    screen?.step === "tests" && element("h2", {}, "Which tests verify it?"),
  );
  fill(status, [message, note && `Note: ${note}`].filter(Boolean).join(" "));
  const actions = question ?? screenActions();
  fill(controls, ...(Array.isArray(actions) ? actions.map(button) : [actions]));
  const tick = (place: Place) => toggle(place, "ticked");
  drawPlaces(list, files(), { marks, current, actions: placeActions(), select, tick });
  if (screen && !places().length) list.append("No place is offered. Search, or give a verdict.");
  const row = list.querySelector<HTMLElement>("[aria-current=true]");
  row?.scrollIntoView({ block: "nearest" });
  // The focus must not be taken from an editor that the user went to meanwhile.
  if (document.hasFocus()) (controls.querySelector("input") ?? row ?? list).focus();
}
