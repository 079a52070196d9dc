// Stands between the project's code and the world: files, the network, processes, the clock and chance.
//
// A call that touches any of them is stopped there. While modules load and tests are replayed, code may read files,
// and gets a clock and chance that repeat. The sandbox is behind all this.
const { syncBuiltinESMExports } = require("node:module");
const { now, stop } = require("./trace.cjs");

const state = { mode: "own", clock: 0, chance: 0 }; // the other modes are "setup" and "call"

// during does some work in a mode.
function during(mode, work) {
  const before = state.mode;
  state.mode = mode;
  try {
    return work();
  } finally {
    state.mode = before;
  }
}

// setEpoch gives the clock and chance other values, so that a result which rests on them does not repeat.
function setEpoch(epoch) {
  Object.assign(state, { clock: Date.UTC(2024, 0, 15) + epoch * 35_130_061_001, chance: epoch });
}

const guards = [];

// guard replaces a function. In a set-up, inSetup stands in for it; with none, the set-up is stopped too.
function guard(owner, key, inSetup) {
  const own = Object.getOwnPropertyDescriptor(owner, key)?.value ?? owner[key];
  if (typeof own !== "function") return;
  const act = (action, args) => {
    if (state.mode === "own") return action();
    return state.mode === "setup" && inSetup ? inSetup(action, args) : stop("outside");
  };
  const guarded = new Proxy(own, {
    apply: (_, self, args) => act(() => Reflect.apply(own, self, args), args),
    construct: (_, args, type) => act(() => Reflect.construct(own, args, type), args),
  });
  guards.push([owner, key, guarded]);
}

const allowed = (action) => during("own", action);
const idleTimer = () => ({ ref: idleTimer, unref: idleTimer });
const functionsOf = (owner) => Object.keys(owner).filter((key) => /^[a-z]/.test(key));

const fs = require("node:fs");
for (const owner of [fs, fs.promises]) {
  const reads = /^(read(File|dir|link)|exists|access|l?stat|realpath)(Sync)?$/;
  for (const key of functionsOf(owner)) guard(owner, key, reads.test(key) ? allowed : undefined);
}
for (const name of ["child_process", "dgram", "dns", "dns/promises", "timers/promises"]) {
  for (const key of functionsOf(require(`node:${name}`))) guard(require(`node:${name}`), key);
}
const { Socket, Server } = require("node:net");
guard(Socket.prototype, "connect");
guard(Server.prototype, "listen");
guard(require("node:worker_threads"), "Worker");
guard(globalThis, "fetch");
for (const key of ["exit", "reallyExit", "abort", "kill", "chdir"]) guard(process, key);
for (const key of ["cwd", "hrtime", "uptime", "memoryUsage"]) guard(process, key, allowed);
for (const key of ["on", "once", "addListener"]) guard(process, key, () => process);
for (const key of functionsOf(require("node:os"))) guard(require("node:os"), key, allowed);
const crypto = require("node:crypto");
for (const key of functionsOf(crypto)) if (/^(random|generate)/.test(key)) guard(crypto, key, allowed);
for (const key of ["getRandomValues", "randomUUID"]) guard(crypto.webcrypto, key, allowed);
for (const owner of [globalThis, require("node:timers")]) {
  for (const key of ["setTimeout", "setInterval", "setImmediate"]) guard(owner, key, idleTimer);
}
guard(performance, "now", () => state.clock % 1e6);
guard(Date, "now", () => state.clock);
guard(Math, "random", () => ((state.chance = (state.chance * 9301 + 49297) % 233280) / 233280));

guards.push([globalThis, "Date", new Proxy(Date, {
  apply: (own) => new own(Date.now()).toString(),
  construct: (own, args, type) => Reflect.construct(own, args.length ? args : [Date.now()], type),
})]);

function peek(action) {
  return (...args) => {
    now.trace.peeked ||= state.mode === "call";
    return action(...args);
  };
}

const environment = { NODE_ENV: "test", ...process.env };

// What the code prints is kept, since a test could look at it.
const print = (...args) => now.trace.printed.push(args) > 0;
for (const key of functionsOf(console)) guards.push([console, key, print]);
for (const stream of ["stdout", "stderr"]) guards.push([process, stream, { write: print, on() {}, once() {} }]);

// install puts the guards in place, also after a test has replaced some of them.
function install() {
  for (const [owner, key, value] of guards) {
    if (Object.getOwnPropertyDescriptor(owner, key)?.configurable === false) continue;
    Object.defineProperty(owner, key, { value, writable: true, configurable: true });
  }
  const env = new Proxy({ ...environment }, { get: peek(Reflect.get), has: peek(Reflect.has), set: peek(Reflect.set) });
  Object.defineProperty(process, "env", { value: env, writable: true, configurable: true });
  // The tests may have a browser's globals, which are not here.
  for (const name of ["window", "document", "location", "localStorage", "sessionStorage"]) {
    const get = () => (state.mode === "call" ? stop("outside") : undefined);
    Object.defineProperty(globalThis, name, { get, set() {}, configurable: true });
  }
  syncBuiltinESMExports();
}

const { nextTick } = process;

// settle waits for a promise, but not for anything outside. It gives { value } or { error }, or else {}.
async function settle(promise) {
  let outcome = {};
  Promise.resolve(promise).then((value) => (outcome = { value }), (error) => (outcome = { error }));
  for (let turn = 0; turn < 20 && !("value" in outcome || "error" in outcome); turn++) await drain();
  return outcome;
}

// drain lets all that is queued run.
const drain = () => new Promise((resolve) => queueMicrotask(() => nextTick(resolve)));

// duringAsync is during for work that has to be awaited.
async function duringAsync(mode, work) {
  state.mode = mode;
  try {
    return await work();
  } finally {
    await drain();
    state.mode = "own";
  }
}

module.exports = { during, duringAsync, install, setEpoch, settle };
