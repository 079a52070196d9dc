// The kill matrix: a row for each test, and in it a stripe for each mutant that it kills.

const testsPerPage = 50;
const stripeWidth = 300;

let killsOf; // each test's mutants

// stripes draws a row. Mutants run from left to right in source order, so tests that overlap line up.
function stripes(kills) {
  const canvas = el("canvas", { width: stripeWidth, height: 1, role: "img", ariaLabel: `Kills ${count(kills.length, "mutant")}` });
  const pen = canvas.getContext("2d");
  const step = stripeWidth / mutants.length;
  for (const [sole, colour] of [[false, "#3d9970"], [true, "#a371f7"]]) {
    pen.fillStyle = colour;
    for (const m of kills) {
      if (Boolean(m.sole) === sole) pen.fillRect(Math.floor(m.index * step), 0, Math.max(1, Math.floor(step) - 1), 1);
    }
  }
  return canvas;
}

// testName plays down the package.
function testName(test) {
  const prefix = test.package && test.name.startsWith(test.package + ".") ? test.package + "." : "";
  return el("code", {}, el("span.faint", {}, prefix), test.name.slice(prefix.length));
}

const unusual = (test) => test.status && test.status !== "passed" && badge("other", test.status);

function matrixRow({ test, kills, sole }) {
  const opened = () => el("tr.inline", {}, el("td", { colSpan: 4 }, mutantCards([...kills].sort((a, b) => Boolean(b.sole) - Boolean(a.sole)), 10)));
  const row = el("tr", {},
    el("th", { scope: "row" }, expander("button.test.stop", testName(test), () => row, opened), unusual(test)),
    el("td.figure", {}, number(kills.length)),
    el(sole ? "td.figure.alone" : "td.figure.faint", {}, number(sole)),
    el("td.stripes", {}, stripes(kills)));
  return row;
}

function matrixTable(page) {
  const column = (spec, ...label) => el(spec, { scope: "col" }, label);
  return el("table.matrix", {},
    el("thead", {}, el("tr", {}, column("th", "Test"), column("th.figure", "Kills"), column("th.figure", "Sole"),
      column("th.stripes", "Mutants in source order ", badge("killed", "kill"), " ", badge("sole", "sole kill")))),
    el("tbody", {}, page.map(matrixRow)));
}

function plainTests(id, heading, list) {
  const item = (test) => el("li", {}, testName(test), " ", unusual(test), " ", el("span.faint", {}, placeLink(test)),
    test.message && el("p.faint", {}, `${test.failed_at ?? ""} ${test.message}`));
  return list.length > 0 && el("section", { id }, el("h2", {}, `${heading} (${number(list.length)})`), paged(list, testsPerPage, (page) => el("ul", {}, page.map(item))));
}

function matrixView() {
  if (!killsOf) {
    killsOf = tests.map(() => []);
    for (const m of mutants) for (const i of m.killedBy) killsOf[i].push(m);
  }
  const [killers, idle, unjudged] = [[], [], []];
  tests.slice(0, rows).forEach((test, i) => {
    const kills = killsOf[i].filter((m) => filter.chosen(m) && (filter.tests[i] || filter.mentions(m)));
    if (kills.length) killers.push({ test, kills, sole: kills.filter((m) => m.sole).length });
    else if (!killsOf[i].length && filter.tests[i]) (mutants.length && test.status === "passed" ? idle : unjudged).push(test);
  });
  killers.sort((a, b) => b.kills.length - a.kills.length || b.sole - a.sole);
  const total = killers.length + idle.length + unjudged.length;
  return {
    count: count(total, "test"),
    content: [
      total === 0 && nothing("No tests."),
      killers.length > 0 && [
        el("p.faint", {}, "A sole kill is a mutant with which every other test was seen to pass. Open a test to see what it kills."),
        paged(killers, testsPerPage, matrixTable, position("matrix")),
      ],
      plainTests("idle", mutants.some((m) => m.status === "skipped") ? "Tests that kill nothing that was judged" : "Tests that kill nothing", idle),
      plainTests("unjudged", mutants.length ? "Tests that could not be judged" : "Tests", unjudged),
    ],
  };
}

