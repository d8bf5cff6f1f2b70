package vm

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// enter pushes the staged frame of c to run code, and binds the arguments to
// its parameters. It returns Undef: the frame has yet to run.
func (t *Thread) enter(c *calling, flags FrameFlags, code *Code, parent *Env, method *object.Callable) (Value, error) {
	if err := t.prepare(code); err != nil {
		return object.Nil, err
	}
	f := c.frame
	var bound func(*Frame)
	if t.observed() {
		bound = t.observer.Binding(t, Staged{c.args(), c.keywords, c.kwSplat})
	}
	f.reserve(code.FrameSize)
	// Pushed first, so that an ArgumentError points at the callee, and to_ary can run.
	t.push(f, flags, code, parent, method, c.block)
	f.pc = nil
	if code.Simple && c.argc == code.Lead && c.keywords == nil && (c.argc != 1 || !code.Autosplat) {
		setNil(f.window[1+c.argc : 1+code.Locals])
		f.pc = code.Start
	} else if err := t.bind(c, code, flags&(frameKind|FlagLambda) != FrameBlock); err != nil {
		t.pop(f)
		return object.Nil, err
	}
	if bound != nil && t.observed() {
		bound(f)
	}
	return object.Undef, nil
}

// setNil is clear for a few slots, which the runtime takes longer over than a loop.
func setNil(slots []Value) {
	for i := 0; i < len(slots); i++ {
		slots[i] = Value{}
	}
}

// forwarded is the value of the local "...": the arguments just as they came.
type forwarded struct {
	object.Header
	args     []Value
	keywords []*object.Symbol
	kwSplat  bool
	few      [FewForwarded]Value // room for args
}

// FewForwarded is how many arguments "..." holds with no second allocation.
const FewForwarded = 3

var forwardedType = object.NewType[forwarded]()

// bind moves the staged arguments of c into the parameters of code, and picks
// the entry point. A method or lambda is strict; a block pads and drops.
//
// The arguments already lie where the first locals are, so it works in place.
// For def m(a, b = 1, *r, z, k: 2) and the call m(1, 2, 3, 4, 5, k: 6):
//
//	staged    | 1 | 2 | 3      | 4 | 5 | 6    |
//	bound     | 1 | 2 | [3, 4] | 5 | 6 | bits |
//	            a   b   r        z   k   which keywords need their default computed
//
// The order matters. Keywords are set aside first, since they do not count as
// arguments; a block then spreads a lone Array; and only then is the count
// checked. No default is computed here: the code has one entry point for each
// number of optional arguments, and the earlier ones run more of the defaults.
func (t *Thread) bind(c *calling, code *Code, strict bool) error {
	f, params := c.frame, &code.ISeq.Params
	if params.Has(iseq.Forwardable) {
		all := forwardedType.New(nil)
		all.args, all.keywords, all.kwSplat = append(all.few[:0], c.args()...), c.keywords, c.kwSplat
		setNil(f.window[1 : 1+code.Locals])
		f.window[1+slices.Index(code.ISeq.Locals, "...")], f.pc = all.Value(), code.Start
		return nil
	}
	required := params.Lead + params.Post
	hadKeywords := c.keywords != nil || c.kwSplat

	// Keywords come as a Hash, or as the values of c.keywords.
	var hash *object.Hash
	var values []Value
	switch {
	case !hadKeywords:
	case params.Has(iseq.AcceptsNoKwarg):
		return t.ArgumentError("no keywords accepted")
	case params.Has(iseq.HasKw|iseq.HasKwRest) && c.kwSplat:
		hash, _ = f.window[c.argc].AsHash()
		c.argc--
	case params.Has(iseq.HasKw | iseq.HasKwRest):
		values = append(make([]Value, 0, 8), c.args()[c.positional():]...)
		c.argc = c.positional()
	default: // with nowhere else to go, keywords are one more positional argument
		c.keywordsAsHash()
		if hash, _ := f.window[c.argc].AsHash(); code.ruby2Keywords {
			hash.MarkRuby2Keywords()
		}
	}

	// |a, b| takes an Array apart. That may call to_ary, which is safe now that the frame is pushed.
	if !strict && c.argc == 1 && code.Autosplat && !hadKeywords {
		spread, err := t.CheckArray(f.window[1])
		if err != nil {
			return err
		}
		if spread != nil {
			elems := spread.Elems()
			if !params.Has(iseq.HasRest) {
				elems = elems[:min(len(elems), required+params.Opt())]
			}
			f.reserve(1 + len(elems))
			c.argc = copy(f.window[1:], elems)
		}
	}

	most := required + params.Opt()
	switch {
	case c.argc >= required && (c.argc <= most || params.Has(iseq.HasRest)):
	case strict:
		return t.arityError(code, c.argc)
	case c.argc < required:
		clear(f.window[1+c.argc : 1+required])
		c.argc = required
	default:
		c.argc = most
	}

	optional := bindPositional(f.window[1:], c.argc, params, code.Locals)
	if params.Has(iseq.HasKw | iseq.HasKwRest) {
		if err := t.bindKeywords(f.window[1:], code, c.keywords, values, hash); err != nil {
			return err
		}
	}
	if params.Has(iseq.HasBlock) && c.block != nil && f.Kind() == FrameBlock {
		// A method makes its Proc only on demand, but a block has no handler of its own to go back to.
		*f.local(params.BlockIndex) = c.block.toProc().Value()
	}
	f.pc = code.Entries[optional]
	return nil
}

// bindPositional spreads argc arguments at the start of locals over the lead,
// optional, rest and post parameters, and sets the other variables to nil. It
// returns how many optional parameters got an argument.
func bindPositional(locals []Value, argc int, params *iseq.Params, count int) int {
	optional := min(params.Opt(), argc-params.Lead-params.Post)
	filled := params.Lead + optional
	var rest Value
	if params.Has(iseq.HasRest) {
		rest = object.NewArray(locals[filled : argc-params.Post]...).Value()
	}
	if params.Post > 0 { // they come from the end, and may move either way
		copy(locals[params.PostStart:], locals[argc-params.Post:argc])
		clear(locals[filled:params.PostStart])
		filled = params.PostStart + params.Post
	}
	setNil(locals[filled:count])
	if params.Has(iseq.HasRest) {
		locals[params.RestIndex] = rest
	}
	return optional
}

func keywordIndex(names []*object.Symbol, key Value) int {
	if name, ok := key.AsSymbol(); ok {
		return slices.Index(names, name)
	}
	return -1
}

// bindKeywords fills the keyword parameters from names and values, or from the
// Hash others, which is the callee's to change. What is left there goes to **rest,
// or is an error. A default that is a constant is stored here; for any other, a bit
// tells the code's own checkkeyword to compute it.
func (t *Thread) bindKeywords(locals []Value, code *Code, names []*object.Symbol, values []Value, others *object.Hash) error {
	params := code.ISeq.Params.Keywords
	hasRest := code.ISeq.Params.Has(iseq.HasKwRest)
	slots := locals[:0]
	if len(code.Keywords) > 0 {
		slots = locals[params.BitsIndex-len(code.Keywords) : params.BitsIndex]
	}
	for i := range slots {
		slots[i] = object.Undef
	}

	if others != nil {
		for i, name := range code.Keywords {
			if v, found, _ := others.Delete(nil, name.Value()); found {
				slots[i] = v
			}
		}
	}
	for i, name := range names {
		if at := slices.Index(code.Keywords, name); at >= 0 {
			slots[at] = values[i]
			continue
		}
		if others == nil {
			others = object.NewHash(len(names) - i)
		}
		others.SetKeyword(name, values[i])
	}

	var missing []Value
	var omitted omittedKeywords
	for i := range slots {
		switch {
		case !slots[i].IsUndef():
		case i < params.Required:
			slots[i], missing = object.Nil, append(missing, code.Keywords[i].Value())
		case code.Defaults[i-params.Required].IsUndef():
			slots[i] = object.Nil
			omitted.add(i - params.Required)
		default:
			slots[i] = code.Defaults[i-params.Required]
		}
	}
	if len(slots) > 0 {
		locals[params.BitsIndex] = omitted.value()
	}
	switch {
	case missing != nil:
		return t.KeywordError("missing", missing)
	case !hasRest && others == nil:
		return nil
	case !hasRest:
		return t.CheckKeywords(others)
	case others == nil:
		others = object.NewHash(0)
	}
	locals[params.RestIndex] = others.Value()
	return nil
}

// omittedKeywords records which keywords need their default computed, for
// checkkeyword: as bits of an Integer, or past 62 of them, as an Array.
type omittedKeywords struct {
	bits int
	list *object.Array
}

const KeywordBits = 62

func (o *omittedKeywords) add(i int) {
	if i < KeywordBits {
		o.bits |= 1 << i
		return
	}
	if o.list == nil {
		o.list = object.NewArray(object.Int(o.bits))
	}
	o.list.Store(i, object.True)
}

func (o *omittedKeywords) value() Value {
	if o.list != nil {
		return o.list.Value()
	}
	return object.Int(o.bits)
}

func keywordOmitted(record Value, i int) bool {
	if list, ok := record.AsArray(); ok {
		if i >= KeywordBits {
			return list.At(i).Truthy()
		}
		record = list.At(0)
	}
	return i < KeywordBits && record.Int()>>i&1 != 0
}

func (t *Thread) arityError(code *Code, given int) error {
	params := &code.ISeq.Params
	least := params.Lead + params.Post
	most := least + params.Opt()
	if params.Has(iseq.HasRest) {
		most = Unlimited
	}
	message := arityMessage(given, least, most)
	if params.Has(iseq.HasKw) && params.Keywords.Required > 0 {
		message += "; required keyword"
		if params.Keywords.Required > 1 {
			message += "s"
		}
		message += ": " + strings.Join(params.Keywords.Names[:params.Keywords.Required], ", ")
	}
	return t.ArgumentError("%s)", message)
}
