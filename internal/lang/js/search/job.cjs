// The search for one change: it runs each case in two worlds, and keeps those that reach something new.
const { crashOf, isOrdinary } = require("./crash.cjs");
const { Inputs, isAllowed, withNames } = require("./inputs.cjs");
const { fingerprint, guarded, run } = require("./observe.cjs");
const { setEpoch } = require("./outside.cjs");
const { around, holds, isFunction } = require("./syntax.cjs");
const { textOfCase } = require("./terms.cjs");
const { now } = require("./trace.cjs");
const { isSimpler, placesIn, simpler } = require("./vary.cjs");
const { sightOf, witnessOf } = require("./witness.cjs");
const { World } = require("./world.cjs");

// The budget of each of a job's three rounds, which effort multiplies: in attempts at a new case, in those that may go
// by with nothing new, and in steps of the project's code.
const [ATTEMPTS, PATIENCE, STEPS] = [2500, 1000, 1_000_000];
const [CALL_STEPS, SHRINK_STEPS, SHRINKS, FALSE_ALARMS, MAX_SEQUELS] = [100_000, 2000, 400, 4, 300];
// A thorough search has reached the change with so many inputs, and has seen it take another path with so many.
const [ENOUGH_INPUTS, ENOUGH_DETOURS] = [100, 10];
// It has also run this share of the statements in the other functions on the way.
const ENOUGH_COVERED = 0.8;
// How near a run has come to the change.
const [ELSEWHERE, IN_FILE, IN_FUNCTION, AT_PLACE, DETOUR, HIDDEN] = [0, 1, 2, 3, 4, 5];

class Job {
  tried = new Set(); // the texts of the cases
  features = new Map(); // by probe, and by the way in which a run has passed it: the size of the smallest such case
  seen = new Map(); // by probe: all that it has seen
  onTheWay = new Set(); // the probes of the runs that have reached the change
  counts = { steps: 0, reached: 0, free: 0, detours: 0, falseAlarms: 0 };
  hasRun = false; // the changed code has
  sequels = []; // cases of the tests, each with one more call: that of the changed method, on an object that it gives
  crashing; // the first ordinary case on which the real code has crashed or hung
  doubts = false; // something speaks against calling the search thorough

  // Tests has the replays of its test files.
  constructor(changes, tests, effort) {
    Object.assign(this, { changes, tests, effort });
    this.units = new Map(changes.map(({ changed }) => [changed.file, changed]));
    this.entries = tests.flatMap(({ entries }) => entries);
    this.place = new Set(changes.flatMap(({ place }) => place));
    this.near = new Set(changes.flatMap(({ probes }) => probes));
    // Results like these show an input that the code is not meant for. NaN may be meant by code that speaks of it.
    const meansNaN = changes.some(({ real }) => real.nodes.some(({ name }) => name === "NaN"));
    this.nonsense = new RegExp(`^"[^"]*(undefined|\\[object Object])${meansNaN ? "" : "|NaN"}`);
  }

  // newWorld loads what the tests import, in their order, which matters where modules import each other.
  newWorld = (isChanged, epoch) => {
    const world = new World(isChanged ? this.units : undefined);
    setEpoch(epoch);
    for (const file of this.entries) world.load(file);
    return world;
  };

  newWorlds() {
    this.worlds = [this.newWorld(false, 0), this.newWorld(true, 0)];
  }

  // variables returns the values of those at the top of the changed files.
  variables = (world) => this.changes.flatMap(({ real }) => world.load(real.file).variables());

  // search returns the evidence.
  async search() {
    now.watched = new Set(this.changes.flatMap(({ watched }) => watched));
    this.newWorlds();
    const files = [...this.units.keys()];
    if (this.worlds.some((world) => files.some((file) => world.load(file).failed))) return {};
    // No input of a call varies what the changed code has done at load.
    const ranAtLoad = [...this.place].some((probe) => this.worlds[0].reachedAtLoad.has(probe));
    this.hasRun = this.doubts = ranAtLoad || !this.changes.every(({ inFunctions }) => inFunctions);
    this.inputs = new Inputs(this.tests.flatMap(({ cases }) => cases), this.changes, this.variables(this.worlds[0]));
    // The ways in which the tests come in go first, since real callers are known to take them.
    const direct = () => files.flatMap((file) => this.inputs.directCalls(file, this.worlds[0].exportsOf(file)));
    const witness =
      (await this.explore(this.inputs.seeds)) ?? (await this.explore(this.sequels)) ?? (await this.explore(direct()));
    const tried = !witness && (await this.isThorough()) ? this.counts.reached : undefined;
    const crash = this.crashing && (await crashOf(this.crashing, this.inputs, this.newWorld, CALL_STEPS));
    return { witness, tried, crash };
  }

  // explore tries some cases and, if any has come near the change, others. It returns a witness, or nothing.
  async explore(seeds) {
    const { counts, inputs, effort } = this;
    const [lastStep, known] = [counts.steps + STEPS * effort, inputs.kept.length];
    if (!seeds.length) return undefined;
    const least = known && this.near.size ? IN_FUNCTION : ELSEWHERE;
    for (let n = 0, lastNews = 0; n < seeds.length + ATTEMPTS * effort; n++) {
      if (counts.steps > lastStep || counts.falseAlarms > FALSE_ALARMS) return undefined;
      if (n === seeds.length && !inputs.kept.slice(known).some(({ nearness }) => nearness >= least)) return undefined;
      if (n > Math.max(lastNews, seeds.length) + PATIENCE * effort) return undefined;
      const steps = seeds[n] ?? inputs.next();
      const text = steps && textOfCase(steps);
      if (!steps || this.tried.has(text) || !isAllowed(steps)) continue;
      this.tried.add(text);
      const before = inputs.kept.length;
      const sight = await this.try(steps, text.length, n < seeds.length);
      const witness = sight && (await this.confirm(sight));
      if (witness) return witness;
      if (inputs.kept[before]?.nearness >= IN_FUNCTION) lastNews = n;
    }
  }

  // compare runs a case on both sides. What the probes have seen lasts only until the next run, so it is given to note.
  // The changed side gets some spare steps.
  async compare(steps, spare, note = () => {}) {
    const real = await run(steps, this.worlds[0], CALL_STEPS);
    note(real);
    // Until the changed code has run, the other side would do the same.
    this.hasRun ||= real.trace.probes.some((probe) => this.near.has(probe));
    if (real.stopped || !this.hasRun) return { real, changed: real };
    const changed = await run(steps, this.worlds[1], 10 * real.trace.steps + spare);
    note(changed);
    if (real.print === changed.print || real.misused) return { real, changed };
    let sight;
    await guarded(CALL_STEPS, () => (sight = sightOf(steps, real, changed))); // it runs getters
    return { real, changed, sight: sight && !this.nonsense.test(sight.text) ? sight : undefined };
  }

  // try returns where a case's outcomes differ, if they do.
  async try(steps, size, isSeed) {
    const { counts } = this;
    let isNew = false;
    const { real, changed, sight } = await this.compare(steps, CALL_STEPS, ({ trace, crashed }) => {
      counts.steps += trace.steps;
      if (!crashed && !trace.stopped) isNew = this.cover(trace, size) || isNew;
    });
    if (sight) return sight;
    const { probes } = real.trace;
    const reached = probes.some((probe) => this.place.has(probe));
    this.doubts ||= reached && real.stopped === "outside";
    const failsNear = (real.crashed || real.stopped === "endless") && probes.some((probe) => this.near.has(probe));
    if (failsNear && !isSeed && isOrdinary(steps, this.inputs)) this.crashing ??= steps;
    if (real.stopped || real.crashed) return undefined;
    if (isSeed && !reached) await guarded(CALL_STEPS, () => this.addSequels(steps, real));
    const [isHidden, isDetour] = [real.print !== changed.print, real.trace.path !== changed.trace.path];
    this.doubts ||= isHidden || (reached && (real.opaque || real.trace.peeked || real.awaited.size > 0));
    let nearness = probes.some(({ unit }) => this.units.has(unit.file)) ? IN_FILE : ELSEWHERE;
    if (probes.some((probe) => this.near.has(probe))) nearness = IN_FUNCTION;
    if (reached) nearness = isDetour ? DETOUR : AT_PLACE;
    if (isHidden) nearness = HIDDEN;
    if (reached) {
      counts.reached++;
      counts.detours += isDetour;
      counts.free += placesIn(steps).every(({ term, option }) => (option ? !option.unread : term.kind === "result"));
      for (const probe of probes) this.onTheWay.add(probe);
    }
    const isRare = this.inputs.kept.filter((kept) => kept.nearness === nearness).length < (isSeed ? 40 : 8);
    const isHandy = isSeed || (nearness >= AT_PLACE && size < 100);
    if (isNew || (isRare && isHandy)) this.inputs.keep(steps, nearness, [real, changed]);
  }

  addSequels(steps, { results }) {
    const isChanged = ({ declared: { unit, node } }) =>
      [...this.near].some((probe) => probe.unit === unit && holds(node, probe.node));
    const { id } = steps.at(-1);
    if (this.sequels.length >= MAX_SEQUELS || steps.at(-1).isSequel) return;
    for (const call of this.inputs.callsWithin(results.get(id), { kind: "result", id }).filter(isChanged)) {
      const step = this.inputs.newStep(call);
      if (step) this.sequels.push([...steps, { ...step, isSequel: true }]);
    }
  }

  // cover takes in what the probes have seen in a run, and reports whether any of it is new, or was only seen
  // with much larger cases.
  cover({ probes }, size) {
    let isNew = false;
    for (const probe of probes) {
      const feature = probe.seen * 4 + Math.min(probe.count, 3);
      if (!this.features.has(probe)) this.features.set(probe, new Map());
      if (size < 0.7 * (this.features.get(probe).get(feature) ?? Infinity)) {
        this.features.get(probe).set(feature, size);
        isNew = true;
      }
      this.seen.set(probe, this.seen.get(probe) | probe.seen);
    }
    return isNew;
  }

  // confirm returns the simplest witness that holds in new worlds. A difference may also stem from earlier cases.
  async confirm(first) {
    const witness = async ({ steps, step, ...rest }) => {
      const own = withNames(steps);
      return witnessOf({ ...rest, steps: own, step: own[steps.indexOf(step)] }, this.newWorld, this.entries);
    };
    const simplest = await this.shrink(first);
    // A large input that seems never to end may only be slow, if a small one does end.
    const hasOther = simplest !== first && !first.isEndless;
    const found = (await witness(simplest)) ?? (hasOther ? await witness(first) : undefined);
    this.doubts = true;
    this.counts.falseAlarms++;
    if (!found) this.newWorlds();
    return found;
  }

  async shrink(sight) {
    const tried = new Set();
    for (let before; before !== sight; ) {
      before = sight;
      const present = textOfCase(sight.steps);
      for (const steps of simpler(sight.steps)) {
        const text = textOfCase(steps);
        if (tried.size > SHRINKS) return sight;
        if (!isSimpler(text, present) || tried.has(text) || !isAllowed(steps)) continue;
        tried.add(text);
        const found = (await this.compare(steps, SHRINK_STEPS)).sight;
        // A value says more than an error does.
        if (found && (sight.real.threw || !found.real.threw)) sight = found;
        if (sight !== before) break;
      }
    }
    return sight;
  }

  async isThorough() {
    const { changes, counts, seen } = this;
    if (this.doubts || changes.some((change) => change.isBeyondSearch() || !change.isCovered(seen))) return false;
    // A function of a few flags has few inputs, and they have all been tried once no new one turns up.
    const isExhausted = this.tried.size < ENOUGH_INPUTS && counts.free === counts.reached && counts.free > 0;
    const hasDetours = counts.detours >= (isExhausted ? 1 : ENOUGH_DETOURS);
    if (!isExhausted && counts.free < Math.max(ENOUGH_INPUTS, counts.reached / 2)) return false;
    if (!hasDetours && !changes.every((change) => change.isSettledByCoverage(seen))) return false;
    const ownerOf = ({ node }) => around(node.parent).find(isFunction);
    const functions = new Set([...this.onTheWay].map(ownerOf));
    const probes = [...new Set([...this.onTheWay].map(({ unit }) => unit))].flatMap((unit) => unit.probes);
    const statements = probes.filter((probe) => probe.kind === "statement" && functions.has(ownerOf(probe)));
    if (statements.filter((probe) => seen.has(probe)).length < ENOUGH_COVERED * statements.length) return false;
    const { states } = await guarded(STEPS, (outcome) => {
      outcome.states = this.worlds.map((world) => fingerprint(this.variables(world), {}));
    });
    return states !== undefined && states[0] === states[1];
  }
}

module.exports = { Job };
