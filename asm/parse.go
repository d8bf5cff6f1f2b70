package asm

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A parser reads the text line by line. Names may be used before they are
// defined, so each use leaves a link, and those are resolved at the end.
type parser struct {
	scanner
	path    string
	lines   []string
	offset  int // of the present line in the text
	opcodes map[string]insns.Opcode
	nesting int

	scope   *scope // the innermost open one
	all     []*scope
	scopes  map[*iseq.ISeq]*scope
	links   []link
	data    *strings.Builder
	foreign bool // lines and spans are those of the source that .file names
}

// A scope is a sequence that is being read.
type scope struct {
	*iseq.ISeq
	name     string
	parent   *scope
	depth    int
	children map[string]*scope
	labels   map[string]int
	slots    map[string]int // the first local of each name
	used     bool

	given       map[string]bool // the directives that may stand only once
	flags       iseq.ParamFlags // from .flags
	givenCaches map[int]bool    // the instructions that number their cache

	// Where in the text things stand.
	line                  int
	insnLines, catchLines []int
}

type link struct {
	line    int
	resolve func()
}

func (p *parser) later(resolve func()) { p.links = append(p.links, link{p.line, resolve}) }

func (s *scope) lineOf(flaw *iseq.Flaw) int {
	switch {
	case flaw.Insn >= 0:
		return s.insnLines[flaw.Insn]
	case flaw.Catch >= 0:
		return s.catchLines[flaw.Catch]
	}
	return s.line
}

func (p *parser) errorAt(line int, message string) *Error {
	return &Error{Path: p.path, Line: line, Message: message, Text: strings.TrimSpace(p.lines[line-1])}
}

func (p *parser) parse() (program *Program, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case mistake:
			err = p.errorAt(reason.line, reason.message)
		default:
			panic(reason)
		}
	}()
	p.line, p.opcodes = 1, opcodesByName()
	root := p.open(&iseq.ISeq{Type: iseq.Main, Path: p.path, Encoding: iseq.UTF8}, "")
	for i, text := range p.lines {
		p.scanner = scanner{i + 1, text}
		p.statement()
		if !p.atEnd() {
			p.expected("the end of the line")
		}
		p.offset += len(text) + 1
	}
	if p.scope != root {
		p.line = p.scope.line
		p.fail("this .%s has no .end", p.scope.Type)
	}
	p.close()
	for _, link := range p.links {
		p.line = link.line
		link.resolve()
	}
	for _, s := range p.all {
		p.complete(s)
	}
	program = &Program{ISeq: root.ISeq}
	if p.data != nil {
		program.Data = new(p.data.String())
	}
	return program, nil
}

func (p *parser) statement() {
	for label := p.key(); label != ""; label = p.key() {
		if _, known := p.scope.labels[label]; known {
			p.fail("the label %s is already defined", label)
		}
		p.scope.labels[label] = len(p.scope.Insns)
	}
	switch {
	case p.atEnd():
	case p.attached("."):
		p.directive(p.span(isWordChar))
	default:
		p.instruction()
	}
}

func (p *parser) open(code *iseq.ISeq, name string) *scope {
	s := &scope{ISeq: code, name: name, parent: p.scope, line: p.line,
		children: map[string]*scope{}, labels: map[string]int{}, slots: map[string]int{}, given: map[string]bool{}, givenCaches: map[int]bool{}}
	s.FirstLine, s.Range.StartLine = p.line, p.line
	p.scope, p.all, p.scopes[code] = s, append(p.all, s), s
	return s
}

func (p *parser) close() {
	s := p.scope
	if !s.given["range"] {
		s.Range.EndLine, s.Range.EndColumn = p.line, len(p.lines[p.line-1])
	}
	if !s.given["firstline"] {
		s.FirstLine = s.Range.StartLine
	}
	if s.Params.Has(iseq.HasOpt) && !s.given["body"] {
		p.line = s.line
		p.fail("optional parameters need .body LABEL, which says where to start when all are given")
	}
	p.scope = s.parent
}

// complete fills in what the text has left out. It has done so for the parent.
func (p *parser) complete(s *scope) {
	if s.parent != nil && !s.used {
		p.line = s.line
		p.fail("no instruction or catch entry uses %s", s.name)
	}
	if !s.given["label"] {
		s.Label = defaultLabel(s.ISeq, s.name)
	}
	if !s.given["baselabel"] {
		s.BaseLabel = defaultBaseLabel(s.ISeq)
	}
	s.Params.Flags = defaultFlags(s.ISeq, s.Params.Flags)
	if s.given["flags"] {
		s.Params.Flags = s.flags
	}
	if !s.given["stack"] {
		s.StackMax = defaultStack(s.ISeq)
	}
	numbers, caches := defaultCaches(s.ISeq)
	if !s.given["caches"] {
		s.Caches = caches
	}
	for i := range s.Insns {
		if cacheKind(s.Insns[i].Op) != noCache && !s.givenCaches[i] {
			s.Insns[i].A = numbers[i]
		}
	}
}

var childTypes = []iseq.Type{iseq.Method, iseq.Block, iseq.Class, iseq.Rescue, iseq.Ensure, iseq.Plain}

func (p *parser) directive(name string) {
	s := p.scope
	if i := slices.IndexFunc(childTypes, func(t iseq.Type) bool { return t.String() == name }); i >= 0 {
		p.child(childTypes[i])
		return
	}
	switch name {
	case "end":
		if s.parent == nil {
			p.fail("there is nothing to end")
		}
		p.close()
	case "locals":
		for more := true; more; more = p.accept(",") {
			s.declare(p.localName())
		}
	case "catch":
		p.catchEntry()
	case "data":
		if p.data == nil {
			p.data = new(strings.Builder)
		}
		p.data.WriteString(p.quoted())
	default:
		if s.given[name] {
			p.fail("this scope already has .%s", name)
		}
		s.given[name] = true
		p.setting(name)
	}
}

// setting reads a directive that stands at most once in a scope.
func (p *parser) setting(name string) {
	s := p.scope
	if (name == "file" || name == "encoding" || name == "top") && (len(s.Insns) > 0 || len(p.all) > 1) {
		p.fail(".%s belongs at the start of the file", name)
	}
	switch name {
	case "top":
		s.Type = iseq.Top
	case "file":
		s.Path, p.foreign = p.quoted(), true
		if p.accept(",") {
			s.RealPath = p.quoted()
		}
	case "encoding":
		s.Encoding = p.encoding()
	case "label":
		s.Label = p.quoted()
	case "baselabel":
		s.BaseLabel = p.quoted()
	case "range":
		p.integers(&s.Range.StartLine, &s.Range.StartColumn, &s.Range.EndLine, &s.Range.EndColumn)
	case "firstline":
		p.integers(&s.FirstLine)
	case "stack":
		p.integers(&s.StackMax)
	case "caches":
		p.integers(&s.Caches.Ivars, &s.Caches.Cvars, &s.Caches.Onces, &s.Caches.Constants)
	case "flags":
		s.flags = iseq.ParamFlags(p.flagSet(paramFlags))
	case "body":
		if !s.Params.Has(iseq.HasOpt) {
			p.fail(".body goes with optional parameters")
		}
		p.target(func(i int) { s.Params.OptEntries[s.Params.Opt()] = i })
	default:
		p.fail("there is no directive .%s", name)
	}
}

// flagSet reads flags that all have names.
func (p *parser) flagSet(v vocabulary) int {
	n := p.number(v)
	if _, rest := v.split(n); rest != 0 {
		p.fail("%d is none of %s", rest, v)
	}
	return n
}

func (p *parser) integers(fields ...*int) {
	for i, field := range fields {
		if i > 0 {
			p.expect(",")
		}
		*field = p.integer("a number")
	}
}

// child reads the line that opens a scope inside the present one.
func (p *parser) child(kind iseq.Type) {
	parent, name := p.scope, p.scopeName()
	if parent.children[name] != nil || name == "nil" {
		p.fail("the name %s is already in use here", name)
	}
	if parent.depth >= maxNesting {
		p.fail("scopes are nested more than %d deep", maxNesting)
	}
	s := p.open(&iseq.ISeq{Type: kind, Parent: parent.ISeq, Path: parent.Path, RealPath: parent.RealPath, Encoding: parent.Encoding}, name)
	parent.children[name], s.depth = s, parent.depth+1
	if kind == iseq.Rescue || kind == iseq.Ensure {
		s.declare("$!")
	}
	if p.accept("(") {
		p.parameters()
	}
}

func (p *parser) scopeName() string {
	p.sees("")
	return p.methodName()
}

// target reads a label, and later gives its instruction to set.
func (p *parser) target(set func(int)) {
	s, label := p.scope, p.word()
	if label == "" {
		p.expected("a label")
	}
	p.later(func() {
		i, known := s.labels[label]
		if !known {
			p.fail("there is no label %s in this scope", label)
		}
		set(i)
	})
}

// sequence reads the name of a child or nil, and later gives any child to set.
func (p *parser) sequence(set func(*iseq.ISeq)) {
	s, name := p.scope, p.scopeName()
	if name == "nil" {
		return
	}
	p.later(func() {
		child := s.children[name]
		if child == nil {
			p.fail("there is no method, block, class or clause called %s directly inside this scope", name)
		}
		child.used = true
		set(child.ISeq)
	})
}

// catchEntry reads what follows .catch, as in: rescue from...to, cont: done, iseq: handler, sp: 1
func (p *parser) catchEntry() {
	s, n := p.scope, len(p.scope.Catch)
	var entry iseq.CatchEntry
	for name := p.word(); entry.Type.String() != name; entry.Type++ {
		if entry.Type == iseq.CatchNext {
			p.fail("a catch entry is for rescue, ensure, retry, break, redo or next")
		}
	}
	p.target(func(i int) { s.Catch[n].Start = i })
	p.expect("...")
	p.target(func(i int) { s.Catch[n].End = i })
	var keys []string
	for p.accept(",") {
		switch key := p.newKey(&keys); key {
		case "cont":
			p.target(func(i int) { s.Catch[n].Cont = i })
		case "iseq":
			p.sequence(func(child *iseq.ISeq) { s.Catch[n].ISeq = child })
		case "sp":
			entry.SP = p.integer("a depth of the stack")
		default:
			p.fail("a catch entry has cont:, iseq: and sp: after its range")
		}
	}
	if !slices.Contains(keys, "cont") {
		p.fail("a catch entry needs cont: LABEL, which says where to go on")
	}
	if !p.foreign { // the compiler does leave such entries, when it drops their code
		p.later(func() {
			if s.Catch[n].End < s.Catch[n].Start {
				p.fail("the range ends before it starts")
			}
		})
	}
	s.Catch, s.catchLines = append(s.Catch, entry), append(s.catchLines, p.line)
}

// newKey reads a key, if there is one, and adds it to those of the line.
func (p *parser) newKey(keys *[]string) string {
	key := p.key()
	if key != "" && slices.Contains(*keys, key) {
		p.fail("%s: stands twice", key)
	}
	*keys = append(*keys, key)
	return key
}
