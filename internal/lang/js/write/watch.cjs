// The probe of a value in a test. Its text is put in the test file, so it uses nothing from outside itself.

// watch records a value under a key if it is short, plain data; and otherwise those of its public parts that are.
function watch(key, root) {
  const { process } = globalThis;
  const fs = process.getBuiltinModule ? process.getBuiltinModule("node:fs") : require("node:fs");
  const isName = (name) => /^[A-Za-z$][\w$]*$/.test(name);
  const isPlain = (value) => !Object.getPrototypeOf(Object.getPrototypeOf(value) || {});
  const textOf = (value, depth) => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "function" || typeof value === "symbol" || typeof value === "bigint") return undefined;
    if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
    const [keys, isList] = [Object.keys(value), Array.isArray(value)];
    if (depth > 2 || keys.length > 8 || !(isList || (isPlain(value) && keys.every(isName)))) return undefined;
    const items = keys.map((name) => textOf(value[name], depth + 1));
    if (items.includes(undefined) || keys.includes("message")) return undefined;
    if (isList) return `[${items.join(", ")}]`;
    return keys.length ? `{ ${keys.map((name, at) => `${name}: ${items[at]}`).join(", ")} }` : "{}";
  };
  const gettersOf = (owner) => {
    if (!owner || !Object.getPrototypeOf(owner)) return [];
    const own = Object.entries(Object.getOwnPropertyDescriptors(owner)).filter((entry) => entry[1].get);
    return own.map((entry) => entry[0]).concat(gettersOf(Object.getPrototypeOf(owner)));
  };
  const visit = (path, read, depth) => {
    let value, text;
    try {
      text = textOf((value = read()), 0);
    } catch {
      return; // a getter that throws has no value to check
    }
    if (text !== undefined && text.length <= 60) {
      fs.appendFileSync(`${process.env.TMPDIR}/plumbline-observed`, `${key}${path}\t${text}\n`);
    }
    if (typeof value !== "object" || !value || depth > 1) return;
    if (Array.isArray(value)) return text === undefined && visit(`${path}.length`, () => value.length, 2);
    const isPublic = (name) => isName(name) && !/^(message|stack)$/.test(name);
    const names = Object.keys(value).concat(gettersOf(value)).filter(isPublic);
    for (const name of names.slice(0, 20)) visit(`${path}.${name}`, () => value[name], depth + 1);
  };
  visit("", () => root, 0);
}

module.exports = { watch };
