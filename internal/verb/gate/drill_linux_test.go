package gate

import "testing"

func TestACheckThatReadsTheUsersOwnTreeCannotBeDrilled(t *testing.T) {
	p := newProject(t, "", "")
	p.configure(check("c", "grep a "+p.path("a.txt"), canary))
	r := p.drill(DrillOptions{})
	sameLines(t, faults(r)+" "+describe(r),
		"unverified: c/~a.txt=unknown problem: c cannot be drilled: it reads a.txt from your own tree, *",
		"Look for the absolute path "+p.root+" in *")
}
