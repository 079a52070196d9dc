// The source, with each line's mutants under it.

const linesPerPage = 400;
const filesPerPage = 100;
const maxLineWidth = 2000;

function sourceLine(text, lineNumber, here) {
  const counts = tally(here);
  const row = el(here.length ? `div.line.${tone(counts[0][0])}` : "div.line", { id: `line-${lineNumber}` },
    el("span.number", {}, String(lineNumber)),
    el("code", {}, text.length > maxLineWidth ? text.slice(0, maxLineWidth) + "..." : text));
  if (here.length) {
    const label = counts.map(([status, n]) => badge(tone(status), `${n} ${status}`));
    row.append(expander("button.marks.stop", label, () => row, () => el("div.inline", {}, mutantCards(byRank(here), 10))));
  }
  return row;
}

function fileLink({ file, matching }, current) {
  const open = matching.filter(missed).length;
  return el("a.file", { href: `#source/${file.index}`, ariaCurrent: file === current ? "true" : null },
    el("span.name", {}, file.name),
    el("span.faint", { title: `${number(open)} missed, of ${count(matching.length, "mutant")}` }, `${open}/${matching.length}`),
    bar(el("span.bar"), matching));
}

// sourceView takes a file's number and a line to open. The files with most missed mutants come first.
function sourceView(fileIndex, line) {
  const entries = files
    .map((file) => ({ file, matching: file.mutants.filter((m) => filter.mutant(m)) }))
    .filter((entry) => entry.matching.length || !filter.active() || entry.file.index === fileIndex)
    .map((entry) => ({ ...entry, open: entry.matching.filter(missed).length }))
    .sort((a, b) => b.open - a.open);
  if (!entries.length) return { count: count(0, "file"), content: nothing("No source.") };

  const { file, matching } = entries.find((entry) => entry.file.index === fileIndex) ?? entries[0];
  const lines = file.text.replace(/\r?\n$/, "").split(/\r?\n/);
  const within = (n) => Math.min(Math.max(n, 1), lines.length);
  const byLine = groupBy(matching, (m) => within(m.line));
  const pageOf = (n) => Math.floor((within(n) - 1) / linesPerPage);
  const name = `file ${file.index}`;
  if (line > 0) position(name).page = pageOf(line);
  else if (!positions.has(name) && filter.active() && matching.length) position(name).page = pageOf(matching[0].line);

  const code = paged(lines, linesPerPage, (page, first) => page.map((text, i) => sourceLine(text, first + i + 1, byLine.get(first + i + 1) ?? [])), position(name));
  const list = paged(entries, filesPerPage, (page) => page.map((entry) => fileLink(entry, file)), position("files"));
  return {
    count: `${count(entries.reduce((sum, entry) => sum + entry.matching.length, 0), "mutant")} in ${count(entries.length, "file")}`,
    content: el("div.source", {},
      el("nav.files", { ariaLabel: "Files" }, el("p.faint", {}, "Missed / mutants"), list),
      el("div.code", {}, el("h2", {}, file.name), code)),
    pager: code,
    arrive() {
      const row = line > 0 && byId(`line-${within(line)}`);
      if (!row) return enter(code.parentElement);
      const marks = row.querySelector(".marks");
      marks?.click();
      enter(marks ?? row);
      if (marks) marks.tabIndex = 0;
      row.scrollIntoView({ block: "center" });
    },
  };
}

