package writer

import (
	"cmp"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

func capital(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

var testName = regexp.MustCompile(`\bTest\w*`)

// namesBeside returns those like a test's in a file's folder, also in the files that this build leaves out.
func (p *Project) namesBeside(file string) map[string]bool {
	names := map[string]bool{}
	for _, other := range p.Tree.In(path.Dir(file)) {
		if path.Ext(other) == ".go" {
			for _, name := range testName.FindAll(p.Tree.Text(other), -1) {
				names[string(name)] = true
			}
		}
	}
	return names
}

// nameFor returns a name for the test of a group, other than those that the package has or that have been given.
func nameFor(group []*newTest, given map[string]bool) string {
	t := group[0]
	about := "With" + t.trait()
	if t.trait() == "" || slices.ContainsFunc(group, func(other *newTest) bool { return other.trait() != t.trait() }) {
		about = either(t.relation == succeeds, "Succeeds", "Result")
	}
	endings := []string{"", about}
	switch {
	case t.relation == fails || t.relation == failsWith:
		endings = []string{t.topic, "InvalidInput"}
	case t.topic == "String": // which is only the way to see a value
		endings = []string{"", t.topic, about}
	case t.topic != "":
		endings = []string{t.topic, t.topic + about}
	case !slices.ContainsFunc(group, func(t *newTest) bool { return !t.atLimit }):
		endings = []string{"", "Boundary", about}
	}
	for more := ""; ; more += "More" {
		for _, ending := range endings {
			name := strings.TrimSuffix(t.stem+t.joint+more+ending, "_")
			if !t.taken[name] && !given[name] {
				given[name] = true
				return name
			}
		}
	}
}

// trait says what is special of a check's inputs, as in "EmptyName"; or returns "".
func (c *check) trait() string {
	for _, in := range c.inputs {
		name := either(len(in.name) > 2, capital(in.name), "Input")
		switch {
		case len(c.inputs) > 2: // any of them may be the point
		case in.text == `""` || strings.HasSuffix(in.text, "{}"):
			return "Empty" + name
		case in.text == "0":
			return "Zero" + name
		case strings.HasPrefix(in.text, "-"):
			return "Negative" + name
		}
	}
	return ""
}

var (
	conversion = regexp.MustCompile(`^\[\]byte\((.*)\)$`)
	collection = regexp.MustCompile(`^(?:map)?\[[\w.]*\][\w.]+\{(.*)\}$`)
	callLike   = regexp.MustCompile(`^"(\w+)\(.*\)"$`)
	nameColumn = regexp.MustCompile(`(?i)^(key|\.(test|case)?(name|desc|description|title|label|scenario|comment))$`)
)

// description says in a few words what some inputs are, as in "age 12, empty name".
func description(inputs []input) string {
	var words []string
	for _, in := range inputs {
		name, source := either(len(in.name) > 2, in.name+" ", ""), conversion.ReplaceAllString(in.text, "$1")
		switch text, err := strconv.Unquote(source); {
		case source == `""` || strings.HasSuffix(source, "{}"):
			words = append(words, strings.TrimSpace("empty "+name))
		case err == nil && strings.TrimSpace(text) == text:
			words = append(words, name+source[1:len(source)-1])
		default:
			words = append(words, name+collection.ReplaceAllString(source, "$1"))
		}
	}
	return strings.ReplaceAll(strings.Join(words, ", "), `"`, "'")
}

// subtestName names a check by the last call that prepares it, or else by its inputs.
func (b *body) subtestName() string {
	if b.lastStep != "" {
		return strings.ReplaceAll(b.fill("after "+b.lastStep), `"`, "'")
	}
	return cmp.Or(description(b.inputs), b.fill(b.label))
}

// setName names the row as the others are: by its inputs alone, or in words. If that is long, its result serves.
func (m *match) setName() {
	const longestName = 50
	t := m.table
	for _, column := range t.topColumns() {
		_, filled := m.cells[column.name]
		if filled || !nameColumn.MatchString(column.name) || !typed.IsBasic(column.typ, types.IsString) {
			continue
		}
		echoes, all := 0, ""
		for _, old := range t.literal.Elts {
			if cell := t.cell(old, column.name); cell != nil {
				name := strings.ToLower(strings.Trim(t.Text(cell), "\"`"))
				echoes, all = echoes+either(strings.Count(strings.ToLower(t.Text(old)), name) > 1, 1, 0), all+name
			}
		}
		name, inputs := description(m.inputs), strings.ReplaceAll(strings.Join(textsOf(m.inputs), ", "), `"`, "")
		if model := t.cell(m.model, column.name); model != nil && callLike.MatchString(t.Text(model)) {
			name = callLike.FindStringSubmatch(t.Text(model))[1] + "(" + inputs + ")"
		} else if 2*echoes >= len(t.literal.Elts) && !slices.Contains(textsOf(m.inputs), `""`) {
			name = inputs
		} else if !strings.Contains(all, " ") && strings.Contains(all, "_") {
			name = strings.NewReplacer(", ", "_", " ", "_").Replace(name)
		}
		if result, err := strconv.Unquote(m.example.Text(m.example.want)); len(name) > longestName && err == nil {
			name = cmp.Or(result, name)
		}
		m.cells[column.name] = strconv.Quote(name)
	}
}
