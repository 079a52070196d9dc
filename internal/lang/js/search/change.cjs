// Where two texts of a file differ, and what a search must have covered there to count as thorough.
const { around, declaredBy, holds, inside, isFunction, isReference, nameOf } = require("./syntax.cjs");
const { SEEN } = require("./trace.cjs");

const TRUE = SEEN.OBJECT | SEEN.TRUTHY;
const FALSE = SEEN.FALSY | SEEN.NULLISH;
const meets = (node, range) => node.start <= range.end && range.start <= node.end;
const operandsOf = ({ node, unit }) => [node.left, node.right].map(unit.source).sort().join("\n");

// rangesOf returns the part of each of two texts that the other lacks.
function rangesOf(a, b) {
  let [start, tail] = [0, 0];
  while (start < a.length && a[start] === b[start]) start++;
  while (tail < Math.min(a.length, b.length) - start && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [a, b].map((text) => ({ start, end: text.length - tail }));
}

// functionsAt returns those that a range lies in or covers, or nothing if it has other code too.
function functionsAt(unit, range) {
  const holders = unit.nodes.filter((node) => isFunction(node) && holds(node, range));
  if (holders.length) return [holders.findLast(nameOf) ?? holders[0]];
  const isIdle = ({ type }) => /^(Import|TS(Interface|TypeAlias))/.test(type);
  const touched = unit.topLevel.filter((node) => meets(node, range) && !isIdle(node));
  const parts = touched.flatMap((node) => node.declarations?.map(({ init }) => init) ?? node);
  return parts.every(isFunction) ? parts : undefined;
}

// probeAround returns that of the innermost statement or branch around a node.
function probeAround(unit, inner) {
  const size = ({ node }) => node.end - node.start;
  const holders = unit.probes.filter(({ kind, node }) => kind === "statement" && holds(node, inner));
  return holders.sort((a, b) => size(a) - size(b))[0];
}

// readersOf returns the places that use the variables which some statements declare, or those computed from them.
function readersOf(unit, statements) {
  const names = new Set(statements.flatMap(declaredBy));
  const reads = (node) => names.has(node.name) && isReference(node);
  for (const node of unit.topLevel) {
    if (node.declarations && inside(node).some(reads)) for (const name of declaredBy(node)) names.add(name);
  }
  return unit.nodes.filter((node) => reads(node) && around(node).some(isFunction));
}

class Change {
  constructor(real, changed) {
    const [range, changedRange] = rangesOf(real.text, changed.text);
    const { text } = real;
    const line = { start: text.lastIndexOf("\n", range.start - 1) + 1, end: `${text}\n`.indexOf("\n", range.end) };
    Object.assign(this, { real, changed, range, changedRange, line });
    this.inFunctions = Boolean(functionsAt(real, range)?.length && functionsAt(changed, changedRange));
    // Code that runs as the module loads matters where its values are read.
    const statements = real.topLevel.filter((node) => meets(node, range));
    const spots = this.inFunctions ? [range] : readersOf(real, statements);
    this.functions = [...new Set(spots.flatMap((spot) => functionsAt(real, spot) ?? []))];
    this.probes = real.probes.filter(({ node }) => this.functions.some((fn) => holds(fn, node)));
    const near = spots.map((spot) => probeAround(real, spot)).filter((probe) => this.probes.includes(probe));
    const isWithin = ({ node, kind }) => kind === "statement" && meets(node, range) && !holds(node, range);
    const place = [...near, ...this.probes.filter(isWithin)];
    this.place = place.length ? place : this.probes.slice(0, 1);
    const others = this.inFunctions ? functionsAt(changed, changedRange) : statements;
    this.nodes = [...this.functions, ...others].flatMap(inside);
    const twins = changed.probes.filter(({ node }) => others.some((fn) => holds(fn, node)));
    this.watched = this.inFunctions ? [...this.probes, ...twins] : [];
  }

  // isCovered reports whether a search has seen all that could bear on the change. Seen has SEEN's bits by probe.
  isCovered(seen) {
    const has = (probe, bits) => Boolean(seen.get(probe) & bits);
    const throws = ({ node }) => around(node).some(({ type }) => type === "ThrowStatement");
    const { real, range, line } = this;
    const isDone = (probe) => {
      if (probe.kind === "label") return has(probe, SEEN.EQUAL);
      if (probe.kind === "statement") return seen.has(probe) || (throws(probe) && !meets(probe.node, range));
      return probe.kind !== "condition" || !meets(probe.node, line) || (has(probe, TRUE) && has(probe, FALSE));
    };
    // Operands need not meet here if an earlier comparison has dealt with that case.
    const hasMet = (probe) => probe.kind === "comparison" && has(probe, SEEN.EQUAL);
    const met = new Set(this.probes.filter(hasMet).map(operandsOf));
    const comparisons = [
      ...this.probes.filter(({ node }) => meets(node, line)),
      ...this.changed.probes.filter(({ node }) => meets(node, this.changedRange)),
    ].filter((probe) => probe.kind === "comparison" && /[<>]/.test(probe.node.operator));
    const names = this.functions.map(nameOf);
    const isCall = (node) => node.name && names.includes(node.name) && around(node).some(isFunction);
    const callers = real.nodes.filter(isCall).map((node) => probeAround(real, node)).filter(Boolean);
    return (
      this.probes.every(isDone) &&
      comparisons.every((probe) => has(probe, SEEN.EQUAL) || met.has(operandsOf(probe))) &&
      callers.every((probe) => seen.has(probe) || !around(probe.node).some(isFunction))
    );
  }

  // nearnessOf returns 2 for a probe on the changed lines, 1 for another in the changed functions, and else 0.
  nearnessOf({ node, unit }) {
    if (unit === this.changed) return meets(node, this.changedRange) ? 2 : 0;
    if (unit !== this.real) return 0;
    return meets(node, this.line) ? 2 : Number(this.functions.some((fn) => holds(fn, node)));
  }

  // isSettledByCoverage reports whether the change is only to an operator, all of whose cases the coverage shows.
  isSettledByCoverage(seen) {
    const [node, other] = [[this.real, this.range], [this.changed, this.changedRange]].map(([unit, range]) =>
      unit.nodes.findLast((own) => own.operator && own.left?.end <= range.start && range.end <= own.right?.start));
    const operators = `${node?.operator} ${other?.operator}`;
    if (/^(<=? <=?|>=? >=?)$/.test(operators)) return true;
    const left = seen.get(this.probes.find((probe) => probe.node === node?.left && probe.kind === "condition"));
    return /^(\?\? \|\||\|\| \?\?)$/.test(operators) && Boolean(left & SEEN.FALSY || !(left & SEEN.TRUTHY));
  }

  // isBeyondSearch reports whether the code has parts whose cases no probe shows.
  isBeyondSearch() {
    return this.nodes.some((node) => node.async || node.generator) ||
      this.real.nodes.some((node) => node.regex && meets(node, this.line));
  }
}

module.exports = { Change };
