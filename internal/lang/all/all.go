// Package all is the one list of languages and runners. Importing it registers them.
package all

import (
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/js/jest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/mocha"
	"github.com/plumbline-dev/plumbline/internal/lang/js/nodetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/vitest"
	"github.com/plumbline-dev/plumbline/internal/lang/junit"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/pytest"
	"github.com/plumbline-dev/plumbline/internal/lang/python/unittest"
)

// Where a project shows the same signs of two runners, the earlier is taken.
func init() {
	lang.Register(golang.Language{})
	lang.Register(python.New(pytest.Runner{}, unittest.Runner{}))
	lang.Register(js.New(vitest.Runner{}, jest.Runner{}, mocha.Runner{}, nodetest.Runner{}))
	lang.RegisterRunner(junit.Runner{})
}
