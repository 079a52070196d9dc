package proc

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestSettingsReplaceRemoveAndPrepend(t *testing.T) {
	env := []string{"A=1", "AB=2", "A=3", "PATH=bin"}
	if got := GetEnv(env, "A"); got != "3" {
		t.Errorf("A is %q", got)
	}
	got := Prepend(Prepend(SetEnv(env, "A", "AB=4"), "PATH", "own"), "NEW", "own")
	want := []string{"AB=4", "PATH=own" + string(filepath.ListSeparator) + "bin", "NEW=own"}
	if !slices.Equal(got, want) || env[0] != "A=1" {
		t.Errorf("got %q from %q, want %q", got, env, want)
	}
}
