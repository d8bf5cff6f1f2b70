package recorder

import (
	"maps"
	"slices"
	"strings"
	"weak"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The VM reports no writes to objects, so the recorder looks for them. After an
// instruction that may have changed one, it starts a new look: breadth first from
// that instruction's operands and the variables of the top frames, it compares
// each object's stamp with the last. To change an object, code must have had it in
// hand, so it is nearly always close to those. Any other is caught up with when a
// frame next comes near it.
type objects struct {
	tracked    map[uintptr]*tracked // by address, which Go never changes
	lastObject int
	lastModule int
	crowd      int // the size of tracked at which to forget what has been collected

	look           int     // the number of the present one
	mayHaveChanged bool    // since it began
	touched        []Value // by the running step
	queue          []visit
	distance       int // from a frame, of what ref is now given

	shapes  map[object.ShapeID]int
	scratch contents
}

// A tracked is an object that has been seen. It does not keep that alive.
type tracked struct {
	id      int
	header  weak.Pointer[object.Header]
	look    int // the last that has queued it
	stamp   uint64
	methods table
}

type visit struct {
	v        Value
	as       *tracked
	distance int
}

// mostVisits bounds how many objects one look reads, beyond those that frames hold.
const mostVisits = 150

func (r *Recorder) startHeap() {
	r.tracked, r.Heap, r.look = map[uintptr]*tracked{}, recording.Heap{}, 1
	r.shapes, r.Shapes = map[object.ShapeID]int{0: 0}, []recording.Shape{{}}
}

// ref returns v as a slot holds it. An object is queued, to be read by explore.
func (r *Recorder) ref(v Value) recording.Value {
	if !r.hasIdentity(v) {
		return recording.Value{Text: r.brief(v)}
	}
	known := r.tracked[v.Address()]
	if known == nil || known.header.Value() != v.Header() {
		if known != nil {
			delete(r.Heap, known.id)
		}
		known = &tracked{header: weak.Make(v.Header())}
		if v.Is(object.KindClass) {
			r.lastModule--
			known.id = r.lastModule
		} else {
			r.lastObject++
			known.id = r.lastObject
		}
		r.tracked[v.Address()] = known
	}
	if known.look != r.look {
		known.look, r.queue = r.look, append(r.queue, visit{v, known, r.distance})
	}
	return recording.Value{Object: known.id}
}

func (r *Recorder) refs(values []Value) (refs []recording.Value) {
	for _, v := range values {
		refs = append(refs, r.ref(v))
	}
	return refs
}

// show returns the text of v as it is now, in the middle of a step.
func (r *Recorder) show(v Value) string {
	r.look, r.mayHaveChanged = r.look+1, true
	ref := r.ref(v)
	r.explore(recording.ShownLevels, false)
	return r.Heap.Show(ref)
}

func (r *Recorder) showAll(values []Value) (shown []string) {
	for _, v := range values {
		shown = append(shown, r.show(v))
	}
	return shown
}

// beginLook comes before a snapshot's values are given to ref. It reports whether objects may have changed.
func (r *Recorder) beginLook() bool {
	if r.mayHaveChanged {
		r.look++
		r.refs(r.touched)
	}
	clear(r.touched)
	return r.mayHaveChanged
}

// endLook reads the objects of a snapshot, before in runs on stack.
func (r *Recorder) endLook(in *iseq.Insn, stack []Value) {
	if r.Emit != nil {
		r.explore(recording.ShownLevels, false)
	} else {
		r.explore(mostVisits, true)
	}
	pops, _ := in.Effect()
	r.touched = append(r.touched[:0], stack[len(stack)-pops:]...)
	r.mayHaveChanged = mayChangeObjects(in.Op, r.touched)
}

func mayChangeObjects(op insns.Opcode, operands []Value) bool {
	switch op {
	case insns.Nop, insns.GetLocal, insns.GetLocalWC0, insns.GetLocalWC1, insns.SetLocalWC0, insns.SetLocalWC1, insns.SetLocal,
		insns.GetInstanceVariable, insns.PutNil, insns.PutSelf, insns.PutObject, insns.PutObjectInt2Fix0, insns.PutObjectInt2Fix1,
		insns.PutString, insns.PutChilledString, insns.NewArray, insns.Pop, insns.Dup, insns.DupN, insns.Swap, insns.TopN, insns.SetN,
		insns.AdjustStack, insns.Jump, insns.BranchIf, insns.BranchUnless, insns.BranchNil:
		return false
	}
	// An operator that has been redefined takes steps of its own.
	return op < insns.OptPlus || op > insns.OptNot || slices.ContainsFunc(operands, func(v Value) bool { return !v.IsImmediate() })
}

// explore reads the queued objects and what they hold, up to a distance.
// Only if whole is set does it go on into classes, and the environments of Procs.
func (r *Recorder) explore(reach int, whole bool) {
	visits := 0
	for i := 0; i < len(r.queue); i++ {
		next := r.queue[i]
		r.distance = next.distance + 1
		class, isClass := next.v.AsClass()
		switch {
		case isClass && whole:
			r.read(next)
			r.readTable(class, next.as)
		case next.distance == 0 || next.distance <= reach && !isClass && visits < mostVisits:
			visits += min(next.distance, 1)
			r.read(next)
			if p, ok := vm.AsProc(next.v); ok && whole && p.Block().Code() != nil {
				r.recordEnv(p.Block().Env())
			}
		default:
			next.as.look = 0
			if r.Heap[next.as.id] == nil {
				r.store(&recording.Object{ID: next.as.id, Text: r.brief(next.v), Unread: true})
			}
		}
	}
	clear(r.queue)
	r.queue, r.distance = r.queue[:0], 0
}

func (r *Recorder) store(o *recording.Object) {
	r.Heap[o.ID], r.next.Objects = o, append(r.next.Objects, o)
}

// read records an object again, if it has changed. Most have not, so that test makes no text.
func (r *Recorder) read(at visit) {
	v, c := at.v, &r.scratch
	r.gather(c, v)
	now := recording.Object{ID: at.as.id, Frozen: v.Frozen(), Size: c.size}
	var buffer [32]int
	ancestors := buffer[:0]
	class, isClass := v.AsClass()
	if isClass && r.Emit == nil {
		for link := class.FirstLink(); link != nil; link = link.Next() {
			ancestors = append(ancestors, r.ref(link.Module().Value()).Object)
		}
	}
	if r.Emit == nil && (!isClass || !class.IsSingleton()) { // or there would be no end to them
		now.Class = r.ref(r.vm.ClassOf(v).Value()).Object
	}
	stamp := r.stampText(v)
	for _, n := range append(ancestors, now.Class, c.size, int(v.Header().Shape()), int(object.Bool(now.Frozen).IdentityHash())) {
		stamp = object.MixHash(stamp, uint64(n))
	}
	for _, held := range c.items {
		identity := held.value.IdentityHash()
		if r.hasIdentity(held.value) {
			identity = uint64(r.ref(held.value).Object) // an address may be used again
		}
		stamp = object.MixHash(object.MixHash(stamp, held.key.IdentityHash()), identity)
	}
	if stamp != at.as.stamp {
		at.as.stamp, now.Ancestors, now.Module = stamp, slices.Clone(ancestors), isClass && class.IsModule()
		r.describe(now, v, c)
	}
	clear(c.items)
}

func (r *Recorder) describe(now recording.Object, v Value, c *contents) {
	now.Text = r.brief(v)
	for i, held := range c.items {
		if slot := (recording.Slot{Key: r.key(v, held, i < c.written), Value: r.ref(held.value)}); i < c.written {
			now.Slots = append(now.Slots, slot)
		} else {
			now.Others = append(now.Others, slot)
		}
	}
	if now.Slots != nil {
		now.Open, now.Close = r.brackets(v)
	}
	if p, ok := vm.AsProc(v); ok && r.Emit == nil && p.Block().Code() != nil {
		now.Env = int(r.vm.EnvID(p.Block().Env()))
	}
	if c.hasIvars {
		now.Shape = r.shapeID(v.Header())
	}
	if before := r.Heap[now.ID]; before != nil && !before.Unread && before.Shape != now.Shape {
		n := recording.Note{Kind: recording.NoteShape, Value: now.Text, From: r.showShape(before.Shape), To: r.showShape(now.Shape)}
		r.note(n, "%s goes from %s to %s", n.Value, n.From, n.To)
	}
	r.store(&now)
}

// shapeID numbers the shapes in the order in which the program comes to have them.
func (r *Recorder) shapeID(h *object.Header) (id int) {
	if !h.HasShape(h.Shape()) {
		return recording.Unshaped
	}
	if known, ok := r.shapes[h.Shape()]; ok {
		return known
	}
	var shape object.ShapeID
	for _, name := range r.vm.ShapeNames(h.Shape()) {
		shape = r.vm.NextShape(shape, name) // which exists, as it is on the way to that of h
		if r.shapes[shape] == 0 {
			r.shapes[shape], r.Shapes = len(r.Shapes), append(r.Shapes, recording.Shape{Parent: id, Name: nameOf(name)})
		}
		id = r.shapes[shape]
	}
	return id
}

func (r *Recorder) showShape(id int) string {
	if id == recording.Unshaped {
		return "no shape"
	}
	var names []string
	for ; id != 0 && len(names) < mostSlots; id = r.Shapes[id].Parent {
		names = append(names, r.Shapes[id].Name)
	}
	if id != 0 {
		names = append(names, "…")
	}
	slices.Reverse(names)
	return "the shape [" + strings.Join(names, " ") + "]"
}

// forgetCollected keeps a long trace from remembering every object that it has shown.
func (r *Recorder) forgetCollected() {
	if len(r.tracked) < r.crowd {
		return
	}
	maps.DeleteFunc(r.tracked, func(_ uintptr, known *tracked) bool {
		gone := known.header.Value() == nil
		if gone {
			delete(r.Heap, known.id)
		}
		return gone
	})
	r.crowd = 2*len(r.tracked) + 10_000
}
