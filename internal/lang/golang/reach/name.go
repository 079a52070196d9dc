// Package reach tells which functions of a Go program can lead to which.
package reach

import (
	"go/types"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A Name is that of something at the top of a package, or of a method.
// It stays the same across modules and build tags, which objects do not.
type Name struct {
	Package string
	Local   string // "Open" or "DB.Query"; empty for the whole package
}

// NameOf names an object.
func NameOf(o types.Object) Name {
	if o.Pkg() == nil {
		return Name{Local: o.Name()}
	} else if fn, ok := o.(*types.Func); ok {
		return Name{o.Pkg().Path(), typed.Short(fn.Origin())}
	}
	return Name{o.Pkg().Path(), o.Name()}
}

func (n Name) String() string { return strings.TrimSuffix(n.Package+"."+n.Local, ".") }

// Short leaves out the folders of the package's path.
func (n Name) Short() string { return n.String()[strings.LastIndexByte(n.Package, '/')+1:] }

// Covers reports whether a name is this one, or lies in the type, the package or the tree "path/..." that this names.
func (n Name) Covers(other Name) bool {
	if tree, ok := strings.CutSuffix(n.Package, "/..."); ok {
		return strings.HasPrefix(other.Package+"/", tree+"/")
	}
	return n.Package == other.Package && (n.Local == "" || strings.HasPrefix(other.Local+".", n.Local+"."))
}

var receiverMarks = regexp.MustCompile(`[(*)]`)

// Readings returns the ways in which a written name can be split, since a package's path may hold dots too.
// A method may be written "pkg.T.M", "pkg.(*T).M" or "(*pkg.T).M".
func Readings(written string) []Name {
	written = receiverMarks.ReplaceAllString(strings.TrimSpace(written), "")
	readings := []Name{{Package: written}}
	if strings.HasSuffix(written, "/...") {
		return readings
	}
	for at := len(written) - 1; at > strings.LastIndexByte(written, '/'); at-- {
		if written[at] == '.' && at > 0 && at < len(written)-1 {
			readings = append(readings, Name{written[:at], written[at+1:]})
		}
	}
	return readings
}
