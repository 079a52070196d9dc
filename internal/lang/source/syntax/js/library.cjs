// Says whether Node's own modules or globals have a dotted name, for a rule that names it.
const { isBuiltin } = require("node:module");

function lookUp(name) {
  const [first, ...rest] = name.split(".");
  let found = isBuiltin(`node:${first}`) ? require(`node:${first}`) : globalThis[first];
  if (found === undefined) return {};
  for (const member of rest) {
    const owner = [found, found?.prototype].find((one) => one && member in Object(one));
    if (!owner) return { starts: true };
    found = owner === found ? owner[member] : null; // a getter of a prototype needs an object
  }
  return { starts: true, found: true };
}

module.exports = { lookUp };
