package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A generated package has this many functions of twenty lines, and as many tests.
const functions = 50

const (
	// function is given its number, a factor, and the call that ends it.
	function = `// Price%[1]d adds up the amounts that lie between two bounds.
func Price%[1]d(amounts []int, low, high int) int {
	if low > high {
		return -1
	}
	total := 0
	for _, amount := range amounts {
		if amount < low || amount > high {
			continue
		}
		total += amount * %[2]d
	}
	// Large orders are cheaper.
	if total > 100 {
		total -= total / 10
	}

	return %[3]s
}

`
	test = `
func TestPrice%[1]d(t *testing.T) {
	if got := Price%[1]d([]int{1, 5, 20, 60, 90}, 5, 60); got != %[2]d {
		t.Error(got)
	}
	if got := Price%[1]d(nil, 2, 1); got != -1 {
		t.Error(got)
	}
}
`
)

// writePackage writes the nth of a tree of packages, in which each has four children that import it.
func writePackage(dir string, n, functions int) error {
	name, parent := fmt.Sprint("p", n), fmt.Sprint("p", (n-1)/4)
	var code, tests strings.Builder
	fmt.Fprintf(&code, "package %s\n\n", name)
	fmt.Fprintf(&tests, "package %s\n\nimport \"testing\"\n", name)
	if n > 0 {
		fmt.Fprintf(&code, "import \"example.com/large/%s\"\n\n", parent)
	}
	for i := range functions {
		factor, result := 2+i, "total"
		if n > 0 && i == 0 {
			result = "total + " + parent + ".Price1(nil, 0, 0)"
		}
		fmt.Fprintf(&code, function, i, factor, result)
		fmt.Fprintf(&tests, test, i, 85*factor-85*factor/10)
	}
	stem := filepath.Join(dir, name, name)
	return errors.Join(os.MkdirAll(filepath.Dir(stem), 0o700),
		os.WriteFile(stem+".go", []byte(code.String()), 0o600), os.WriteFile(stem+"_test.go", []byte(tests.String()), 0o600))
}

// generate makes a repository with a module of so many thousand lines, tests aside.
func (b workbench) generate(packages int) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprint("large", packages))
	for n := range packages {
		if err := writePackage(dir, n, functions); err != nil {
			return "", err
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/large\n\ngo 1.22\n"),
		0o600); err != nil {
		return "", err
	}
	_, err := output(b.command(dir, "sh", "-c", commit))
	return dir, err
}

// scale mutates a generated module, and one of ten times its size.
func (b workbench) scale() error {
	fmt.Println("| Lines | Mutants | Seconds | ms a mutant | Peak MB | kB a mutant |\n|---|---|---|---|---|---|")
	for _, packages := range []int{10, 100} {
		dir, err := b.generate(packages)
		if err != nil {
			return err
		}
		r, err := b.scored(dir)
		if err != nil {
			return err
		}
		n := float64(len(r.Mutants))
		fmt.Printf("| %d,000 | %.0f | %.0f | %.1f | %d | %.0f |\n", packages, n, r.took.Seconds(), r.took.Seconds()*1e3/n,
			r.peak/1e6, float64(r.peak)/1e3/n)
	}
	return nil
}

// largeCheck times check on a new function and its test in the larger module, at each depth of the tree.
func (b workbench) largeCheck(runs int) error {
	const packages = 100
	dir, err := b.generate(packages)
	if err != nil {
		return err
	}
	fmt.Println(duelHeading)
	for _, changed := range []int{packages - 1, 5, 1} {
		reaching := []string{"go", "test"}
		for below := []int{changed}; len(below) > 0; below = below[1:] {
			if n := below[0]; n < packages {
				reaching, below = append(reaching, fmt.Sprint("./p", n)), append(below, 4*n+1, 4*n+2, 4*n+3, 4*n+4)
			}
		}
		if err := writePackage(dir, changed, functions+1); err != nil {
			return err
		}
		d := duel{ours: []string{"check", "--no-cache"}, theirs: reaching, edited: fmt.Sprint("p", changed),
			title: "`go test` of " + report.Count(len(reaching)-2, "package")}
		if err := errors.Join(b.time(dir, runs, d), writePackage(dir, changed, functions)); err != nil {
			return err
		}
	}
	return nil
}
