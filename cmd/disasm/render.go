package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/tools/listing"
	"github.com/garv-vm/garv/iseq"
)

// A program is source, assembly, or the contents of a compiled file.
type program struct {
	text   []byte
	path   string
	inline bool
}

func (r *request) read(stdin io.Reader) (p program, err error) {
	switch {
	case r.lines != nil:
		p = program{[]byte(strings.Join(r.lines, "")), "-e", true}
	case len(r.files) == 0 || r.files[0] == "-":
		p.path = "-"
		p.text, err = io.ReadAll(stdin)
	default:
		p.path = r.files[0]
		p.text, err = os.ReadFile(p.path)
	}
	return p, err
}

func (p program) load(off compiler.Passes) (*asm.Program, error) {
	return asm.Load(p.text, compiler.Options{Path: p.path, Inline: p.inline, Disable: off})
}

func (p program) compile(off compiler.Passes) (*iseq.ISeq, error) {
	loaded, err := p.load(off)
	if err != nil {
		return nil, err
	}
	return loaded.ISeq, nil
}

// dump lists source exactly as ruby --dump=insns does.
func (p program) dump() (string, error) {
	result, err := compiler.Compile(p.text, compiler.Options{Path: p.path, Inline: p.inline, ListInterned: true})
	if err != nil {
		return "", err
	}
	return disasm.Dump(result.ISeq, result.Interned), nil
}

func (r *request) render(stdin io.Reader) (string, error) {
	if r.view == "insn" {
		return listing.Instruction(r.insn, func(source []byte) (*iseq.ISeq, error) { return program{text: source}.compile(0) })
	}
	p, err := r.read(stdin)
	if err != nil {
		return "", err
	}
	compiled := iseq.IsEncoded(p.text) || asm.IsAssembly(p.path)
	if compiled && (r.noOpt || r.view == "passes" || r.view == "ast") {
		return "", fmt.Errorf("%s is compiled; --ast, --passes and --no-opt need source", p.path)
	}
	if r.view == "ast" {
		parsed, err := syntax.Parse(p.text, syntax.Options{File: p.path, MainScript: true, Inline: p.inline})
		if err != nil {
			return "", err
		}
		return listing.Tree(parsed), nil
	}
	if r.view == "" && r.only == "" && !r.noOpt && !compiled {
		return p.dump()
	}
	var off compiler.Passes
	if r.noOpt {
		off = compiler.AllPasses
	}
	loaded, err := p.load(off)
	if err != nil {
		return "", err
	}
	if r.view == "asm" {
		return asm.Format(loaded)
	}
	root := loaded.ISeq
	if r.view == "" && r.only == "" {
		return disasm.Text(root), nil
	}
	sequences := listing.Only(root, r.only)
	if len(sequences) == 0 {
		return "", fmt.Errorf("nothing is labelled %q; there are: %s", r.only, labels(root))
	}
	switch r.view {
	case "explain":
		return listing.Explain(sequences, string(loaded.Source)), nil
	case "passes":
		return listing.Passes(func(off compiler.Passes) ([]*iseq.ISeq, error) {
			root, err := p.compile(off)
			if err != nil {
				return nil, err
			}
			return listing.Only(root, r.only), nil
		})
	case "notation":
		return listing.Classic(sequences), nil
	case "json":
		return listing.JSON(sequences)
	case "cfg":
		return listing.Graph(sequences), nil
	}
	return listing.Plain(sequences), nil
}

func labels(root *iseq.ISeq) string {
	var names []string
	for _, s := range listing.All(root) {
		names = append(names, s.Label)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
