// Turns the tree of TypeScript's own parser into as much of an ESTree as the operators read.

function fromTypeScript(ts, name, text) {
  const source = ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
  if (source.parseDiagnostics.length) throw new Error(ts.flattenDiagnosticMessageText(source.parseDiagnostics[0].messageText, " "));
  const has = (n, keyword) => n.modifiers?.some((modifier) => modifier.kind === ts.SyntaxKind[keyword]) ?? false;
  const all = (list) => (list ?? []).map(convert).filter(Boolean);
  const fn = (type, n) => ({ type, id: convert(n.name), params: all(n.parameters), body: convert(n.body), async: has(n, "AsyncKeyword"), generator: !!n.asteriskToken });
  const method = (n) => {
    const value = { ...fn("FunctionExpression", n), id: null, start: n.parameters.pos - 1, end: n.end };
    return { type: ts.isObjectLiteralExpression(n.parent) ? "Property" : "MethodDefinition", key: convert(n.name) ?? { type: "Identifier", name: "constructor" }, value };
  };
  const klass = (type, n) => ({ type, id: convert(n.name), body: { type: "ClassBody", body: all(n.members), start: n.members.pos, end: n.end } });
  const literal = (value) => ({ type: "Literal", value });
  const loop = (type, n) => ({ type, init: convert(n.initializer), test: convert(n.condition), update: convert(n.incrementor), right: convert(n.expression), body: convert(n.statement) });
  const unary = (n, operator, argument) => ({ type: /\+\+|--/.test(operator) ? "UpdateExpression" : "UnaryExpression", operator, argument: convert(argument) });

  const shapes = {
    SourceFile: (n) => ({ type: "Program", body: all(n.statements) }),
    Block: (n) => ({ type: "BlockStatement", body: all(n.statements) }),
    CaseClause: (n) => ({ type: "SwitchCase", test: convert(n.expression), consequent: all(n.statements) }),
    DefaultClause: (n) => ({ type: "SwitchCase", consequent: all(n.statements) }),
    SwitchStatement: (n) => ({ discriminant: convert(n.expression), cases: all(n.caseBlock.clauses) }),
    ExpressionStatement: (n) => ({ expression: convert(n.expression) }),
    IfStatement: (n) => ({ test: convert(n.expression), consequent: convert(n.thenStatement), alternate: convert(n.elseStatement) }),
    ConditionalExpression: (n) => ({ test: convert(n.condition), consequent: convert(n.whenTrue), alternate: convert(n.whenFalse) }),
    WhileStatement: (n) => ({ test: convert(n.expression), body: convert(n.statement) }),
    DoStatement: (n) => ({ type: "DoWhileStatement", body: convert(n.statement), test: convert(n.expression) }),
    ForStatement: (n) => loop("ForStatement", n),
    ForInStatement: (n) => loop("ForInStatement", n),
    ForOfStatement: (n) => loop("ForOfStatement", n),
    LabeledStatement: (n) => ({ label: convert(n.label), body: convert(n.statement) }),
    BreakStatement: (n) => ({ label: convert(n.label) }),
    ContinueStatement: (n) => ({ label: convert(n.label) }),
    ReturnStatement: (n) => ({ argument: convert(n.expression) }),
    ThrowStatement: (n) => ({ argument: convert(n.expression) }),
    VariableStatement: (n) => ({ type: "VariableDeclaration", declarations: all(n.declarationList.declarations) }),
    VariableDeclarationList: (n) => ({ type: "VariableDeclaration", declarations: all(n.declarations) }),
    VariableDeclaration: (n) => ({ type: "VariableDeclarator", id: convert(n.name), init: convert(n.initializer) }),
    BindingElement: (n) => ({ type: "AssignmentPattern", left: convert(n.name), right: convert(n.initializer) }),
    Parameter: (n) => ({ type: "AssignmentPattern", left: convert(n.name), right: convert(n.initializer) }),
    FunctionDeclaration: (n) => fn("FunctionDeclaration", n),
    FunctionExpression: (n) => fn("FunctionExpression", n),
    ArrowFunction: (n) => fn("ArrowFunctionExpression", n),
    MethodDeclaration: method,
    Constructor: method,
    GetAccessor: method,
    SetAccessor: method,
    ClassDeclaration: (n) => klass("ClassDeclaration", n),
    ClassExpression: (n) => klass("ClassExpression", n),
    PropertyDeclaration: (n) => ({ type: "PropertyDefinition", key: convert(n.name), value: convert(n.initializer) }),
    EnumDeclaration: (n) => ({ type: "TSEnumDeclaration", id: convert(n.name), members: all(n.members) }),
    EnumMember: (n) => ({ type: "TSEnumMember", initializer: convert(n.initializer) }),
    ExportAssignment: (n) => ({ type: "ExportDefaultDeclaration", declaration: convert(n.expression) }),
    ObjectLiteralExpression: (n) => ({ type: "ObjectExpression", properties: all(n.properties) }),
    PropertyAssignment: (n) => ({ type: "Property", key: convert(n.name), value: convert(n.initializer) }),
    ShorthandPropertyAssignment: (n) => ({ type: "Property", key: convert(n.name), value: convert(n.name) }),
    ArrayLiteralExpression: (n) => ({ type: "ArrayExpression", elements: all(n.elements) }),
    SpreadAssignment: (n) => ({ type: "SpreadElement", argument: convert(n.expression) }),
    CallExpression: (n) => ({ callee: convert(n.expression), arguments: all(n.arguments), optional: !!n.questionDotToken }),
    NewExpression: (n) => ({ callee: convert(n.expression), arguments: all(n.arguments) }),
    PropertyAccessExpression: (n) => ({ type: "MemberExpression", object: convert(n.expression), property: convert(n.name), optional: !!n.questionDotToken }),
    ElementAccessExpression: (n) => ({ type: "MemberExpression", object: convert(n.expression), property: convert(n.argumentExpression), computed: true, optional: !!n.questionDotToken }),
    AwaitExpression: (n) => ({ argument: convert(n.expression) }),
    PrefixUnaryExpression: (n) => unary(n, ts.tokenToString(n.operator), n.operand),
    PostfixUnaryExpression: (n) => unary(n, ts.tokenToString(n.operator), n.operand),
    DeleteExpression: (n) => unary(n, "delete", n.expression),
    TypeOfExpression: (n) => unary(n, "typeof", n.expression),
    VoidExpression: (n) => unary(n, "void", n.expression),
    AsExpression: (n) => ({ type: "TSAsExpression", expression: convert(n.expression) }),
    SatisfiesExpression: (n) => ({ type: "TSSatisfiesExpression", expression: convert(n.expression) }),
    NonNullExpression: (n) => ({ type: "TSNonNullExpression", expression: convert(n.expression) }),
    TypeAssertionExpression: (n) => ({ type: "TSTypeAssertion", expression: convert(n.expression) }),
    TemplateExpression: (n) => ({ type: "TemplateLiteral", expressions: n.templateSpans.map((span) => convert(span.expression)) }),
    NoSubstitutionTemplateLiteral: () => ({ type: "TemplateLiteral", expressions: [] }),
    Identifier: (n) => ({ name: n.text }),
    PrivateIdentifier: (n) => ({ name: n.text.slice(1) }),
    ThisKeyword: () => ({ type: "ThisExpression" }),
    SuperKeyword: () => ({ type: "Super" }),
    NumericLiteral: (n) => literal(Number(n.text)),
    StringLiteral: (n) => literal(n.text),
    TrueKeyword: () => literal(true),
    FalseKeyword: () => literal(false),
    NullKeyword: () => literal(null),
    BinaryExpression(n) {
      const [operator, left, right] = [ts.tokenToString(n.operatorToken.kind), convert(n.left), convert(n.right)];
      if (operator === ",") return { type: "SequenceExpression", expressions: [left, right] };
      const assigns = /^([^<>=!]*|<<|>>>?)=$/.test(operator);
      return { type: assigns ? "AssignmentExpression" : /^(&&|\|\||\?\?)$/.test(operator) ? "LogicalExpression" : "BinaryExpression", operator, left, right };
    },
  };
  const names = new Map(Object.entries(ts.SyntaxKind).filter(([key, kind]) => typeof kind === "number" && !/^(First|Last)/.test(key)).map(([key, kind]) => [kind, key]));
  const inert = (n) => ts.isInterfaceDeclaration(n) || ts.isTypeAliasDeclaration(n) || ts.isDecorator(n) || has(n, "DeclareKeyword") || (ts.isTypeNode(n) && !shapes[names.get(n.kind)]);

  function convert(n) {
    if (!n || inert(n)) return null;
    if (ts.isParenthesizedExpression(n)) return convert(n.expression);
    const [type, children] = [names.get(n.kind), []];
    if (!shapes[type]) ts.forEachChild(n, (child) => void children.push(child));
    return { type, start: n.getStart(source), end: n.end, ...(shapes[type]?.(n) ?? { children: all(children) }) };
  }

  return convert(source);
}

module.exports = { fromTypeScript };
