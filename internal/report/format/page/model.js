// The report, and the filters on it.

const {
  tree, rows, suggestions, advice, command,
  problems = [], findings = [], notChecked = [], mutants = [], sources = {}, tests = [],
} = JSON.parse(byId("data").textContent);

const worstFirst = ["survived", "uncovered", "error", "skipped", "accepted", "equivalent", "timeout", "killed"];
const missed = (m) => m.status === "survived" || m.status === "uncovered";

// tone is the class that colours a status.
const tone = (status) => (worstFirst.includes(status) ? status : "other");

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const k = key(item);
    if (!groups.has(k)) groups.set(k, []);
    groups.get(k).push(item);
  }
  return groups;
}

const rank = (status) => (worstFirst.includes(status) ? worstFirst.indexOf(status) : 2);
const byRank = (list) => [...list].sort((a, b) => rank(a.status) - rank(b.status));

// tally returns [status, count] pairs, worst first.
const tally = (list) => [...groupBy(list, (m) => m.status)].map(([status, same]) => [status, same.length]).sort((a, b) => rank(a[0]) - rank(b[0]));

mutants.forEach((m, index) => {
  Object.assign(m, { index, diff: m.diff ?? [], killedBy: m.killedBy ?? [], tests: m.tests ?? [] });
  if (m.accepted && (missed(m) || m.status === "skipped")) m.status = "accepted";
});

const mutantsById = new Map(mutants.map((m) => [m.id, m]));
for (const f of findings) {
  Object.assign(f, { diff: f.diff ?? [], tests: f.tests ?? [] });
  f.mutants = (f.mutants ?? [f.id]).map((id) => mutantsById.get(id)).filter(Boolean);
}

for (const s of suggestions ?? []) {
  s.first = mutantsById.get(s.mutants?.[0]); // a hunk is not among them
  s.mutants = (s.mutants ?? []).map((id) => mutantsById.get(id)).filter(Boolean);
  s.hunks ??= [];
  for (const m of s.mutants) m.suggestion ??= s;
}

const mutantsByFile = groupBy(mutants, (m) => m.file);
const files = Object.entries(sources).map(([name, text], index) => ({ name, text, index, mutants: mutantsByFile.get(name) ?? [] }));
const filesByName = new Map(files.map((file) => [file.name, file]));

const filter = {
  status: "",
  operator: "",
  text: "",
  tests: [], // whether each test's name has the text

  set(status, operator, text) {
    Object.assign(this, { status, operator, text: text.trim().toLowerCase() });
    this.tests = tests.map((t) => t.name.toLowerCase().includes(this.text));
  },
  active() {
    return Boolean(this.status || this.operator || this.text);
  },
  chosen(m) {
    return (!this.status || m.status === this.status) && (!this.operator || m.operator === this.operator);
  },
  // mentions looks in a mutant's or a finding's own text.
  mentions(x) {
    if (!this.text) return true;
    x.words ??= [x.id, `${x.file}:${x.line}`, x.function, x.operator, x.kind, x.message, x.evidence, x.claim, x.accepted, x.testFile, ...(x.diff ?? x.hunks)].join("\n").toLowerCase();
    return x.words.includes(this.text);
  },
  names(list) {
    return list.some((i) => this.tests[i]);
  },
  mutant(m) {
    return this.chosen(m) && (this.mentions(m) || this.names(m.killedBy) || this.names(m.tests));
  },
  suggestion(s) {
    const chosen = (!this.operator && !this.status) || s.mutants.some((m) => this.chosen(m));
    return chosen && (this.mentions(s) || s.mutants.some((m) => this.mentions(m)));
  },
  finding(f) {
    const chosen = (!this.operator && (!this.status || f.kind === this.status)) || f.mutants.some((m) => this.chosen(m));
    return chosen && (this.mentions(f) || this.names(f.tests) || f.mutants.some((m) => this.mentions(m)));
  },
};

// positions holds each long list's page, until the filters change.
const positions = new Map();
function position(name) {
  if (!positions.has(name)) positions.set(name, { page: 0 });
  return positions.get(name);
}

