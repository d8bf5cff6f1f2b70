package psych

import (
	"strings"

	"github.com/garv-vm/garv/internal/text/yaml"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A layout is the class for a kind of node, and the instance variables that it has.
type layout struct {
	class *object.Class
	shape object.ShapeID
	size  int
}

type layouts [yaml.Alias + 1]layout

var layoutsOf = vm.NewState[layouts]()

// The places of two variables in every layout.
const endLineSlot, endColumnSlot = 2, 3

func nodeLayouts(t *vm.Thread) *layouts {
	all := layoutsOf.Of(t.VM)
	if all[yaml.Scalar].class != nil {
		return all
	}
	of := func(class, variables string) layout {
		var names []*object.Symbol
		for name := range strings.FieldsSeq("@start_line @start_column @end_line @end_column " + variables) {
			names = append(names, object.Intern(name))
		}
		return layout{t.Builtin("Psych::Nodes::" + class), t.ShapeOf(names), len(names)}
	}
	const collection = "@anchor @tag @implicit @style @children"
	*all = layouts{
		yaml.DocumentStart: of("Document", "@version @tag_directives @implicit @children @implicit_end"),
		yaml.SequenceStart: of("Sequence", collection),
		yaml.MappingStart:  of("Mapping", collection),
		yaml.Scalar:        of("Scalar", "@value @anchor @tag @plain @quoted @style"),
		yaml.Alias:         of("Alias", "@anchor"),
	}
	return all
}

// An openNode is a document or a collection whose end has not come.
type openNode struct {
	node     Value
	slots    []Value
	children *object.Array
}

// readerEachDocument yields the trees that a Psych::TreeBuilder would make, without two Ruby calls for each event.
func readerEachDocument(t *vm.Thread, r *reader) (Value, error) {
	kinds := nodeLayouts(t)
	var open []openNode
	return r.parse(t, func(e *yaml.Event) error {
		switch e.Kind {
		case yaml.StreamStart, yaml.StreamEnd:
			return nil
		case yaml.DocumentEnd, yaml.SequenceEnd, yaml.MappingEnd:
			last := open[len(open)-1]
			open = open[:len(open)-1]
			last.slots[endLineSlot], last.slots[endColumnSlot] = object.Int(e.End.Line), object.Int(e.End.Column)
			if e.Kind != yaml.DocumentEnd {
				return t.Poll()
			}
			last.slots[len(last.slots)-1] = object.Bool(e.Implicit)
			_, err := t.Yield(last.node)
			return err
		}
		kind := &kinds[e.Kind]
		node := object.NewObject(kind.class)
		slots := r.appendFields(appendExtent(make([]Value, 0, kind.size), e), e)
		if len(open) > 0 {
			if err := t.Append(open[len(open)-1].children, node); err != nil {
				return err
			}
		}
		if e.Kind != yaml.Scalar && e.Kind != yaml.Alias {
			children := object.NewArray()
			slots = append(slots, children.Value())[:kind.size]
			open = append(open, openNode{node, slots, children})
		}
		node.Header().Furnish(kind.shape, slots)
		return nil
	})
}
