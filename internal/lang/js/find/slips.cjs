// The operators for slips that people really make. Each keeps to the places where one is plausible.
const { bare, holds, isFunction, nameOf, onlyCalls, walk } = require("./tree.cjs");

const PROSE = /^(help|description|title|label|message|summary|placeholder|className|style)$/;
const EVENT = /(^|_)(audit|emit|notify|send|publish|broadcast|dispatch|record|report|track|incr?|increment|enqueue|touch|refresh|invalidate|flush|save|persist|release)($|_|[A-Z])/;
const GUARD = /lock|mutex|exclusive|semaphore|atomic|transact|retry|timeout|limit|throttl|queue|auth|permi|guard|protect|batch/i;

// await save()  =>  save()
function* dropAwait(file, node) {
  if (node.type !== "AwaitExpression") return;
  // What an async function returns is awaited by its caller, unless a try is there to catch it.
  const inner = [...file.above(node)].find((outer) => isFunction(outer) || outer.type === "TryStatement");
  if ((file.parent(node).type === "ReturnStatement" || isFunction(file.parent(node))) && isFunction(inner)) return;
  yield file.mutant("drop-await", node, file.text(node).replace(/^await\s*/, ""), file.around(node), { only: [nameOf(node.argument)] });
}

const chained = (node) => [...walk(node, (inner) => inner.start === node.start)].some((inner) => inner.optional);

// a?.b  =>  a.b
function* optionalChain(file, node) {
  const subject = node.optional && /^(Member|Call)Expression$/.test(node.type) ? (node.object ?? node.callee) : undefined;
  if (!subject || subject.type === "Literal") return;
  // Wrapping a method would part it from its object.
  const method = node.callee && bare(subject).type === "MemberExpression" ? bare(subject).object : undefined;
  if (method && (method.type === "Super" || (chained(method) && !bare(subject).optional))) return;
  const text = file.swapped(node, file.after(subject, "?."), node.callee || node.computed ? "" : ".");
  const probe = method ? file.around(method) : file.around(subject, "nullish");
  yield file.mutant("optional-chain", node, text, probe, { input: `a ${file.text(subject)} that is null or undefined`, unsure: chained(subject) });
}

// fetch(url, { signal, retries: 3 })  =>  fetch(url, { retries: 3 })
function* field(file, node) {
  const user = [...file.above(node)].find((outer) => bare(outer) === outer);
  if (node.type !== "ObjectExpression" || !(user.arguments || user.type === "ReturnStatement" || isFunction(user))) return;
  for (const property of node.properties.filter((each) => each.type === "Property" && !each.computed)) {
    const value = bare(property.value);
    const prose = value.type === "TemplateLiteral" || /^(\[\]|\{\}|null|undefined)$/.test(file.text(value)) || (typeof value.value === "string" && value.value.includes(" "));
    if (prose || isFunction(value) || PROSE.test(nameOf(property.key)) || holds(value, /^YieldExpression$/)) continue;
    const comma = /^(\s|\/\/.*|\/\*[^]*?\*\/)*,[ \t]*/.exec(file.source.slice(property.end, node.end));
    yield file.mutant("field", property, "", file.around(node, "always"), { span: [property.start, property.end + (comma?.[0].length ?? 0)] });
  }
}

// A guard that leaves early moves below the next statement, if that has a lasting effect.
function* reorder(file, node) {
  const block = file.parent(node).body;
  if (node.type !== "IfStatement" || node.alternate || !Array.isArray(block) || !/^(Return|Throw|Continue)/.test([node.consequent.body ?? node.consequent].flat().at(-1)?.type)) return;
  const next = block[block.indexOf(node) + 1];
  if (next?.type !== "ExpressionStatement" || bare(next.expression).callee?.type === "Super" || holds(node.test, /^AssignmentExpression$/)) return;
  const only = onlyCalls([next]);
  if (!only.length && (next.expression.left ?? next.expression.argument)?.type !== "MemberExpression") return;
  const ended = (statement) => file.text(statement).replace(/([^;])$/, statement.consequent?.body ? "$1" : "$1;");
  const text = ended(next).replace(/^[([`]/, ";$&") + file.source.slice(node.end, next.start) + ended(node);
  yield file.mutant("reorder", node, text, file.before(node), { span: [node.start, next.end], only });
}

// notify(e);  =>  the same, but only the first time
function* once(file, node) {
  const [called] = node.type === "ExpressionStatement" ? onlyCalls([node]) : [];
  if (!called || !EVENT.test(called.split(".").at(-1)) || !file.named(node)[1] || file.named(node)[0].endsWith("constructor")) return;
  const text = `{ if (!Reflect.has(globalThis, "mutantCalled")) { Reflect.set(globalThis, "mutantCalled", true); ${file.text(node)} } }`;
  yield file.mutant("once", node, text, file.before(node), { shown: `if (firstTime) ${file.text(node)}`, remembers: true, only: [called] });
}

// withLock(() => work())  =>  (() => work())()
function* bypass(file, node) {
  const work = node.type === "CallExpression" ? node.arguments.at(-1) : undefined;
  if (!isFunction(work) || work.params.length || !GUARD.test(nameOf(node)) || /^(window\.)?(set|queueMicro)/.test(nameOf(node)) || chained(node)) return;
  if (/^(ExpressionStatement|ReturnStatement|AwaitExpression|VariableDeclarator|ArrowFunctionExpression)$/.test(file.parent(node).type)) {
    yield file.mutant("bypass", node, `(${file.text(work)})()`, file.around(node));
  }
}

// An unwired member joins an enumeration that the file walks.
function* addMember(file, node) {
  const members = node.type === "TSEnumDeclaration" ? (node.body?.members ?? node.members) : [];
  const last = members.at(-1);
  if (!last || !new RegExp(`Object\\.(values|keys|entries)\\(${node.id.name}\\)`).test(file.source)) return;
  const text = `${file.text(last)}, Mutant${typeof last.initializer?.value === "string" ? ' = "mutant"' : ""}`;
  const statement = /^Export/.test(file.parent(node).type) ? file.parent(node) : node;
  yield file.mutant("add-member", node, text, { ...file.before(statement), form: "start", end: statement.start }, { span: [last.start, last.end], named: node.id.name });
}

module.exports = [dropAwait, optionalChain, field, reorder, once, bypass, addMember];
