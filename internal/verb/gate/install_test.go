package gate

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const hookFile = ".git/hooks/pre-push"

func (p project) install(undo bool) *report.Report {
	return must(Install(p.t.Context(), p.options(), undo))
}

func (p project) mode(file string) string { return must(os.Lstat(p.path(file))).Mode().String() }

// hook runs the hook as git would, with a program that stands for the gate and has an exit code.
func (p project) hook(code int) string {
	p.write("out/plumbline", fmt.Sprintf("#!/bin/sh\necho $* $(cat); exit %d\n", code))
	return p.sh(`chmod +x out/plumbline; echo refs | PATH=$PWD/out:$PATH ` + hookFile + ` origin || echo refused`)
}

func TestTheHookIsWrittenOnceAndRemovedWhole(t *testing.T) {
	p := newProject(t, "", "")
	same(t, p.install(true).Conclusion, "The gate is not in "+hookFile+".")
	r := p.install(false)
	same(t, fmt.Sprint(r.Command, r.Verdict, r.Checks == nil, describe(r), r.Conclusion),
		"gate installpasstrueWrote "+hookFile+".")
	text := p.read(hookFile)
	same(t, strings.Contains(text, "plumbline_program="+report.ShellWord(must(os.Executable()))+"\n"), true)
	same(t, p.mode(hookFile)+" "+p.hook(0)+"; "+p.hook(1), "-rwxr-xr-x gate pre-push refs; gate pre-push refs\nrefused")
	p.sh("chmod 640 " + hookFile)
	same(t, p.install(false).Conclusion, "The gate is in "+hookFile+" already.")
	same(t, p.mode(hookFile)+p.read(hookFile), "-rwxr-----"+text)
	same(t, p.install(true).Conclusion+p.sh("ls .git/hooks"), "Removed "+hookFile+".")
}

func TestTheGateGoesIntoAShellScriptAheadOfItsWork(t *testing.T) {
	p := newProject(t, "", "")
	own := "#!/usr/bin/env bash\necho mine $1 $(cat)\n"
	p.write(hookFile, own)
	p.sh("chmod 750 " + hookFile)
	same(t, p.install(true).Conclusion, "The gate is not in "+hookFile+".")
	same(t, p.install(false).Conclusion, "Added the gate to "+hookFile+", ahead of what it does already.")
	same(t, p.mode(hookFile)+" "+p.hook(0)+"; "+p.hook(1),
		"-rwxr-x--- gate pre-push refs\nmine origin refs; gate pre-push refs\nrefused")
	same(t, p.install(true).Conclusion, "Took the gate out of "+hookFile+".")
	same(t, p.mode(hookFile)+p.read(hookFile), "-rwxr-x---"+own)
}

func TestAnyOtherHookIsMovedAsideAndPutBack(t *testing.T) {
	for fact, c := range map[string]struct{ script, says string }{
		"another language": {`printf '#!/usr/bin/awk BEGIN{print("mine")}\n' > pre-push; chmod +x pre-push`, "\nmine"},
		"a link": {`printf '#!/bin/sh\necho ${0##*/} $1 $(cat)\n' > real; chmod +x real; ln -s real pre-push`,
			"\npre-push origin refs"},
		"one that is off": {`printf '#!/bin/sh\necho mine\n' > pre-push`, ""},
	} {
		t.Run(fact, func(t *testing.T) {
			p := newProject(t, "", "mkdir .git/hooks; cd .git/hooks\n"+c.script)
			before := p.mode(hookFile) + p.read(hookFile)
			same(t, p.install(false).Conclusion,
				"Wrote "+hookFile+". The hook that was there is now "+hookFile+".before-plumbline, and is called after the gate.")
			same(t, p.mode(hookFile)+p.hook(0), "-rwxr-xr-xgate pre-push refs"+c.says)
			same(t, p.install(true).Conclusion, "Put the earlier hook back at "+hookFile+".")
			same(t, p.mode(hookFile)+p.read(hookFile), before)
			p.write(hookFile+backupSuffix, "older")
			same(t, usage(Install(t.Context(), p.options(), false)),
				"both "+hookFile+" and "+hookFile+".before-plumbline are there; remove the one that you do not need")
		})
	}
}

func TestAHookThatOthersShareNamesNoPathOfThisMachine(t *testing.T) {
	p := newProject(t, "", "git config core.hooksPath hooks")
	same(t, describe(p.install(false)),
		"not checked: pushes from other worktrees: the hook lies in this one, so commit it")
	same(t, strings.Contains(p.read("hooks/pre-push"), "plumbline_program=''\n"), true)
}

func TestAHookThatCannotBeWrittenIsNoSuccess(t *testing.T) {
	p := newProject(t, "", "git config core.hooksPath a.txt")
	same(t, usage(Install(t.Context(), p.options(), false)),
		"core.hooksPath is "+p.path("a.txt")+", which is not a folder, so git runs no hook; unset it")
	p.sh("git config core.hooksPath a.txt/below")
	for _, undo := range []bool{false, true} {
		r := p.install(undo)
		same(t, fmt.Sprint(r.Verdict, r.Conclusion, len(r.Problems)), "unverified1")
	}
}
