// Package sample fails in each way that a run can be read for.
package sample

import (
	"fmt"
	"os"
	"runtime"
	"testing"
)

func TestPasses(t *testing.T) { t.Run("row", func(t *testing.T) { t.Skip("no") }) }

func TestChecks(t *testing.T) {
	t.Error("first")
	t.Run("row", func(t *testing.T) { t.Fatal("second") })
}

func TestStopsLikeAHelper(t *testing.T) {
	t.Error("once")
	t.FailNow()
}

func TestSaysNothing(t *testing.T) { t.Fail() }

func TestCleansUp(t *testing.T) { t.Cleanup(func() { t.Error("late") }) }

func TestDefers(t *testing.T) {
	defer func() { t.Error("deferred") }()
	t.Fatal("first")
}

func TestRecovers(t *testing.T) {
	defer func() {
		recover()
		t.Fail()
	}()
	explode()
}

func TestChecksElsewhere(t *testing.T) {
	done := make(chan bool)
	go func() {
		t.Error("elsewhere")
		close(done)
	}()
	<-done
}

func explode() { panic("boom") }

func TestPanics(t *testing.T) {
	fmt.Println("panic: only a word")
	explode()
}

func TestPanicsElsewhere(t *testing.T) {
	go explode()
	select {}
}

func TestWaitsBeside(t *testing.T) {
	t.Run("row", func(*testing.T) {})
	t.Parallel()
}

func TestPanicsInCompany(t *testing.T) { explode() }

func TestNeverStarts(t *testing.T) {}

func TestDeadlocks(t *testing.T) { <-make(chan bool) }

func TestLeaves(t *testing.T) { runtime.Goexit() }

func TestExits(t *testing.T) {
	fmt.Println("panic: only a word")
	os.Exit(3)
}

func Example_first() {
	fmt.Println("one")
	// Output: two
}

func Example_second() {
	fmt.Println("three")
	// Output: four
}
