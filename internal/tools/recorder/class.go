package recorder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A table is the method table of a class, as last recorded.
type table struct {
	stamp uint64
	rows  map[*object.Symbol]*object.MethodEntry
}

// readTable records the rows that have come, changed or gone. An entry never changes, so its address tells.
func (r *Recorder) readTable(class *object.Class, as *tracked) {
	var stamp uint64
	for _, entry := range class.OwnMethods() {
		stamp = 31*stamp + uint64(uintptr(unsafe.Pointer(entry)))
	}
	if stamp == as.methods.stamp {
		return
	}
	before := as.methods.rows
	as.methods = table{stamp, map[*object.Symbol]*object.MethodEntry{}}
	for name, entry := range class.OwnMethods() {
		as.methods.rows[name] = entry
		if before[name] != entry {
			r.next.Methods = append(r.next.Methods, r.describeEntry(as.id, name, entry))
		}
		delete(before, name)
	}
	for _, name := range slices.SortedFunc(maps.Keys(before), func(a, b *object.Symbol) int { return strings.Compare(a.Name(), b.Name()) }) {
		r.next.Methods = append(r.next.Methods, recording.Method{Class: as.id, Name: nameOf(name)})
	}
}

func (r *Recorder) describeEntry(class int, name *object.Symbol, entry *object.MethodEntry) recording.Method {
	def := entry.Def
	row := recording.Method{Class: class, Name: nameOf(name), Type: def.Type.String(), Visibility: entry.Visibility.String(), Builtin: entry.Builtin}
	switch body := def.Body.(type) {
	case *vm.CFunc:
		row.Detail = fmt.Sprint("arity ", body.Arity())
	case *vm.Attribute:
		row.Detail = nameOf(body.Ivar)
	case *vm.Proc:
		row.Detail = r.showBlock(body.Block())
	}
	if code := vm.CodeOf(def); code != nil {
		row.Detail = fmt.Sprintf("%s:%d", code.ISeq.Path, code.ISeq.FirstLine)
	}
	switch {
	case def.Type == object.MethodAlias:
		row.Detail = "of " + r.showModule(def.Original.Owner) + "#" + nameOf(def.OriginalName)
	case def.Type == object.MethodRefined && def.Original != nil:
		row.Detail = "in front of the class's own " + def.Original.Def.Type.String() + " entry"
	case !entry.Builtin && def.OriginalName != name:
		row.Detail += ", first called " + nameOf(def.OriginalName)
	}
	return row
}
