package gate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAFaultIsPlantedWhereItsLanguageReadsIt(t *testing.T) {
	for _, c := range []struct {
		file, text, want string
		line             int
	}{
		{"a.go", "one\ntwo\n", "one\ntwo\nX\n", 3},
		{"a.go", "1", "1\nX\n", 2},
		{"a.go", "", "X\n", 1},
		{"a.js", "<script>\n", "<script>\nX\n", 2},
		{"a.txt", "one\n", "X\none\nX\n", 1},
		{"a.sh", "one\ntwo\n", "X\none\ntwo\nX\n", 1},
		{"a.sh", "#!/bin/sh\nexit\n", "#!/bin/sh\nX\nexit\nX\n", 2},
		{"a.sh", "#!/bin/sh", "#!/bin/sh\nX\nX\n", 2},
		{"a.php", "<p>\n<?php one\n?>\n", "<p>\n<?php\nX\n one\n?>\n", 2},
		{"a.vue", "<script\nsetup></script>", "<script\nsetup>\nX\n</script>", 2},
		{"a.svelte", "<script>", "<script>\nX\n", 1},
		{"a.php", "<p>\n", "<p>\nX\n", 2},
	} {
		f := plant(c.file, []byte(c.text), "X")
		if string(f.text) != c.want || f.line != c.line || f.file != c.file || f.diff.Before == nil || fmt.Sprint(*f.diff) != "{[] [X]}" {
			t.Errorf("%s with %q gives %q at line %d, shown as %q", c.file, c.text, f.text, f.line, *f.diff)
		}
	}
}

func TestTheMostOrdinaryFileStandsForItsGroup(t *testing.T) {
	p := newProject(t, "", "")
	files := []string{"link.go", "binary.go", "testdata/a_test.go", "testdata/a.go", "a_test.go", "x/y/a.go", "x/a.go", "b.go", "a.go", "made.go", "tagged.go", "gone.go"}
	for _, file := range files[1:11] {
		p.write(file, file)
	}
	p.write("binary.go", "\x00")
	p.write("made.go", "// DO NOT EDIT")
	p.write("tagged.go", "//go:build x")
	p.sh("ln -s a.go link.go")
	g := p.open()
	var order []string
	for file, text := g.typical(files); file != ""; file, text = g.typical(files) {
		same(t, string(text), p.read(file))
		order = append(order, file)
		p.write(file, "text\x00")
	}
	same(t, strings.Join(order, " "), "b.go a.go x/a.go x/y/a.go a_test.go testdata/a.go testdata/a_test.go made.go tagged.go")
}

func TestOnlyTheHeadOfAFileTellsWhatItIs(t *testing.T) {
	p := newProject(t, "", "")
	g := p.open()
	for text, want := range map[string]string{
		strings.Repeat(" ", 7999) + "\x00": "a.txt", strings.Repeat(" ", 8000) + "\x00": "x",
		strings.Repeat(" ", 1990) + "@generated": "a.txt", strings.Repeat(" ", 1991) + "@generated": "x",
	} {
		p.write("x", text)
		file, _ := g.typical([]string{"x", "a.txt"})
		same(t, file, want)
	}
}

// planted writes the faults for a check, each with the files that it stands for, and then the report.
func planted(g *gate, o DrillOptions, keys ...string) (text string) {
	g.report = report.New("test")
	for _, f := range g.faultsFor(checkOf("x", keys...), o) {
		text += fmt.Sprintf("%s+%d in %s; ", f.file, f.others, f.group)
	}
	return text + told(g.report)
}

func TestOneFaultStandsForEachTypeOfFileInAFolder(t *testing.T) {
	g := newProject(t, "", `mkdir -p x/y .ci; touch .ci/run a.sh b.sh x/a.sh x/b.sh x/a.py x/y/a.sh; printf '\0' > x/a.bin; printf '\0' > x/b.bin`).look("")
	covers := `covers = ["**/*.sh", "**/*.py"]`
	same(t, planted(g, DrillOptions{}, covers, canary), "a.txt+0 in ; a.sh+1 in the root folder; x/a.py+0 in x/; x/a.sh+2 in x/; "+
		"not checked: 3 other files that c covers: one file stands for its type in a top-level folder; --all takes one in every folder")
	same(t, planted(g, DrillOptions{All: true}, covers), "a.sh+1 in the root folder; x/a.py+0 in x/; x/a.sh+1 in x/; x/y/a.sh+0 in x/y/; "+
		"not checked: 2 other files that c covers: one file stands for its type in a folder; --file takes any")
	sameLines(t, planted(g, DrillOptions{Files: []string{"x/b.sh", "x/a.sh"}}, covers, canary), "x/a.sh+0 in *; x/b.sh+0 in *; ")
	same(t, planted(g, DrillOptions{}, `covers = ["x/*.bin", "x/*.py", "*.rb"]`), "x/a.py+0 in x/; plumbline.toml:1 note dead-glob: Among the covers of c, no file matches *.rb.\n"+
		"$ plumbline gate drill c\nnot checked: x/a.bin: no fault can be planted in a link or a binary file")
	same(t, g.report.NotChecked[0].File, "x/a.bin")
	same(t, planted(g, DrillOptions{}, `covers = [".ci/*"]`), ".ci/run+0 in .ci/; ")
	sameLines(t, planted(g, DrillOptions{}, `covers = ["*.rb"]`, canary), "a.txt+0 in ; plumbline.toml:1 fail dead-glob: The covers of c match no file.", "$ plumbline gate drill c")
	for key, want := range map[string]string{"": garbage + "\n", `fault = "mine"`: "mine\n"} {
		same(t, string(g.faultsFor(checkOf("x", `covers = ["x/*.py"]`, key), DrillOptions{})[0].text), want)
	}
}

func TestACanaryThatCannotBePlantedDisarmsItsCheck(t *testing.T) {
	g := newProject(t, "", "echo a > out/a").look("")
	in := func(file, find string) string {
		return fmt.Sprintf(`canary = { file = %q, find = %q, replace = "b" }`, file, find)
	}
	for why, keys := range map[string][]string{
		"there is no file none":                       {in("none", "a")},
		"a.txt does not hold the text to find":        {in("a.txt", "z")},
		"git ignores out/a, so a clean copy lacks it": {in("out/a", "a"), "clean = true"},
	} {
		sameLines(t, planted(g, DrillOptions{}, keys...), "plumbline.toml:1 fail disarmed: The canary of c cannot be planted: "+why+". Until *", "$ plumbline gate drill c")
	}
	same(t, planted(g, DrillOptions{}, in("out/a", "a")), "out/a+0 in ; ")
	same(t, planted(g, DrillOptions{}, canary, "clean = true"), "a.txt+0 in ; ")
}
