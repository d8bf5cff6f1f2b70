package kernel

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A parameter is one row of Method#parameters. Its name may be empty.
type parameter struct{ kind, name string }

// A signature is how a method or Proc may be called.
type signature struct {
	code  *iseq.ISeq // nil if it is not written in Ruby
	arity int
}

func (s signature) parameters(lambda bool) []parameter {
	if s.code == nil {
		if s.arity < 0 {
			return append(slices.Repeat([]parameter{{kind: "req"}}, -s.arity-1), parameter{kind: "rest"})
		}
		return slices.Repeat([]parameter{{kind: "req"}}, s.arity)
	}
	params := &s.code.Params
	if params.Has(iseq.Forwardable) {
		return []parameter{{"rest", "*"}, {"keyrest", "**"}, {"block", "&"}}
	}
	var list []parameter
	add := func(kind string, first, count int) {
		for _, name := range s.code.Locals[first : first+count] {
			if name == "<it>" {
				name = ""
			}
			list = append(list, parameter{kind, name})
		}
	}
	required := "opt"
	if lambda {
		required = "req"
	}
	add(required, 0, params.Lead)
	add("opt", params.Lead, params.Opt())
	if params.Has(iseq.HasRest) {
		add("rest", params.RestIndex, 1)
	}
	add(required, params.PostStart, params.Post)
	if params.Has(iseq.AcceptsNoKwarg) {
		list = append(list, parameter{kind: "nokey"})
	}
	if keywords := params.Keywords; params.Has(iseq.HasKw) {
		first := keywords.BitsIndex - len(keywords.Names)
		add("keyreq", first, keywords.Required)
		add("key", first+keywords.Required, len(keywords.Names)-keywords.Required)
	}
	if params.Has(iseq.HasKwRest) {
		add("keyrest", params.Keywords.RestIndex, 1)
	}
	if params.Has(iseq.HasBlock) {
		add("block", params.BlockIndex, 1)
	}
	return list
}

// describe returns the result of parameters. body is the Proc or the Definition's body.
func (s signature) describe(lambda bool, body any) Value {
	list := s.parameters(lambda)
	if vm.IsRuby2Keywords(body) {
		list = slices.Insert(list, 1+slices.IndexFunc(list, func(p parameter) bool { return p.kind == "rest" }), parameter{"keyrest", "**"})
	}
	rows := object.NewArray()
	for _, p := range list {
		row := object.NewArray(symbol(p.kind))
		if p.name != "" {
			enc, _ := charset.Find(string(s.code.Encoding))
			row.Push(object.InternIn(p.name, enc).Value())
		}
		rows.Push(row.Value())
	}
	return rows.Value()
}

// String gives the parameters as Method#inspect shows them.
func (s signature) String() string {
	var parts []string
	for _, p := range s.parameters(true) {
		name := strings.TrimLeft(p.name, "*&")
		if name == "" && (p.kind == "req" || p.kind == "opt") {
			name = "_"
		}
		form := map[string]string{"req": "%", "opt": "%=...", "rest": "*%", "keyreq": "%:", "key": "%: ...", "keyrest": "**%", "block": "&%", "nokey": "**nil"}[p.kind]
		parts = append(parts, strings.Replace(form, "%", name, 1))
	}
	text := strings.Join(parts, ", ")
	if text == "*, **, &" {
		return "(...)"
	}
	if before, forwards := strings.CutSuffix(text, "*, **, &"); forwards {
		text = before + "*, ..."
	}
	return "(" + text + ")"
}

func (s signature) sourceLocation() Value {
	if s.code == nil {
		return object.Nil
	}
	return pair(object.Str(s.code.Path), object.Int(s.code.FirstLine))
}

// Parameters returns what Method#parameters would for code, or if that is nil, for a Go method of that arity.
func Parameters(code *iseq.ISeq, arity int, lambda bool) Value {
	return signature{code, arity}.describe(lambda, nil)
}
