package mutate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Saved is a report, with the name of the file that it was read from.
type Saved struct {
	Name string
	*report.Report
}

// Merge joins the shards of one run, and reports those that are missing. A
// single report that is not a shard is returned as it is. The error is a [*report.UsageError].
func Merge(saved []Saved) (*report.Report, error) {
	if len(saved) == 1 && saved[0].Shard == nil {
		return saved[0].Report, nil
	}
	shards, err := arrange(saved)
	if err != nil {
		return nil, err
	}
	merged := report.New("mutate")
	merged.Mutation, merged.Mutants, merged.Sources = &report.Mutation{}, []report.Mutant{}, map[string]string{}
	longest := 0
	for i, shard := range shards {
		if shard == nil {
			what := fmt.Sprintf("shard %d/%d", i+1, len(shards))
			merged.NotChecked = append(merged.NotChecked, report.ShardMissing.About(what))
			merged.Problems = append(merged.Problems,
				"There is no report of "+what+". Run it, and give its file too. Until then, findings are only notes.")
			continue
		}
		absorb(merged, shard)
		longest = max(longest, len(shard.Mutants))
	}
	for turn := range longest { // as they were dealt
		for _, shard := range shards {
			if shard != nil && turn < len(shard.Mutants) {
				merged.Mutants = append(merged.Mutants, shard.Mutants[turn])
			}
		}
	}
	partial := slices.Contains(shards, nil)
	merged.Request.Narrowed = merged.Request.Narrowed || partial
	if conclude(merged); partial {
		// Whoever mends these findings must not think that they were all.
		for i := range merged.Findings {
			merged.Findings[i].Level = report.LevelNote
		}
		merged.Conclude()
	}
	return merged, nil
}

// MaxShards is the most that a run can be split into.
const MaxShards = 10000

// arrange returns each shard's report, or nil, in order.
func arrange(saved []Saved) ([]*report.Report, error) {
	var shards []*report.Report
	var planned Saved
	names := map[int]string{}
	for _, s := range saved {
		first := saved[0]
		if at := slices.IndexFunc(saved, func(s Saved) bool { return s.Tree != "" }); at >= 0 {
			first = saved[at]
		}
		switch {
		case s.Tree != first.Tree && s.Tree != "":
			return nil,
				report.Usagef("%s and %s are reports of different trees (%.12s and %.12s). Run every shard on the same files, "+
					"and keep the reports outside the repository or ignored", first.Name, s.Name, first.Tree, s.Tree)
		case s.Shard == nil || s.Command != "mutate" || s.Mutation == nil || s.Request == nil:
			return nil, report.Usagef(
				"%s is not the report of a shard, and only those can be merged; make them with mutate --shard K/N", s.Name)
		case s.Shard.Index < 1 || s.Shard.Index > s.Shard.Count || s.Shard.Count > MaxShards:
			return nil, report.Usagef("%s: there is no shard %d/%d", s.Name, s.Shard.Index, s.Shard.Count)
		case shards == nil:
			shards = make([]*report.Report, s.Shard.Count)
		case s.Shard.Count != len(shards):
			return nil, report.Usagef("%s is one of %d shards, and %s one of %d", saved[0].Name, len(shards), s.Name,
				s.Shard.Count)
		case shards[s.Shard.Index-1] != nil:
			return nil, report.Usagef("%s and %s are both shard %d/%d; give one of them", names[s.Shard.Index], s.Name,
				s.Shard.Index, len(shards))
		}
		if err := CheckMinScore(s.Request.MinScore); err != nil {
			return nil, report.Usagef("%s: %v, and run the shards again", s.Name, err)
		}
		// A shard that failed before it had its mutants has no plan, and a problem that says so.
		if planned.Report != nil && s.Shard.Plan != "" && s.Shard.Plan != planned.Shard.Plan {
			return nil, report.Usagef("%s and %s are shards of different runs; give each the same packages and flags",
				planned.Name, s.Name)
		} else if s.Shard.Plan != "" {
			planned = s
		} else if len(s.Problems) == 0 && !s.Incomplete {
			return nil, report.Usagef("%s: the shard has no plan", s.Name)
		}
		shards[s.Shard.Index-1], names[s.Shard.Index] = s.Report, s.Name
	}
	return shards, nil
}

// absorb adds all of a shard but its mutants.
func absorb(merged, shard *report.Report) {
	if shard.Shard.Plan != "" || merged.Request == nil {
		merged.Tree, merged.Request, merged.Accepted = shard.Tree, shard.Request, shard.Accepted
	}
	merged.Incomplete = merged.Incomplete || shard.Incomplete
	merged.Mutation.Rebuilt += shard.Mutation.Rebuilt
	merged.Mutation.Seconds += shard.Mutation.Seconds
	merged.Mutation.HangSeconds += shard.Mutation.HangSeconds
	maps.Copy(merged.Sources, shard.Sources)
	for _, problem := range shard.Problems {
		if !slices.Contains(merged.Problems, problem) {
			merged.Problems = append(merged.Problems, problem)
		}
	}
	for _, f := range shard.Findings {
		if f.Kind == "outside-service" &&
			!slices.ContainsFunc(merged.Findings, func(other report.Finding) bool { return other.ID == f.ID }) {
			merged.Findings = append(merged.Findings, f)
		}
	}
	if shard.Tests != nil && merged.Tests == nil {
		merged.Tests = []report.Test{}
	}
	for _, t := range shard.Tests {
		if at := slices.IndexFunc(merged.Tests, func(other report.Test) bool { return other.Name == t.Name }); at < 0 {
			merged.Tests = append(merged.Tests, t)
		} else if t.Status == "flaky" {
			merged.Tests[at].Status = t.Status
		}
	}
	for _, entry := range shard.NotChecked {
		if !slices.Contains(derived, entry.Code) {
			merged.NotChecked = withEntry(merged.NotChecked, entry)
		}
	}
}

// count finds the number in an entry that counts kills or mutants. Stored reports have it only there.
var count = regexp.MustCompile(`^(\D*)(\d+) (\w+?)s?$`)

// withEntry adds an entry unless it is there. Those that count something are summed.
func withEntry(list []report.NotChecked, entry report.NotChecked) []report.NotChecked {
	counts := entry.Code == report.KilledAlone.Code || entry.Code == report.UntrustedTest.Code
	at := slices.IndexFunc(list, func(other report.NotChecked) bool { return other.Code == entry.Code })
	if counts && at >= 0 {
		have, more := count.FindStringSubmatch(list[at].What), count.FindStringSubmatch(entry.What)
		if have != nil && more != nil {
			a, _ := strconv.Atoi(have[2]) // both are digits
			b, _ := strconv.Atoi(more[2])
			list[at].What = more[1] + report.Count(a+b, more[3])
			return list
		}
	}
	if slices.Contains(list, entry) {
		return list
	}
	return append(list, entry)
}
