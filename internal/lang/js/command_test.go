package js_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
)

func TestTheTestScriptIsReadThroughItsWrappers(t *testing.T) {
	others := map[string]string{"unit": "mocha -R dot", "test:a": "mocha a", "test:b": "B=1 mocha b", "loop": "npm test"}
	for script, want := range map[string]string{
		`mocha 'test/**/*.js' $(find src) > out`:                `mocha 'test/**/*.js' $(find src)`,
		`eslint --env mocha . && echo mocha`:                    ``,
		`export A=1; B="x y" cross-env C=$D npx -y mocha@11 -b`: `A=1 B="x y" C=$D mocha -b`,
		`c8 -r html nyc --reporter lcov -i ./hook mocha -u tdd`: `mocha --require=./hook -u tdd`,
		`nyc mocha`: `mocha --require=ts-node/register`,
		`istanbul cover ./node_modules/.bin/_mocha -- -R spec`:    `mocha -R spec`,
		`node --import tsx node_modules/mocha/bin/mocha.js a`:     `--import tsx mocha a`,
		`npm run lint && cross-env A=1 npm run -s unit -- --exit`: `A=1 mocha -R dot --exit`,
		`yarn mocha a; pnpm exec mocha b; node --run unit`:        `mocha a; mocha b; mocha -R dot`,
		`set -a && . ./a.env && mocha`:                            `sh -c 'set -a; . ./a.env; exec "$@"' sh mocha`,
		`make test`:                                               `A=1 mocha -R dot`,
		`bash test.sh; ./test.sh`:                                 `A=2 mocha a; A=2 mocha a`,
		`sh loop.sh`:                                              ``,
		`run-s 'test:*'`:                                          `mocha a; B=1 mocha b`,
		`npm run loop; npm run unit --workspaces`:                 ``,
		`cd other && mocha`:                                       ``,
		`dotenv -e .env.test -- cross-env A=1 mocha`:              `dotenv -e .env.test -- A=1 mocha`,
		`yarn node --expose-gc $(yarn bin mocha) a`:               `--expose-gc mocha a`,
		`pnpm lint && pnpm unit -r x`:                             `mocha -R dot -r x`,
		`pnpm run '/^test:/'`:                                     `mocha a; B=1 mocha b`,
		`concurrently -n a,b "npm:test:a" "mocha c"`:              `mocha a; mocha c`,
		`pnpm -r unit; turbo run unit`:                            ``,
		`mocha 'unclosed`:                                         ``,
	} {
		others["test"] = script
		scripts, err := json.Marshal(others)
		if err != nil {
			t.Fatal(err)
		}
		manifest := `{"nyc": {"require": ["ts-node/register"]}, "scripts": ` + string(scripts) + `}
-- Makefile --
export A = 1
R = dot
test:
	@./node_modules/.bin/mocha -R $(R)
-- test.sh --
set -e
export A=2
mocha a "$@"
-- loop.sh --
for f in test/*; do mocha $f; done
`
		var got []string
		for _, c := range js.ReadPackage(enginetest.Layout("-- package.json --\n"+manifest), ".").Commands("mocha") {
			words := append(append(append(c.Settings, c.NodeFlags...), c.Program), c.Args...)
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestAWorkspaceGivesItsPackagesTheirScriptAndVariables(t *testing.T) {
	for script, want := range map[string]string{
		`TZ=UTC npm test -ws`:                        `TZ=UTC all`,
		`cross-env A=1 pnpm --parallel -r test:unit`: `A=1 unit`,
		`A=1 turbo run lint test:unit`:               `A=1 unit`,
		`A=1 nx run-many --target=test`:              `A=1 all`,
		`A=1 yarn workspaces foreach -A run test`:    `A=1 all`,
		`A=1 mocha`: `all`,
	} {
		tree := enginetest.Layout(`-- package.json --
{"scripts": {"test": "` + script + `"}}
-- packages/a/package.json --
{"scripts": {"test": "mocha all", "test:unit": "mocha unit"}}`)
		commands := js.ReadPackage(tree, "packages/a").Commands("mocha")
		if len(commands) != 1 || strings.Join(append(commands[0].Settings, commands[0].Args...), " ") != want {
			t.Errorf("%s: got %+v, want %q", script, commands, want)
		}
	}
}

func TestAWrapperForCoverageIsKeptIfItStartsTheRunnerItself(t *testing.T) {
	for script, want := range map[string]string{"npx c8 --lines 90 mocha": "c8 --lines 90", "nyc npm run unit": ""} {
		manifest := `{"scripts": {"unit": "mocha", "test": "` + script + `"}}`
		commands := js.ReadPackage(enginetest.Layout("-- package.json --\n"+manifest), ".").Commands("mocha")
		enginetest.Same(t, strings.Join(commands[0].Meter, " "), want)
	}
}
