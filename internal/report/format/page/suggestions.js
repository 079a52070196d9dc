// Suggested tests, each beside the survivor that it catches.

// testView shows the added lines among those around them.
function testView(s) {
  const line = (text, i) => {
    if (text.startsWith("@@")) return i > 0 && el("div", {}, "...");
    if (text.startsWith("\\")) return null; // git's remark on a last line with no end
    return el(text.startsWith("+") ? "ins" : "div", {}, `${text.slice(0, 1)}  ${text.slice(1)}`);
  };
  return el("div.suggested", {},
    el("p.faint", {}, "Suggested test in ", el("code", {}, s.testFile)),
    el("div.diff.hunks", {}, s.hunks.map(line)));
}

function suggestionCard(s) {
  const { first } = s;
  const others = s.mutants.filter((m) => m !== first);
  const otherMutant = (m) => [el("p.faint", {}, placeLink(m), " ", el("code", {}, m.id)), diffView(m.diff)];
  return card(
    el("div.head", {},
      first && badge(tone(first.status), first.status), placeLink(s),
      first && [el("span.faint", {}, [first.function, first.operator].filter(Boolean).join(" · ")), el("code.id", {}, first.id)]),
    el("div.pair", {},
      el("div", {},
        first && [el("p.faint", {}, "No test notices this edit"), diffView(first.diff), claimView(first.claim)],
        el("p.message", {}, s.message + "."),
        others.length > 0 && folded(`It catches ${count(others.length, "more mutant")}`, () => paged(others, 10, (page) => page.map(otherMutant)))),
      testView(s)));
}

function suggestionsView() {
  const list = suggestions.filter((s) => filter.suggestion(s));
  return {
    count: count(list.length, "suggestion"),
    content: list.length
      ? paged(list, cardsPerPage, (page) => page.map(suggestionCard), position("suggestions"))
      : nothing(findings.length ? "No suggestions. The findings say why." : "No suggestions."),
  };
}
