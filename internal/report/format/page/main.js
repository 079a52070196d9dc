// The frame: views, filters and keys. The address holds the view, so Back works.

const views = [
  suggestions && { name: "suggestions", label: "Suggestions", size: suggestions.length, make: suggestionsView },
  { name: "findings", label: "Findings", size: findings.length, make: findingsView },
  files.length > 0 && { name: "source", label: "Source", size: files.length, make: sourceView },
  mutants.length > 0 && { name: "mutants", label: "Mutants", size: mutants.length, make: mutantsView },
  rows !== undefined && { name: "tests", label: mutants.length ? "Kill matrix" : "Tests", size: rows, make: matrixView },
].filter(Boolean);

let current; // what the view in sight returned
let shownFor; // the address that it was made for

// render shows the view that the address names. Only on arrival does it heed the line there.
function render(arriving) {
  shownFor = location.hash;
  const [name, fileIndex, line] = shownFor.slice(1).split("/");
  const view = views.find((v) => v.name === name) ?? views[0];
  current = view.make(parseInt(fileIndex), arriving ? parseInt(line) : 0);
  fill(byId("view"), current.content);
  fill(byId("count"), current.count);
  for (const v of views) v.link.ariaCurrent = v === view ? "page" : null;
  if (arriving && fileIndex) current.arrive?.();
}

function applyFilters() {
  filter.set(byId("status").value, byId("operator").value, byId("query").value);
  positions.clear();
}

function offer(id, values) {
  fill(byId(id), el("option", { value: "" }, "all"), [...new Set(values)].filter(Boolean).slice(0, 200).map((value) => el("option", { value }, value)));
  byId(id).parentElement.hidden = byId(id).length === 1;
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

const pager = () => current.pager ?? byId("view").querySelector(".paged");

// move goes to the next or the previous stop, on another page if need be.
function move(step) {
  const stops = () => [...byId("view").querySelectorAll(".stop")];
  const focus = document.activeElement;
  const from = focus.closest(".stop") ?? focus;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const nearest = (list) => list.at(step > 0 ? 0 : -1);
  let target = nearest(stops().filter((stop) => from.compareDocumentPosition(stop) & side));
  if (!target && step < 0 && !byId("view").contains(focus)) return;
  let turned = 0;
  while (!target && pager()?.turn(step)) {
    turned++;
    target = nearest(stops());
  }
  if (!target && turned) {
    pager().turn(-step * turned);
    target = nearest(stops().reverse());
  }
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}

function turnPage(step) {
  if (pager()?.turn(step)) enter(pager());
}

const keys = new Map([
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["]", () => turnPage(1)],
  ["[", () => turnPage(-1)],
  ["/", () => (byId("query").focus(), byId("query").select())],
  ["t", switchTheme],
]);

function onKey(event) {
  // Some keyboards need Alt or AltGr for a bracket.
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key))) return;
  if (event.target.matches("input, select")) {
    if (event.key !== "Escape" && !(event.key === "Enter" && event.target.matches("input"))) return;
    enter(byId("view"));
  } else if (keys.has(event.key)) {
    keys.get(event.key)();
  } else {
    return;
  }
  event.preventDefault();
}

function start() {
  bar(byId("bar"), mutants).hidden = mutants.length === 0;
  fill(byId("tree"), tree && `· tree ${tree}`);
  fill(byId("advice"), advice, command && el("code.repro", {}, command));
  fill(byId("problems"), problems.length > 0 && paged(problems, 10, (page) => page.map((problem) => el("pre.problem", {}, problem))));
  fill(byId("not-checked"), el("h2", {}, "Not checked"), notChecked.length
    ? paged(notChecked, 100, (page) => el("ul", {}, page.map((n) => el("li", {}, el("code", {}, n.what), " ", el("span.faint", {}, n.reason)))))
    : el("p.faint", {}, "The report lists nothing."));

  const size = (n) => el("span.size", {}, number(n));
  for (const v of views) v.link = el("a", { href: `#${v.name}` }, v.label, size(v.size));
  const last = el(notChecked.length ? "button.gaps" : "button", { type: "button", onclick: () => enter(byId("not-checked")) }, "Not checked", size(notChecked.length));
  fill(byId("views"), views.map((v) => v.link), last);
  [...byId("views").children].forEach((link, i) => keys.set(String(i + 1), () => (link.focus(), link.click())));

  offer("status", [...tally(mutants).map(([status]) => status), ...findings.map((f) => f.kind)]);
  offer("operator", mutants.map((m) => m.operator).sort());
  byId("filters").oninput = () => (applyFilters(), render(false));
  byId("theme").onclick = switchTheme;
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => shownFor === location.hash || render(true));
  applyFilters();
  render(true);
}

start();
