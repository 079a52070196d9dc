// Findings and mutants, one card each.

const cardsPerPage = 50;

const badge = (style, text) => el(`span.badge.${style}`, {}, text);

function bar(element, list) {
  return fill(element, tally(list).reverse().map(([status, n]) => {
    const part = el(`span.${tone(status)}`, { title: visible(`${number(n)} ${status}`) });
    part.style.flexGrow = n;
    return part;
  }));
}

// placeLink leads to the source, if the report has it.
function placeLink({ file, line }) {
  if (!file) return null;
  const text = line > 0 ? `${file}:${line}` : file;
  const known = filesByName.get(file);
  return known ? el("a.place", { href: `#source/${known.index}/${line}` }, text) : el("span.place", {}, text);
}

// diffView takes lines that start with "-  " or "+  ". Where one line replaces one, it marks the part that differs.
function diffView(lines) {
  if (!lines.length) return null;
  let parts = lines;
  if (lines.length === 2 && lines[0][0] !== lines[1][0]) {
    const [a, b] = lines.map((line) => line.slice(1).match(/[\p{L}\p{N}_]+|[-+*/%&|^<>=!]+|[^]/gu));
    const shorter = Math.min(a.length, b.length);
    let [head, tail] = [0, 0];
    while (head < shorter && a[head] === b[head]) head++;
    while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
    parts = [a, b].map((words, i) => {
      const cut = (from, to) => words.slice(from, to).join("");
      const end = words.length - tail;
      return [lines[i][0], cut(0, head), end > head && el("mark", {}, cut(head, end)), cut(end)];
    });
  }
  return el("div.diff", {}, parts.map((part, i) => el(lines[i][0] === "-" ? "del" : "ins", {}, part)));
}

function testList(label, list) {
  if (!list.length) return null;
  if (list.length === 1) return el("p.faint", {}, `${label} `, el("code", {}, tests[list[0]].name));
  return folded(`${label} ${count(list.length, "test")}`, () =>
    paged(list, 100, (page) => el("ul", {}, page.map((i) => el("li", {}, el("code", {}, tests[i].name))))));
}

const claimView = (claim) => claim && el("p.claim", {}, `The comment promises: "${claim}"`);

// card can be reached with j and k. Enter follows its link.
function card(...children) {
  const element = el("article.card.stop", { tabIndex: -1 }, children);
  element.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target !== element) return;
    event.preventDefault(); // or the same press could work the button that gets the focus
    element.querySelector(":scope > .head a")?.click();
  };
  return element;
}

function mutantCard(m) {
  return card(
    el("div.head", {},
      badge(tone(m.status), m.status), m.sole && badge("sole", "sole kill"), placeLink(m),
      el("span.faint", {}, [m.function, m.operator, m.cached && "cached"].filter(Boolean).join(" · ")), el("code.id", {}, m.id)),
    diffView(m.diff),
    missed(m) && claimView(m.claim),
    m.why && el("p", {}, m.why[0].toUpperCase() + m.why.slice(1) + "."),
    m.evidence && el("p.message", {}, m.evidence + "."),
    m.detail && el("pre", {}, m.detail),
    m.accepted && el("p", {}, `Accepted: ${m.accepted}`),
    testList(m.sole ? "Killed only by" : "Killed by", m.killedBy),
    testList(m.status === "skipped" || m.status === "accepted" ? "Reached by" : "Passes", m.tests),
    m.suggestion && testView(m.suggestion));
}

const mutantCards = (list, size, at) => paged(list, size, (page) => page.map(mutantCard), at);

function findingCard(f) {
  const shown = f.diff.length ? f.mutants[0] : undefined;
  const others = f.mutants.filter((m) => m !== shown);
  return card(
    el("div.head", {},
      badge(f.fails ? (f.kind === "uncovered" ? "uncovered" : "fail") : "other", f.fails ? f.kind : `${f.kind} (note)`), placeLink(f),
      shown && el("span.faint", {}, [shown.function, shown.operator].filter(Boolean).join(" · ")), f.id !== f.kind && el("code.id", {}, f.id)),
    diffView(f.diff),
    claimView(f.claim),
    el("p.message", {}, f.message),
    others.length > 0 && folded(shown ? `${count(others.length, "more mutant")} here` : count(others.length, "mutant"), () => mutantCards(others, 10)),
    testList("Concerns", f.tests),
    f.repro && el("code.repro", {}, f.repro));
}

const nothing = (text) => el("p.nothing", {}, filter.active() ? "Nothing matches the filters." : text);

function findingsView() {
  const list = findings.filter((f) => filter.finding(f));
  return {
    count: count(list.length, "finding"),
    content: list.length
      ? paged(list, cardsPerPage, (page) => page.map(findingCard), position("findings"))
      : nothing(problems.length ? "No findings, but the run could not tell. See the problems above." : "No findings."),
  };
}

function mutantsView() {
  const list = byRank(mutants.filter((m) => filter.mutant(m)));
  return { count: count(list.length, "mutant"), content: list.length ? mutantCards(list, cardsPerPage, position("mutants")) : nothing("No mutants.") };
}

