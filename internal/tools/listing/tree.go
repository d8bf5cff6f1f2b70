package listing

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
)

// The names of syntax.Flags, from the lowest bit.
var nodeFlags = strings.Fields(`newline static_literal safe_navigation variable_call attribute_write ignore_visibility
	contains_forwarding contains_keywords contains_keyword_splat contains_splat contains_multiple_splats
	forced_utf8_encoding forced_binary_encoding forced_us_ascii_encoding frozen mutable
	ignore_case extended multi_line once euc_jp ascii_8bit windows_31j utf_8
	literal experimental_everything experimental_copy symbol_keys exclude_end begin_modifier repeated_parameter multiple_statements`)

// Tree shows a syntax tree, a node to a line:
//
//	CallNode (1,0)-(1,3) name="p" [newline ignore_visibility]
//	  arguments: ArgumentsNode (1,2)-(1,3)
//	    arguments[0]: IntegerNode (1,2)-(1,3) value=1 [static_literal]
func Tree(parsed *syntax.Result) string {
	var p page
	p.node(parsed.Lines, "", parsed.Program, 0)
	return p.String()
}

// Deeper nodes give their depth as a number, or a long chain of calls would take quadratic space.
const maxIndent = 60

func (p *page) node(lines *syntax.Lines, role string, n syntax.Node, depth int) {
	type child struct {
		role string
		node syntax.Node
	}
	var children []child
	var facts, flags []string
	v := reflect.ValueOf(n).Elem()
	for _, field := range reflect.VisibleFields(v.Type()) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, value := snakeCase(field.Name), v.FieldByIndex(field.Index)
		if kind := value.Kind(); (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice) && value.IsNil() {
			continue
		}
		switch x := value.Interface().(type) {
		case syntax.Span, syntax.Flags:
		case syntax.Node:
			children = append(children, child{name + ": ", x})
		case string, []string:
			facts = append(facts, fmt.Sprintf(" %s=%q", name, x))
		case *big.Int:
			if name == "big" {
				name, facts = "value", nil
			}
			facts = append(facts, fmt.Sprintf(" %s=%v", name, x))
		default:
			if value.Kind() != reflect.Slice {
				facts = append(facts, fmt.Sprintf(" %s=%v", name, x))
				continue
			}
			for i := range value.Len() {
				if item, ok := value.Index(i).Interface().(syntax.Node); ok {
					children = append(children, child{fmt.Sprintf("%s[%d]: ", name, i), item})
				}
			}
		}
	}
	for bit, name := range nodeFlags {
		if n.Has(1 << bit) {
			flags = append(flags, name)
		}
	}
	if flags != nil {
		facts = append(facts, fmt.Sprint(" ", flags))
	}
	indent := strings.Repeat("  ", min(depth, maxIndent))
	if depth > maxIndent {
		indent += fmt.Sprintf("<%d> ", depth)
	}
	line, column := lines.Position(n.Span().Start)
	endLine, endColumn := lines.Position(n.Span().End)
	p.line("%s%s%s (%d,%d)-(%d,%d)%s", indent, role, v.Type().Name(), line, column, endLine, endColumn, strings.Join(facts, ""))
	for _, c := range children {
		p.node(lines, c.role, c.node, depth+1)
	}
}

func snakeCase(name string) string {
	var out []byte
	for i, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' && i > 0 {
			out = append(out, '_')
		}
		out = append(out, c)
	}
	return strings.ToLower(string(out))
}
