package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// ProjectHere returns the one that the user stands in, for patterns that start there.
func (s *Survey) ProjectHere(ctx context.Context) ([]*load.Project, error) {
	p, err := load.Locate(ctx, s.Keeper, s.Dir)
	if err == nil && s.Tags != "" {
		p.BuildArgs = append(p.BuildArgs, "-tags="+s.Tags)
	}
	s.alone = true
	return []*load.Project{p}, err
}

// NoteUnread lists the files that a program was loaded without as not checked.
func (s *Survey) NoteUnread(whole *load.Whole) {
	for _, n := range whole.NotChecked {
		if slices.ContainsFunc(whole.Unbuilt, func(f *load.File) bool { return f.Rel == n.File }) {
			n.Reason = report.RulesOnly.With(n.Text)
		}
		if (s.alone || n.Code != report.OtherModule.Code) && n.Code != report.NotGo.Code && s.TouchedFile(n.File) {
			s.NoteFile(n.File, n.Reason)
		}
	}
}

// Load loads a project's code; see [load.LoadWhole].
func (s *Survey) Load(ctx context.Context, p *load.Project, patterns, also []string) (*load.Whole, error) {
	s.Observer.Stage("loading packages")
	whole, err := load.LoadWhole(ctx, p, s.Pool.Workers[0], s.Repo.Root, patterns, also)
	if broken, ok := errors.AsType[*target.BuildError](err); ok {
		err = fmt.Errorf("the code does not compile; fix that first:\n%w", broken)
	}
	return whole, err
}

// NoteOtherLanguages lists the source files that are not Go as not checked, by their types.
func (s *Survey) NoteOtherLanguages(reason report.Reason) {
	byType := map[string][]string{}
	for _, file := range s.Layout.Files {
		if language := source.LanguageOf(file); language != source.Data && language != source.Go && !strings.Contains("/"+file, "/testdata/") && s.TouchedFile(file) {
			byType[path.Ext(file)] = append(byType[path.Ext(file)], file)
		}
	}
	for _, extension := range slices.Sorted(maps.Keys(byType)) {
		s.NoteFiles(byType[extension], extension+" file", reason)
	}
}

// NoteFiles lists some files as not checked, or only counts them if they are many.
func (s *Survey) NoteFiles(files []string, noun string, reason report.Reason) {
	const mostNamed = 20
	if len(files) > mostNamed {
		s.Note(report.Count(len(files), noun), reason)
		return
	}
	for _, file := range files {
		s.NoteFile(file, reason)
	}
}

// TouchedFile is [Survey.Touched] for any line of a file.
func (s *Survey) TouchedFile(file string) bool { return s.Touched(Span{file, 0, lastLine}) }
