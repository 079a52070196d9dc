// Whether a call keeps to what its function evidently expects. A test of any other call would pin an accident.
const { calleeOf } = require("./syntax.cjs");

// isAscending says whether an array of numbers or of strings is. Of any other node it says nothing.
function isAscending(node) {
  const values = node?.elements?.map((item) => (item?.operator === "-" ? -item.argument.value : item?.value)) ?? [];
  if (values.length < 2 || !values.every((value) => /^(number|string)$/.test(typeof value))) return undefined;
  return values.every((value, at) => at === 0 || values[at - 1] <= value);
}

// isOutOfOrder reports whether a call gives an unsorted array where a file's tests give only sorted ones.
function isOutOfOrder(call, file) {
  const tested = file.nodes.filter((node) => calleeOf(node) === calleeOf(call));
  return call.arguments.some((arg, at) => {
    const orders = tested.map((other) => isAscending(other.arguments[at]));
    return isAscending(arg) === false && orders.includes(true) && !orders.includes(false);
  });
}

module.exports = { isOutOfOrder };
