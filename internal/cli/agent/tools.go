package agent

import (
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumbline-dev/plumbline/internal/report/format"
)

func (s server) addTools() {
	addTool[checkInput](s, "check", "Run all that applies to this branch's change, committed or not, and give one "+
		"verdict: whether its tests fail without it, "+
		"whether its code can break unnoticed, and whether required checks and reviews are owed. It changes no file.")
	addTool[mutateInput](s, "mutate",
		"Break Go, Python or TypeScript in small ways, in a copy, and report each break that no test notices.")
	serveTool[suggestInput](s, &mcp.Tool{
		Name: "suggest",
		Description: "Write the tests that check or mutate found missing, each proven to pass on the code and to fail " +
			"with its mutant. By default it takes the lines that this branch writes, or with none all code. " +
			"It returns a patch, and changes no file unless write is set. " + format.CheckTheValues,
		// With write it changes files, and then only adds lines.
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: false, DestructiveHint: new(false)},
	})
	addTool[showInput](s, "show", "Show one finding or mutant in full: its diff, its tests, and its evidence.")
	addTool[proveInput](s, "prove", "Show that the tests which this branch adds or alters fail on the old code, each for "+
		"its own reason, and that each hunk is needed by some test.")
	addTool[probeInput](s, "probe", "Make one edit of your own in a copy, and see whether the tests catch it. With no "+
		"edit, run the probes of plumbline.toml.")
	addTool[gateInput](s, "gate_status", "Tell which required checks have passed on the files as they are, and which are "+
		"still owed. It runs nothing.")
}

// Where is what all tools take.
type Where struct {
	Dir string `json:"dir,omitempty" jsonschema:"the folder to work in; by default the one that the server was started in"`
}

func (w Where) folder() string { return w.Dir }

// text returns a flag for each value that is not empty. The sign keeps a value from being read as another flag.
func text(name string, values ...string) (flags []string) {
	for _, value := range values {
		if value != "" {
			flags = append(flags, "--"+name+"="+value)
		}
	}
	return flags
}

func set(name string, on bool) []string {
	if on {
		return []string{"--" + name}
	}
	return nil
}

type checkInput struct {
	Where
	Base   string `json:"base,omitempty" jsonschema:"the revision to compare with; by default the default branch"`
	Fix    bool   `json:"fix,omitempty" jsonschema:"the change is meant to alter what the code does, so some test must fail without it"`
	Budget string `json:"budget,omitempty" jsonschema:"stop after about this long, such as 2m, having done the most telling work first"`
	Tags   string `json:"tags,omitempty" jsonschema:"Go's build tags"`
	Skip   string `json:"skip,omitempty" jsonschema:"a pattern of tests to leave out"`
}

func (in checkInput) args() []string {
	return slices.Concat([]string{"check"}, text("base", in.Base), set("fix", in.Fix), text("budget", in.Budget),
		text("tags", in.Tags), text("skip", in.Skip))
}

type mutateInput struct {
	Where
	Packages  []string `json:"packages,omitempty" jsonschema:"Go packages, folders or files; by default all"`
	Since     string   `json:"since,omitempty" jsonschema:"use only the lines changed since the merge base with this revision"`
	Operators []string `json:"operators,omitempty" jsonschema:"use only the operators of these names"`
	Budget    string   `json:"budget,omitempty" jsonschema:"stop after about this long, such as 2m"`
	Tags      string   `json:"tags,omitempty" jsonschema:"Go's build tags"`
	Skip      string   `json:"skip,omitempty" jsonschema:"a pattern of tests to leave out"`
}

func (in mutateInput) args() []string {
	return slices.Concat([]string{"mutate"}, text("since", in.Since), text("operators", in.Operators...),
		text("budget", in.Budget), text("tags", in.Tags), text("skip", in.Skip), []string{"--"}, in.Packages)
}

type suggestInput struct {
	Where
	IDs      []string `json:"ids,omitempty" jsonschema:"only for the findings or mutants with these ids"`
	Packages []string `json:"packages,omitempty" jsonschema:"instead of ids: Go packages, folders or files; . for all"`
	Base     string   `json:"base,omitempty" jsonschema:"take the lines written since the merge base with this revision"`
	Write    bool     `json:"write,omitempty" jsonschema:"add the tests to the test files"`
	Tags     string   `json:"tags,omitempty" jsonschema:"Go's build tags"`
	Skip     string   `json:"skip,omitempty" jsonschema:"a pattern of tests to leave out"`
}

func (in suggestInput) args() []string {
	return slices.Concat([]string{"suggest"}, text("base", in.Base), set("write", in.Write), text("tags", in.Tags),
		text("skip", in.Skip), []string{"--"}, in.IDs, in.Packages)
}

type showInput struct {
	Where
	ID  string `json:"id" jsonschema:"the id of a finding or a mutant, or the start of it"`
	Run bool   `json:"run,omitempty" jsonschema:"judge it again, on a plain build; it then fails if it survives"`
}

func (in showInput) args() []string {
	return slices.Concat([]string{"show"}, set("run", in.Run), []string{"--", in.ID})
}

type proveInput struct {
	Where
	Base     string `json:"base,omitempty" jsonschema:"the revision to compare with; by default the default branch"`
	Run      string `json:"run,omitempty" jsonschema:"use only the tests whose names match this pattern"`
	Red      bool   `json:"red,omitempty" jsonschema:"the code is not written yet: each test must fail now"`
	Refactor bool   `json:"refactor,omitempty" jsonschema:"the tests must pass on both sides"`
	Frozen   string `json:"frozen,omitempty" jsonschema:"no test of this revision may have been changed, skipped or removed"`
	Tags     string `json:"tags,omitempty" jsonschema:"Go's build tags"`
}

func (in proveInput) args() []string {
	return slices.Concat([]string{"prove"}, text("base", in.Base), text("run", in.Run), set("red", in.Red),
		set("refactor", in.Refactor), text("frozen", in.Frozen), text("tags", in.Tags))
}

type probeInput struct {
	Where
	File    string   `json:"file,omitempty" jsonschema:"the file to edit, from dir"`
	Find    string   `json:"find,omitempty" jsonschema:"the text to replace, which must occur once"`
	Replace *string  `json:"replace,omitempty" jsonschema:"the text to put there, which may be empty"`
	Red     []string `json:"red,omitempty" jsonschema:"tests that must turn red; by default some passing test must"`
	Green   []string `json:"green,omitempty" jsonschema:"tests that must be green"`
	Name    string   `json:"name,omitempty" jsonschema:"with no edit, run only the configured probe of this name"`
	Tags    string   `json:"tags,omitempty" jsonschema:"Go's build tags"`
}

func (in probeInput) args() []string {
	args := slices.Concat([]string{"probe"}, text("file", in.File), text("find", in.Find), text("red", in.Red...),
		text("green", in.Green...), text("name", in.Name), text("tags", in.Tags))
	if in.Replace != nil {
		args = append(args, "--replace="+*in.Replace)
	}
	return args
}

type gateInput struct {
	Where
	Revision string `json:"revision,omitempty" jsonschema:"a commit; by default the files on disk"`
}

func (in gateInput) args() []string {
	if in.Revision == "" {
		return []string{"gate", "status"}
	}
	return []string{"gate", "status", "--", in.Revision}
}
