// Describes a program's statements, as the Decl of package syntax.
const { bare, isFunction, loadedBy, stringOf, walk } = require("./tree.cjs");

const TEST = /^(it|test|xit|xtest|fit|specify)$/;
const GROUP = /^(describe|xdescribe|fdescribe|suite|context)$/;
const HOOK = /^(beforeEach|afterEach|beforeAll|afterAll|before|after)$/;
// These take a string and a function, and declare no test.
const NO_TEST = /^(vi|jest|process)$/;

// chainOf returns the names in a chain such as test.each(rows)(...), if it starts with a name.
function chainOf(wrapped) {
  const node = bare(wrapped);
  if (node.type === "Identifier") return [node.name];
  const inner = node.callee ?? node.tag ?? node.object ?? (node.type === "ChainExpression" && node.expression);
  const names = inner && node.type !== "NewExpression" ? chainOf(inner) : [];
  return names.length > 0 && node.property ? [...names, node.property.name] : names;
}

// namesIn returns the names that a pattern binds.
function namesIn(node) {
  if (!node) return [];
  if (node.type === "Identifier") return node.name === "_" ? [] : [node.name];
  const parts = node.properties ?? node.elements ?? [node.left ?? node.argument ?? node.value];
  return parts.flatMap(namesIn);
}

// parameterName returns nothing for a pattern.
function parameterName(node) {
  const inner = node.parameter ?? node.left ?? node.argument;
  return inner ? parameterName(inner) : node.name;
}

// requiredBy returns the module in a chain that starts with require("module").
function requiredBy(wrapped) {
  const node = bare(wrapped);
  if (node?.callee?.name === "require") return loadedBy(node);
  return node ? requiredBy(node.object ?? node.callee) : undefined;
}

const origin = (name, module, member) => ({ name, module: module.replace(/^node:/, ""), member });

// importedMember returns what a specifier takes, as it would be written after require("module").
function importedMember({ type, imported }) {
  if (type === "ImportNamespaceSpecifier") return "*";
  const name = imported?.name ?? imported?.value ?? "default";
  return name === "default" ? "" : `.${name}`;
}

// exportedProperty returns the name in "exports.name = ..." or "module.exports.name = ...".
function exportedProperty(expression) {
  if (expression?.type !== "AssignmentExpression") return undefined;
  const names = chainOf(expression.left);
  const at = names[0] === "module" ? 1 : 0;
  return names[at] === "exports" && names.length > at + 1 ? names.at(-1) : undefined;
}

// firstTestIn returns the first call that declares a test or a group, anywhere in a statement.
function firstTestIn(statement) {
  return walk(statement).find((node) => {
    if (node.type !== "CallExpression" || node.arguments.length < 2) return false;
    const [callee] = chainOf(node);
    return TEST.test(callee) || GROUP.test(callee);
  });
}

class Outliner {
  constructor(tokens) {
    this.tokens = tokens;
  }

  // tokenAt returns the index of the first token that starts at an offset or after it.
  tokenAt(offset) {
    let [low, high] = [0, this.tokens.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.tokens[middle].start < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  block(statements, describe = this.statement) {
    return statements.map((node) => {
      const decorators = (node.declaration ?? node).decorators ?? [];
      const start = Math.min(node.start, decorators[0]?.start ?? node.start);
      return { ...describe.call(this, node), start, end: node.end };
    });
  }

  statement(node) {
    if (node.declaration) return this.statement(node.declaration);
    if (node.specifiers || node.type === "ExportAllDeclaration") return this.imports(node);
    switch (node.type) {
      case "TSImportEqualsDeclaration":
        return {
          role: "import",
          binds: [node.id.name],
          modules: [loadedBy(node.moduleReference) ?? []].flat(),
          origins: this.origins(node.id, node.moduleReference),
        };
      case "FunctionDeclaration":
      case "TSDeclareFunction":
        return { ...this.named(node.id?.name ?? "default"), ...this.function(node) };
      case "ClassDeclaration":
        return {
          ...this.named(node.id?.name ?? "default"),
          role: "group",
          body: node.body.start,
          children: this.block(node.body.body, this.member),
        };
      case "VariableDeclaration": {
        const names = node.declarations.flatMap(({ id }) => namesIn(id));
        const decl = this.variable(names.length > 0 ? names : ["_"], node.declarations[0].init);
        if (decl.role !== "import") return decl;
        return { ...decl, origins: node.declarations.flatMap(({ id, init }) => this.origins(id, init)) };
      }
    }
    const declaresType = /Declaration$|^(TypeAlias|OpaqueType)$/.test(node.type) && node.id?.name;
    if (declaresType) return this.named(node.id.name);
    const property = exportedProperty(node.expression);
    return property ? this.variable([property], node.expression.right) : this.action(node);
  }

  named(name) {
    return { role: "named", name, binds: [name] };
  }

  imports(node) {
    if (!node.source) return { role: "import" };
    const names = [...(node.specifiers ?? []).map((one) => one.exported ?? one.local), node.exported];
    const binds = names.flatMap((name) => name?.name ?? []);
    const specifiers = node.type === "ImportDeclaration" ? node.specifiers : [];
    const origins = specifiers.map((one) => origin(one.local.name, node.source.value, importedMember(one)));
    return { role: "import", binds, modules: [node.source.value], origins };
  }

  // origins says what a pattern binds its names to, given a value such as require("module").member.
  origins(pattern, value) {
    const module = value ? (requiredBy(value) ?? loadedBy(value) ?? "") : "";
    const whole = this.textOf(bare(value)).replace(/^require\([^)]*\)/, "");
    const visit = (node, member) => {
      if (!node) return [];
      if (node.type === "Identifier") return [origin(node.name, module, member)];
      if (node.elements) return node.elements.flatMap((element, i) => visit(element, `${member}[${i}]`));
      if (node.properties) return node.properties.flatMap((property) => visit(property, member));
      if (node.left) return visit(node.left, `${member}=${this.textOf(node.right)}`);
      if (node.argument) return visit(node.argument, `${member}...`);
      return visit(node.value, `${member}.${stringOf(node.key) ?? this.textOf(node.key)}`);
    };
    return visit(pattern, whole);
  }

  // textOf returns a node's code without spaces and comments, and with one kind of quotes.
  textOf(node) {
    if (!node) return "";
    const tokens = this.tokens.slice(this.tokenAt(node.start), this.tokenAt(node.end));
    return tokens.map((token) => token.text ?? "").join("").replaceAll("'", '"');
  }

  variable(binds, value) {
    if (value?.operator === "=") return this.variable(binds, value.right);
    const decl = { role: "named", name: binds[0], binds };
    const module = requiredBy(value);
    if (module !== undefined) return { ...decl, role: "import", modules: [module] };
    return isFunction(value) ? { ...decl, ...this.function(bare(value)) } : decl;
  }

  function(node) {
    let body = node.body;
    while (body?.type === "ArrowFunctionExpression") body = body.body; // that of a => b => {...}
    const decl = { func: true, body: body?.type === "BlockStatement" ? body.start : 0 };
    const limit = node.params[0]?.start ?? node.body?.start ?? node.end;
    const after = node.typeParameters?.end ?? node.start;
    for (let i = this.tokenAt(after); this.tokens[i]?.start < limit; i++) {
      if (this.tokens[i].text !== "(") continue;
      return { ...decl, params: this.tokens[i].start, parameters: node.params.flatMap((p) => parameterName(p) ?? []) };
    }
    return decl;
  }

  member(node) {
    if (node.type === "StaticBlock") return { role: "hook" };
    const name = node.computed || !node.key ? "[" : (node.key.name ?? node.key.id?.name ?? String(node.key.value));
    return { ...this.named(name), ...(isFunction(node.value) && this.function(bare(node.value))) };
  }

  // action describes a statement that declares nothing: a test, a group of them, or a hook.
  action(node) {
    const expression = node.type === "ExpressionStatement" ? node.expression : node;
    const call = bare(expression.type === "AwaitExpression" ? expression.argument : expression);
    const hook = { role: "hook", title: expression === call ? node.start : call.start };
    if (call.type === "CallExpression" && call.arguments.length > 0) {
      const [first, second] = chainOf(call);
      const callee = first === "test" && (second === "describe" || HOOK.test(second)) ? second : first;
      const title = call.arguments[0].start;
      const callback = bare(call.arguments.find(isFunction));
      if (HOOK.test(callee)) return hook;
      if (GROUP.test(callee)) {
        if (callback?.body.type !== "BlockStatement") return { role: "group", title };
        return { role: "group", title, body: callback.body.start, children: this.block(callback.body.body) };
      }
      const titled = stringOf(call.arguments[0]) !== undefined || call.arguments[0].type === "TemplateLiteral";
      if (TEST.test(callee) || (titled && callback && !NO_TEST.test(callee))) return { role: "test", title };
    }
    const inner = firstTestIn(node); // a loop that declares tests is one table
    return inner ? { role: "test", title: inner.arguments[0].start } : hook;
  }
}

const outline = (program, tokens) => new Outliner(tokens).block(program.body);

module.exports = { outline };
