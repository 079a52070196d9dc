// Drafts tests for suggest, and formats them. request.json says what to do, and answer.json gets the result:
// see draft.go, and interpreted.Piece. It lies beside the search's modules, and runs none of the project's code.
//
//	testfile, style, library, names    read a test file: its tests, its looks, its assertions and its imports
//	calls, place, rows                 make a test or a row of a witness
//	contract                           leave out a call that the function is not meant for
//	titles, topics, subject            say what it shows
//	unchecked, watch                   make an assertion on a value that a test has already
//	format                             run the project's formatter
const { writeFileSync } = require("node:fs");
const path = require("node:path");
const { draftsOfWitness } = require("./calls.cjs");
const { formatted } = require("./format.cjs");
const { Project } = require("./testfile.cjs");
const { draftsOfValues, probesFor } = require("./unchecked.cjs");
const request = require("./request.json");

async function answer() {
  const project = new Project(request.root, request.test_files ?? []);
  const missed = request.missed ?? [];
  const unseen = missed.filter(({ witness }) => !witness);
  if (request.format) return { formatted: await formatted(project.root, request.format) };
  const errors = [];
  const attempt = (work) => {
    try {
      return work();
    } catch (error) {
      errors.push(String(error.stack).split("\n").slice(0, 2).join("")); // the other drafts are still of use
    }
  };
  if (request.observed) return { drafts: attempt(() => draftsOfValues(project, unseen, request.observed)), errors };
  const seen = missed.filter(({ witness }) => witness);
  const drafts = seen.flatMap((mutant) => attempt(() => draftsOfWitness(project, mutant)) ?? []);
  return { drafts, probes: attempt(() => probesFor(project, unseen)), errors };
}

answer().then((result) => {
  writeFileSync(path.join(__dirname, "answer.json"), JSON.stringify(result));
  process.exit(0); // a formatter's plugin could keep the process alive
});
