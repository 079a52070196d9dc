// Turns a case whose outcomes differ into a witness. The witness is source text, and it is that text which is checked.
const { compileExpression } = require("./compile.cjs");
const { importsFor } = require("./exports.cjs");
const { classOf, difference, guarded, textOf, viewOf } = require("./observe.cjs");
const { settle } = require("./outside.cjs");
const { build, needsOf, termsOf, write } = require("./terms.cjs");
const { stop } = require("./trace.cjs");

const ENDLESS_STEPS = 1_000_000; // a call that takes more never ends
const MAX_CALL = 600;
const RESERVED = /^(case|class|default|enum|export|function|import|interface|null|package|switch)$/;

// sightOf returns where a caller can see that two outcomes of a case differ, or nothing: the steps that it takes, the
// step whose result or argument differs, the view of that, and the real result as text.
function sightOf(steps, real, changed) {
  if (real.stopped || real.crashed || changed.stopped === "outside") return undefined;
  // A name that the old code lacks shows that the code was rearranged, and not that it behaves otherwise.
  if (changed.crashed && changed.error instanceof ReferenceError) return undefined;
  const seen = (step, view) => ({ steps, step, view, real, text: textOf(real.results.get(step.id) ?? null) ?? "" });
  const last = Math.min(real.last, changed.last);
  const [fails, changedFails] = [real, changed].map((side) => (side.threw || side.stopped) && side.last === last);
  if (fails || changedFails) {
    if (fails && changedFails && !changed.stopped && classOf(real.error) === classOf(changed.error)) return undefined;
    const step = steps[last];
    const view = viewOf((fails ? changed : real).results.get(step.id));
    return { ...seen(step, view), steps: steps.slice(0, last + 1), isEndless: Boolean(changed.stopped) };
  }
  for (const step of [...steps].reverse()) {
    const view = difference(real.results.get(step.id), changed.results.get(step.id));
    if (view) return seen(step, view);
  }
  for (const [at, step] of steps.entries()) {
    for (const [n, arg] of step.args.items.entries()) {
      const view = arg.items && difference(real.args[at][n], changed.args[at][n]);
      if (view) return { ...seen(step, view), arg: n };
    }
  }
}

// nameOfResult returns one for a variable: an object is named for its class.
function nameOfResult({ callee, isNew }) {
  const made = callee?.key?.match(/^(?:create|make|new|build)([A-Z]\w*)$/)?.[1];
  const type = isNew ? (callee.text ?? callee.key) : (made ?? (callee?.key === "create" && callee.of?.text));
  const name = type && type.replace(/^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)/, (start) => start.toLowerCase());
  return !callee ? "calls" : name && !RESERVED.test(name) ? name : "value";
}

// sourceOf writes a sight as statements and an expression. A result that only the next call uses gets no variable.
function sourceOf({ steps, step: subject, arg, view, real }, writeValue) {
  const taken = new Set(steps.flatMap(termsOf).map((term) => term.text));
  const variable = (wanted) => {
    let name = wanted;
    for (let n = 2; taken.has(name); n++) name = wanted + n;
    return taken.add(name) && name;
  };
  const texts = new Map(); // of the results, by id
  const text = (term) => write(term, (part) => (part.kind === "result" ? texts.get(part.id) : writeValue(part)));
  const statements = [];
  let shown;
  for (const [at, step] of steps.entries()) {
    const args = step.args.items.map(text);
    if (step === subject && arg !== undefined) {
      statements.push(`const ${(shown = variable("input"))} = ${args[arg]}`);
      args[arg] = shown;
    }
    let call = step.callee ? `${step.isNew ? "new " : ""}${text(step.callee)}(${args.join(", ")})` : "[]";
    if (real.awaited.has(step.id)) call = `(await ${call})`;
    if (real.spread === step.id) call = `[...${call}]`;
    const isShown = step === subject && arg === undefined;
    const uses = steps.flatMap(needsOf).filter((id) => id === step.id).length + Number(isShown);
    const next = steps[at + 1];
    const isUsedNext = next ? needsOf(next).includes(step.id) && !next.isNew : isShown;
    if (uses === 1 && isUsedNext && step.callee) texts.set(step.id, call);
    else if (!uses) statements.push(unwrapped(call));
    else {
      texts.set(step.id, variable(nameOfResult(step)));
      statements.push(`const ${texts.get(step.id)} = ${unwrapped(call)}`);
    }
    if (isShown) shown = texts.get(step.id);
  }
  return { statements, expression: view(shown) === shown ? unwrapped(shown) : view(shown) };
}

// unwrapped takes the parentheses off an await that stands alone.
function unwrapped(text) {
  if (!text.startsWith("(await ")) return text;
  try {
    compileExpression(`async () => [${text.slice(1, -1)}]`);
    return text.slice(1, -1);
  } catch {
    return text; // they are those of two parts
  }
}

// resultOf evaluates source text. It gives nothing if that touches the outside, or has no value to write.
async function resultOf(program, names, world, isChanged) {
  const outcome = await guarded(ENDLESS_STEPS, async (own) => {
    const scope = Object.fromEntries(names.map((term) => [term.text, build(term, world)]));
    const settled = await settle(program(scope)());
    if ("error" in settled) throw settled.error;
    own.text = "value" in settled ? textOf(settled.value[0]) : stop("outside");
  });
  if (outcome.stopped) return isChanged && outcome.stopped === "endless" ? "never ends" : undefined;
  if (outcome.crashed && !isChanged) return undefined;
  return outcome.threw ? `raises ${classOf(outcome.error)}` : outcome.text;
}

// witnessOf returns the witness for a sight, if its text gives each side's result twice.
// NewWorld makes one for a side and an epoch. Entries are the files that the tests import.
async function witnessOf(sight, newWorld, entries) {
  const shown = sourceOf(sight, () => undefined);
  const call = [...shown.statements, shown.expression].join("; ");
  if (call.length > MAX_CALL) return undefined;
  const unnamed = (term) => (term.kind === "value" ? write({ ...term, text: undefined }) : undefined);
  const { statements, expression } = sourceOf(sight, unnamed);
  const program = compileExpression(`async () => { ${statements.join(";")}; return [${expression}]; }`);
  const names = sight.steps.flatMap(termsOf).filter((term) => term.kind === "name");
  const results = [];
  for (const isChanged of [false, true]) {
    const resultIn = (epoch) => resultOf(program, names, newWorld(isChanged, epoch), isChanged);
    const result = await resultIn(1);
    if (result === undefined || result !== (await resultIn(2))) return undefined;
    results.push(result);
  }
  if (results[0] === results[1]) return undefined;
  return { call, got: results[0], mutated: results[1], imports: importsFor(sight, newWorld(false, 0), entries) };
}

module.exports = { ENDLESS_STEPS, sightOf, sourceOf, witnessOf };
