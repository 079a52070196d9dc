
func TestNoRunFindsAnothersBuild(t *testing.T) {
	shared := t.TempDir()
	t.Setenv("CARGO_TARGET_DIR", shared)
	const cached = `it built 'mkdir -p $CARGO_TARGET_DIR; cp -n lib.sh $CARGO_TARGET_DIR; grep -q 2 $CARGO_TARGET_DIR/*'`
	r, _ := shell(t, Options{Fix: true}, cached, fix)
	lines(t, string(r.Verdict)+enginetest.Sh(t, shared, "ls"), "pass")
}
