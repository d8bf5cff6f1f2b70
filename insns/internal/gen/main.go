// Gen reads declarations.go in the current directory, and writes the opcodes,
// their table and the reference page.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

type instruction struct {
	name, goName, summary, sample string
	operands, pops, pushes        []field
}

type field struct{ name, kind string }

func main() {
	files, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(path, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the generated files by path, given the directory of package insns.
func generate(dir string) (map[string][]byte, error) {
	config := &packages.Config{Dir: dir, Mode: packages.LoadFiles | packages.NeedSyntax, BuildFlags: []string{"-tags=declarations"}}
	loaded, err := packages.Load(config, ".")
	if err != nil {
		return nil, err
	}
	var set []instruction
	for _, file := range loaded[0].Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body == nil {
				set = append(set, read(fn))
			}
		}
	}
	code, err := format.Source(opcodes(set))
	return map[string][]byte{
		filepath.Join(dir, "opcodes.go"):              code,
		filepath.Join(dir, "../docs/instructions.md"): reference(set),
	}, err
}

func read(fn *ast.FuncDecl) instruction {
	prose, sample, _ := strings.Cut(strings.TrimSpace(fn.Doc.Text()), "\n\n\t")
	words := strings.Fields(prose)
	in := instruction{
		name:    words[0],
		goName:  strings.ToUpper(fn.Name.Name[:1]) + fn.Name.Name[1:],
		summary: strings.Join(words, " "),
		sample:  strings.ReplaceAll(sample, "\n\t", "\n"),
		pushes:  fields(fn.Type.Results),
	}
	for _, f := range fields(fn.Type.Params) {
		switch f.kind {
		case "Value", "Values", "Args", "Rest":
			in.pops = append(in.pops, f)
		default:
			in.operands = append(in.operands, f)
		}
	}
	return in
}

// fields flattens a parameter list. A trailing underscore lets a result repeat a parameter's name.
func fields(list *ast.FieldList) (all []field) {
	if list == nil {
		return nil
	}
	for _, f := range list.List {
		for _, name := range f.Names {
			all = append(all, field{strings.TrimSuffix(name.Name, "_"), f.Type.(*ast.Ident).Name})
		}
	}
	return all
}

func (in instruction) picture() string {
	var words []string
	for i, side := range [][]field{in.pops, in.pushes} {
		if i > 0 {
			words = append(words, "--")
		}
		for _, f := range side {
			words = append(words, f.name+map[string]string{"Values": "...", "Args": "...", "Rest": "?"}[f.kind])
		}
	}
	return strings.Join(words, " ")
}

func size(values []field) string {
	n := map[string]int{}
	for _, f := range values {
		n[f.kind]++
	}
	return fmt.Sprintf("Size{%d, %d, %t, %t}", n["Value"], n["Values"], n["Args"] > 0, n["Rest"] > 0)
}

func opcodes(set []instruction) []byte {
	var b bytes.Buffer
	b.WriteString("// Code generated from declarations.go by internal/gen. DO NOT EDIT.\n\npackage insns\n\n")
	b.WriteString("// The instructions, each with the top of the stack before and after it.\nconst (\n")
	for i, in := range set {
		first := ""
		if i == 0 {
			first = " Opcode = iota"
		}
		fmt.Fprintf(&b, "%s%s // %s\n", in.goName, first, in.picture())
	}
	b.WriteString("\n// NumOpcodes is the number of instructions.\nNumOpcodes\n)\n\nvar descriptions = [NumOpcodes]description{\n")
	for _, in := range set {
		var kinds []string
		for _, f := range in.operands {
			kinds = append(kinds, f.kind)
		}
		fmt.Fprintf(&b, "%s: {%q, %q, %q, %q, []Operand{%s}, %s, %s},\n", in.goName, in.name, in.summary,
			in.picture(), in.sample, strings.Join(kinds, ", "), size(in.pops), size(in.pushes))
	}
	b.WriteString("}\n")
	return b.Bytes()
}

func reference(set []instruction) []byte {
	var b bytes.Buffer
	b.WriteString("<!-- Generated from insns/declarations.go by `go generate ./insns`. DO NOT EDIT. -->\n\n# Instructions\n\n")
	fmt.Fprintf(&b, "These are the %d instructions of YARV, as CRuby 4.0 has them. ", len(set))
	b.WriteString("A stack picture shows the top of the stack before and after `--`, with the topmost value last. " +
		"To see a sample's listing, give it to `disasm -e`.\n")
	for _, in := range set {
		fmt.Fprintf(&b, "\n## %s\n\n`%s`%s\n\n", in.name, in.name, strings.NewReplacer("*", `\*`, "`", "\\`", "<", `\<`).Replace(in.summary[len(in.name):]))
		var operands []string
		for _, f := range in.operands {
			operands = append(operands, fmt.Sprintf("`%s` (%s)", f.name, strings.ToLower(f.kind)))
		}
		if operands != nil {
			fmt.Fprintf(&b, "- Operands: %s\n", strings.Join(operands, ", "))
		}
		fmt.Fprintf(&b, "- Stack: `%s`\n", in.picture())
		if in.sample != "" {
			fmt.Fprintf(&b, "\n```ruby\n%s\n```\n", in.sample)
		}
	}
	return b.Bytes()
}
