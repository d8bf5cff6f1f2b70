package xpath

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// A builtin that takes no more than one argument gets the context node when it is given none.
type builtin struct {
	min, max int
	numeric  bool
	run      function
}

type function func(ev *evaluator, f focus, args []Value) Value

func findBuiltin(prefix, name string) *builtin {
	if prefix != "" {
		name = prefix + ":" + name
	}
	return builtins()[name]
}

var builtins = sync.OnceValue(func() map[string]*builtin {
	return map[string]*builtin{
		"last":          {0, 0, true, func(_ *evaluator, f focus, _ []Value) Value { return float64(f.size) }},
		"position":      {0, 0, true, func(_ *evaluator, f focus, _ []Value) Value { return float64(f.position) }},
		"count":         {1, 1, true, func(ev *evaluator, _ focus, args []Value) Value { return float64(len(ev.nodes(args[0]))) }},
		"id":            {1, 1, false, id},
		"local-name":    {0, 1, false, ofFirstNode(func(n *dom.Node) string { return n.Name })},
		"name":          {0, 1, false, ofFirstNode((*dom.Node).QualifiedName)},
		"namespace-uri": {0, 1, false, ofFirstNode((*dom.Node).URI)},

		"string":           {0, 1, false, ofValue(toString)},
		"concat":           {2, math.MaxInt, false, concat},
		"starts-with":      {2, 2, false, ofStrings(strings.HasPrefix)},
		"contains":         {2, 2, false, ofStrings(strings.Contains)},
		"substring-before": {2, 2, false, ofStrings(substringBefore)},
		"substring-after":  {2, 2, false, ofStrings(substringAfter)},
		"substring":        {2, 3, false, substring},
		"string-length":    {0, 1, true, ofValue(func(v Value) float64 { return float64(utf8.RuneCountInString(toString(v))) })},
		"normalize-space":  {0, 1, false, ofValue(func(v Value) string { return strings.Join(words(toString(v)), " ") })},
		"translate":        {3, 3, false, translate},

		"boolean": {1, 1, false, ofValue(toBool)},
		"not":     {1, 1, false, ofValue(func(v Value) bool { return !toBool(v) })},
		"true":    {0, 0, false, func(*evaluator, focus, []Value) Value { return true }},
		"false":   {0, 0, false, func(*evaluator, focus, []Value) Value { return false }},
		"lang":    {1, 1, false, lang},

		"number":  {0, 1, true, ofValue(toNumber)},
		"sum":     {1, 1, true, sum},
		"floor":   {1, 1, true, ofValue(func(v Value) float64 { return math.Floor(toNumber(v)) })},
		"ceiling": {1, 1, true, ofValue(func(v Value) float64 { return math.Ceil(toNumber(v)) })},
		"round":   {1, 1, true, ofValue(round)},

		"nokogiri-builtin:css-class":     {2, 2, false, ofStrings(hasClass)},
		"nokogiri-builtin:local-name-is": {1, 1, false, localNameIs},
	}
})

func ofValue[T any](fn func(Value) T) function {
	return func(_ *evaluator, _ focus, args []Value) Value { return fn(args[0]) }
}

func ofStrings[T any](fn func(a, b string) T) function {
	return func(_ *evaluator, _ focus, args []Value) Value { return fn(toString(args[0]), toString(args[1])) }
}

func ofFirstNode(fn func(*dom.Node) string) function {
	return func(ev *evaluator, _ focus, args []Value) Value {
		if nodes := ev.nodes(args[0]); len(nodes) > 0 {
			return fn(nodes[0])
		}
		return ""
	}
}

func isSpace(r rune) bool { return r < utf8.RuneSelf && dom.IsSpace(byte(r)) }

func words(s string) []string { return strings.FieldsFunc(s, isSpace) }

func id(_ *evaluator, f focus, args []Value) Value {
	wanted := words(toString(args[0]))
	if nodes, ok := args[0].(Nodes); ok {
		for _, n := range nodes {
			wanted = append(wanted, words(n.Text())...)
		}
	}
	var found Nodes
	for n := f.node.Doc.First; n != nil && len(wanted) > 0; n = n.Following(nil) {
		for attr := range n.Attr.Onward() {
			if value := attr.Text(); slices.Contains(wanted, value) && attr.IsID() {
				wanted = slices.DeleteFunc(wanted, func(w string) bool { return w == value })
				found = append(found, n)
			}
		}
	}
	return slices.Compact(found)
}

func concat(_ *evaluator, _ focus, args []Value) Value {
	var b strings.Builder
	for _, arg := range args {
		b.WriteString(toString(arg))
	}
	return b.String()
}

func substringBefore(s, separator string) string {
	return s[:max(strings.Index(s, separator), 0)]
}

func substringAfter(s, separator string) string {
	_, after, _ := strings.Cut(s, separator)
	return after
}

func round(v Value) float64 { return math.Floor(toNumber(v) + 0.5) }

func substring(_ *evaluator, _ focus, args []Value) Value {
	start, end := round(args[1]), math.Inf(1)
	if len(args) == 3 {
		end = start + round(args[2])
	}
	var b strings.Builder
	position := 1.0
	for _, r := range toString(args[0]) {
		if position >= start && position < end {
			b.WriteRune(r)
		}
		position++
	}
	return b.String()
}

func translate(_ *evaluator, _ focus, args []Value) Value {
	from, to := []rune(toString(args[1])), []rune(toString(args[2]))
	return strings.Map(func(r rune) rune {
		i := slices.Index(from, r)
		if i >= len(to) {
			return -1
		}
		if i >= 0 {
			return to[i]
		}
		return r
	}, toString(args[0]))
}

func lang(_ *evaluator, f focus, args []Value) Value {
	own, found := f.node.Lang()
	return found && vocabulary.HasPrefixFold(own+"-", vocabulary.Lower(toString(args[0]))+"-")
}

func sum(ev *evaluator, _ focus, args []Value) Value {
	total := 0.0
	for _, n := range ev.nodes(args[0]) {
		total += parseNumber(n.Text())
	}
	return total
}

// hasClass reports whether class stands in list between white space.
func hasClass(list, class string) bool {
	for at := range len(list) {
		rest, found := strings.CutPrefix(list[at:], class)
		if found && (at == 0 || dom.IsSpace(list[at-1])) && (rest == "" || dom.IsSpace(rest[0])) {
			return true
		}
	}
	return class == ""
}

func localNameIs(_ *evaluator, f focus, args []Value) Value { return f.node.Name == toString(args[0]) }
