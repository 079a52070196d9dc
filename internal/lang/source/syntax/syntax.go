// Package syntax asks real parsers about Python and JavaScript: the project's own Python, and under node the
// Babel parser that ships with Plumbline.
//
// Each interpreter is started when it is first needed, and serves until this process ends. It reads a request
// from each line of its input and writes an [Answer] as a line. It runs none of the project's code.
package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
)

// An Answer is what a parser says of a text. Offsets are in bytes. It is shared, and must not be changed.
type Answer struct {
	Kinds         string          // a letter for each token, such as [Word]
	Offsets       []int           // the start and the end of each token
	Decls         []Decl          // the statements at the top of the file
	Types         []int           // the start and the end of each piece that only says what type something has
	Imports       []string        // the modules that it may load, also from inside functions
	Digest        string          // of its syntax tree, without positions, comments and types
	Tree          json.RawMessage // see [Project.Tree]
	Starts, Found bool            // see [Project.InLibrary]
	Error         string          // why it does not parse
}

// The kinds of tokens. The semicolons and last commas that mean nothing are left out.
const (
	Word      = 'w'
	Number    = 'n'
	Mark      = 'm'
	Quoted    = 'q' // a string or a template, with all that is inside it
	Regexp    = 'r'
	JSXText   = 'j'
	Markup    = 'u' // a line of a Vue or Svelte file, outside its scripts
	Comment   = 'c'
	Docstring = 'd' // these come after all other tokens
	Stop      = ';' // the end of a statement that the next could be taken to go on with; it has no width
	Line      = 'l' // the start of one of Python's logical lines; it has no width
	Indent    = '>'
	Dedent    = '<'
)

// A Decl is a statement in an outline. Package source documents the fields of the same names.
type Decl struct {
	Role         string // named, import, hook, test or group
	Start, End   int
	Name         string
	Title        *int // the offset of the token that names it, in place of Name
	Binds        []string
	Func         bool
	Params, Body int // offsets, or 0
	Parameters   []string
	Modules      []string
	Origins      []Origin
	Children     []Decl
}

// An Origin is what an import binds a name to.
type Origin struct {
	Name   string
	Module string
	Member string // what is taken from the module, or "" for the module itself
}

// A language says how to start a parser.
type language struct {
	needs    string                          // the interpreter, for a message
	programs func(root, dir string) []string // the interpreters to try for a folder, best first
	files    []fs.FS                         // the parser's own code
	flags    []string
	main     string
	unset    []string // the variables that would make the interpreter run or write something else
}

func languageOf(file string) *language {
	if path.Ext(file) == ".py" {
		return &python
	}
	return &javaScript
}

// A Project chooses the interpreter for each folder of a repository. It is safe for concurrent use.
type Project struct {
	Root string // without one, only the environment and PATH count

	mu     sync.Mutex
	chosen map[folder]func() (*server, error)
}

type folder struct {
	language *language
	dir      string
}

// Outline returns the tokens, declarations and imports of a text. The file's path is from the root.
func (p *Project) Outline(file string, text []byte) (*Answer, error) {
	return p.ask(request{"outline", path.Base(file), text}, file)
}

// Digest returns what is equal for two texts of a file that differ at most in comments, formatting and types.
func (p *Project) Digest(file string, text []byte) (string, error) {
	answer, err := p.ask(request{"digest", path.Base(file), text}, file)
	if err != nil {
		return "", err
	}
	return answer.Digest, nil
}

// Tree returns a text's syntax tree, in the form that package flow describes.
func (p *Project) Tree(file string, text []byte) (json.RawMessage, error) {
	answer, err := p.ask(request{"tree", path.Base(file), text}, file)
	if err != nil {
		return nil, err
	}
	return answer.Tree, nil
}

// InLibrary reports whether a dotted name starts in the standard library or the globals of a file's language,
// and whether it is found there.
func (p *Project) InLibrary(file, name string) (starts, found bool, err error) {
	answer, err := p.ask(request{"library", path.Base(file), []byte(name)}, file)
	if err != nil {
		return false, false, err
	}
	return answer.Starts, answer.Found, nil
}

type request struct {
	Want string `json:"want"`
	Name string `json:"name"`
	Text []byte `json:"text"` // in base64, and null if there is none
}

func (p *Project) ask(r request, file string) (*Answer, error) {
	s, err := p.serverFor(folder{languageOf(file), path.Dir(file)})
	if err != nil {
		return nil, err
	}
	answer, err := s.ask(r, p.Root)
	if err == nil && answer.Error != "" {
		return nil, fmt.Errorf("%s cannot parse it: %s", s.program, answer.Error)
	}
	return answer, err
}

func (p *Project) serverFor(f folder) (*server, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.chosen == nil {
		p.chosen = map[folder]func() (*server, error){}
	}
	if p.chosen[f] == nil {
		p.chosen[f] = sync.OnceValues(func() (*server, error) { return p.choose(f) })
	}
	return p.chosen[f]()
}

// servers holds a *server for each interpreter's path.
var servers sync.Map

// choose returns the first of a folder's interpreters that starts.
func (p *Project) choose(f folder) (*server, error) {
	failure := errors.New("none is on PATH")
	for _, name := range f.language.programs(p.Root, filepath.Join(p.Root, f.dir)) {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		entry, _ := servers.LoadOrStore(program, &server{language: f.language, program: program})
		s := entry.(*server)
		s.mu.Lock()
		failure = s.start(p.Root)
		s.mu.Unlock()
		if failure == nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("reading it takes %s: %w", f.language.needs, failure)
}
