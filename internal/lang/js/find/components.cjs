// What the compilers of Vue, Svelte and Angular ask of a mutant and of its probe. They go by the shape of some code.
const { bare, contains, nameOf, walk } = require("./nodes.cjs");
const { isComponent } = require("./parse.cjs");

const VUE_MACRO = /^(define(Props|Emits|Expose|Model|Options|Slots|Page|PageMeta)|withDefaults)$/;
const NOT_CONSTANT = /Function|Class|Call|New|Object|Array/; // matches types of nodes
const STATE_RUNE = /^\$(state(\.raw)?|derived(\.by)?)$/;

const isVue = (file) => file.name.endsWith(".vue");
const isSvelte = (file) => /\.svelte(\.[jt]s)?$/.test(file.name);
const isCall = (node, pattern) => bare(node)?.type === "CallExpression" && pattern.test(nameOf(node));

// angularDecorators returns those whose arguments Angular's compiler works out without running them.
function angularDecorators(file) {
  const imports = file.tree.body.filter((statement) => statement.source?.value === "@angular/core");
  const names = new Set(imports.flatMap((each) => each.specifiers ?? []).map((each) => each.local?.name));
  const decorators = names.size ? walk(file.tree).flatMap((node) => node.decorators ?? []) : [];
  return new Set(decorators.filter((decorator) => names.has(nameOf(decorator.expression).split(".")[0])));
}

// readByCompiler returns the nodes that get no mutants, since Vue moves them out of the script or reads them as types:
// each call of a macro, with the defaults that are taken from it, and the constants that those name.
//
//   const SIZE = 3;
//   const { size = SIZE } = defineProps(["size"]);
function readByCompiler(file) {
  if (!isVue(file)) return angularDecorators(file);
  const parts = file.tree.body.flatMap((statement) => statement.declarations ?? [statement]);
  const macros = parts.filter((part) => isCall(part.init ?? part.expression, VUE_MACRO));
  // What defineExpose is given stays in the script.
  const moved = macros.filter((macro) => nameOf(macro.expression) !== "defineExpose");
  const names = new Set(moved.flatMap((macro) => walk(macro).map((node) => node.name)));
  // A declaration is moved only if all that it declares is constant.
  const isNamed = (s) => (s.declarations ?? [s]).some(({ id }) => id?.name && names.has(id.name));
  const constants = file.tree.body.filter((statement) => isNamed(statement) && !contains(statement, NOT_CONSTANT));
  return new Set([...macros, ...constants]);
}

const spans = (node, { start, end }) => node.start <= start && end <= node.end;
const isAt = (node, { start, end }) => node.start === start && end === node.end;

// fitToSvelte returns a mutant with a probe that the compiler accepts, or nothing if the mutant makes no sense.
function fitToSvelte(file, mutant, { reactive, fields, inspections }) {
  if (inspections.some((statement) => spans(statement, mutant))) return [];
  // The names in a "$:" statement decide when it runs, so a change matters even where it is not reached.
  const labelled = reactive.find((statement) => spans(statement, mutant));
  if (labelled) {
    const declares = labelled.body.expression?.type === "AssignmentExpression";
    return declares && isAt(labelled.body, mutant) ? [] : [{ ...mutant, probe: file.beside(labelled) }];
  }
  // "this.count = $state(0)" declares a field only if it is not in a further block.
  const field = fields.find((statement) => isAt(statement, mutant.probe));
  return [field ? { ...mutant, probe: file.beside(field) } : mutant];
}

// fitToCompiler adapts the mutants of a component, or of a module with Svelte's runes.
function fitToCompiler(file, mutants) {
  if (!isComponent(file.name) && !isSvelte(file)) return mutants;
  // To read reactive state is to subscribe to it, so no expression can be skipped unnoticed.
  const impure = mutants.map((m) => (m.probe.form === "thunk" ? { ...m, probe: { ...m.probe, form: "value" } } : m));
  if (isVue(file)) return impure;
  const statements = walk(file.tree).filter((node) => node.type === "ExpressionStatement");
  const special = {
    reactive: file.tree.body.filter((statement) => statement.label?.name === "$"),
    fields: statements.filter(({ expression }) => isCall(expression.right, STATE_RUNE)),
    inspections: statements.filter(({ expression }) => isCall(expression, /^\$inspect\b/)),
  };
  return impure.flatMap((mutant) => fitToSvelte(file, mutant, special));
}

module.exports = { fitToCompiler, readByCompiler };
