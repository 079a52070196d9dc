package reach

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
)

func TestAWrittenNameIsSplitInEveryWay(t *testing.T) {
	for written, want := range map[string][]Name{
		"a.b/c.(*T).M": {{"a.b/c.T.M", ""}, {"a.b/c.T", "M"}, {"a.b/c", "T.M"}},
		"a.b/...":      {{"a.b/...", ""}},
	} {
		if got := Readings(written); fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
			t.Errorf("%s: got %#v", written, got)
		}
	}
}

func TestANameCoversWhatLiesInIt(t *testing.T) {
	for name, want := range map[Name]bool{
		{"a/b", "T.M"}: true, {"a/b", "T"}: true, {"a/b", ""}: true, {"a/...", ""}: true, {"a/b/...", ""}: true,
		{"a/b", "T.N"}: false, {"a", ""}: false, {"a/bc/...", ""}: false,
	} {
		if name.Covers(Name{"a/b", "T.M"}) != want {
			t.Errorf("%v: got %v", name, !want)
		}
	}
}

func TestAPathGoesWhereValuesGo(t *testing.T) {
	var g Graph
	typedtest.Load(t, `-- a.go --
package m
import "sync"
func send() {}
func idle() {}
func retry(f func()) { f() }
type Sink interface{ Put() }
type mail struct{}
func (mail) Put() { send() }
type null struct{}
func (null) Put() {}
type Getter interface{ Get() int }
type cache[T any] struct{}
func (cache[T]) Get() (none T) { return }
type Taker interface{ Take() }
type queue[T any] struct{}
func (queue[T]) Take(T) {}
var hook = send

func ByHelper() { retry(send) }
func OtherArgument() { retry(idle) }
func ByInterface() { Sink(mail{}).Put() }
func OtherType() { Sink(null{}).Put() }
func ByAnyType(s Sink) { s.Put() }
func ByGenericType(g Getter) { g.Get() }
func OtherSignature(t Taker) { t.Take() }
func ByExternalCode() { new(sync.Once).Do(send) }
func ByVariable() { hook() }
func ByReturnedLiteral() func() { return func() { send() } }
`, g.Add)
	for from, want := range map[string]bool{
		"ByHelper": true, "ByInterface": true, "ByAnyType": true, "ByExternalCode": true,
		"ByVariable": true, "ByReturnedLiteral": true, "Sink": true, "hook": true,
		"OtherArgument": false, "OtherType": false,
	} {
		if paths := g.Paths(Name{"m", from}, Name{"m", "send"}); len(paths) > 0 != want {
			t.Errorf("%s: got %v", from, paths)
		}
	}
	if len(g.Paths(Name{"m", "ByGenericType"}, Name{"m", "cache.Get"})) == 0 {
		t.Error("a generic type that can implement the interface is not reached")
	}
	if len(g.Paths(Name{"m", "OtherSignature"}, Name{"m", "queue.Take"})) > 0 {
		t.Error("a generic type that cannot implement the interface is reached")
	}
}
