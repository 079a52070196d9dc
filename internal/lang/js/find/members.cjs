// The members of a union or an enumeration, and where the conditions have used them all up.
const { declaration } = require("./constants.cjs");
const { bare, isClass, isFunction, lastOfBranch, nameOf, walk } = require("./nodes.cjs");

const MOST_STEPS = 6; // from type to type
const LEAVES = /^(Return|Throw|Continue|Break)Statement$/;

const keyOf = (node) => (node.type === "Literal" ? JSON.stringify(node.value) : nameOf(node));
const typeOf = (declared) => (declared && !declared.optional ? declared.typeAnnotation?.typeAnnotation : undefined);
const equals = (left, right) => ({ operator: "===", left, right });

// choices returns the types that a type is a union of, each with its file. One that is not known has no type.
function choices(file, type, steps = MOST_STEPS) {
  if (!type || !steps) return [{ file }];
  if (type.type === "TSUnionType") return type.types.flatMap((each) => choices(file, each, steps - 1));
  if (/^TS(Parenthesized|TypeAlias)/.test(type.type)) return choices(file, type.typeAnnotation, steps - 1);
  if (type.type !== "TSTypeReference") return [{ file, type }];
  const { file: home, name } = file.imports?.get(type.typeName.name) ?? { file, name: type.typeName.name };
  return choices(home, home.topLevel().find((s) => name && s.id?.name === name), steps - 1);
}

// declaredTypes returns the choices for a parameter, a variable, or a property of one or of this.
function declaredTypes(file, node) {
  if (node.type === "ThisExpression") return [{ file, type: file.above(node).find(isClass) }];
  if (node.type === "Identifier") {
    const found = declaration(file, node, node.name);
    const named = found?.id ?? found?.left ?? found;
    return choices(file, named?.name ? typeOf(named) : undefined);
  }
  if (node.type !== "MemberExpression" || node.computed) return [{ file }];
  return declaredTypes(file, node.object).flatMap(({ file: home, type }) => {
    const members = type?.members ?? type?.body?.body ?? [];
    return choices(home, typeOf(members.find((member) => member.key && nameOf(member.key) === nameOf(node.property))));
  });
}

// membersOf returns the keys of the values that something can have. Undefined stands for all others.
const membersOf = (file, node) => declaredTypes(file, node).flatMap(({ type }) => {
  if (type?.type === "TSLiteralType") return keyOf(type.literal) || undefined;
  if (type?.type !== "TSEnumDeclaration") return undefined;
  return (type.members ?? type.body.members).map((member) => `${type.id.name}.${nameOf(member.id)}`);
});

// failedBefore yields the conditions that were all false on the way to a node.
function* failedBefore(file, node) {
  for (let inner = node, outer; (outer = file.parent(inner)) && !isFunction(outer); inner = outer) {
    if (/^(For|While|DoWhile)Statement$/.test(outer.type)) return;
    if (outer.alternate === inner) yield outer.test;
    const above = outer.cases?.[outer.cases.indexOf(inner) - 1];
    if (above && !inner.test && leaves(above)) yield* labels(outer);
    const block = [outer.body ?? outer.consequent].flat();
    for (let earlier of block.slice(0, Math.max(0, block.indexOf(inner)))) {
      const returns = earlier.cases?.every((each) => each.test && !walk(each).some((n) => n.type === "BreakStatement"));
      if (returns && earlier.cases.length && leaves(earlier.cases.at(-1))) yield* labels(earlier);
      while (earlier?.type === "IfStatement" && LEAVES.test(lastOfBranch(earlier)?.type)) {
        yield earlier.test;
        earlier = earlier.alternate;
      }
    }
  }
}

const leaves = ({ consequent }) => LEAVES.test(consequent.flatMap((s) => s.body ?? s).at(-1)?.type);
const labels = ({ cases, discriminant }) =>
  cases.filter(({ test }) => test).map(({ test }) => equals(discriminant, test));

// matches returns each subject and member for which a condition is sure to hold.
function matches({ operator, left, right }) {
  if (operator === "||") return [...matches(left), ...matches(right)];
  return /^===?$/.test(operator) ? [[bare(left), keyOf(right)], [bare(right), keyOf(left)]] : [];
}

// isSetBefore reports whether a subject gets another value above a node, other than in an arm that does not lead there.
function isSetBefore(file, node, name) {
  const around = [node, ...file.above(node)];
  const stores = walk(around.find(isFunction) ?? file.tree).filter((n) => n.type === "AssignmentExpression");
  return stores.some((store) => {
    if (store.start > node.start || !`${name}.`.startsWith(`${nameOf(store.left)}.`)) return false;
    const shared = file.above(store).find((outer) => around.includes(outer));
    const block = file.parent(file.parent(store));
    if (/^(If|Switch)Statement$/.test(shared.type)) return false;
    return block === shared || !LEAVES.test([block.body ?? block.consequent].flat().at(-1)?.type);
  });
}

// isRuledOut reports whether a mutant matters only for a value that is no member of the declared type.
function isRuledOut(file, node, { text }) {
  const isForced = text === "true" && file.parent(node).test === node;
  const pairs = [...(isForced ? [node] : []), ...failedBefore(file, node)].flatMap(matches);
  const subjects = new Map(pairs.map(([subject]) => [nameOf(subject), subject]));
  return [...subjects].some(([name, subject]) => {
    const seen = pairs.filter(([other]) => nameOf(other) === name).map(([, member]) => member);
    const members = membersOf(file, subject);
    return members.length && members.every((member) => seen.includes(member)) && !isSetBefore(file, node, name);
  });
}

module.exports = { isRuledOut };
