package vm

import (
	"math"
	"math/big"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

func (d *decoder) literal(literal iseq.Literal) Value {
	v, err := d.t.Literal(literal)
	if d.err == nil {
		d.err = err
	}
	return v
}

// Literal returns the frozen object that a literal of an ISeq describes.
func (t *Thread) Literal(literal iseq.Literal) (Value, error) {
	switch l := literal.(type) {
	case nil:
		return object.Nil, nil
	case bool:
		return object.Bool(l), nil
	case int64:
		return object.Int64(l), nil
	case *big.Int:
		return object.BigInt(l), nil
	case float64:
		return object.Float(l), nil
	case iseq.Computed:
		return object.Undef, nil
	case iseq.Symbol:
		return object.InternIn(l.Name, encodingNamed(l.Encoding)).Value(), nil
	case iseq.String:
		return t.FrozenString(l.Bytes, encodingNamed(l.Encoding)).Value(), nil
	case iseq.Encoding:
		return t.Library.Encoding(t, encodingNamed(l)), nil
	case iseq.Rational:
		return t.Library.NewRational(t, object.BigInt(l.Num), object.BigInt(l.Den)), nil
	case iseq.Complex:
		imaginary, err := t.Literal(l.Imag)
		return t.Library.NewComplex(t, object.Int(0), imaginary), err
	case iseq.Regexp:
		source := object.StringIn(l.Source, encodingNamed(l.Encoding))
		regexp, err := t.Library.NewRegexp(t, []*object.String{source}, l.Options)
		return regexp.Freeze(), err
	case iseq.Builtin:
		if l == iseq.FrozenCore {
			return t.frozenCore, nil
		}
		if class := t.builtins[string(l)]; class != nil {
			return class.Value(), nil
		}
	case iseq.Range:
		bounds, err := t.literals(l.Begin, l.End)
		return object.NewRange(bounds[0], bounds[1], l.Exclusive).Value(), err
	case iseq.Array:
		elems, err := t.literals(l...)
		return object.WrapArray(elems).Value().Freeze(), err
	case iseq.Hash:
		return t.hashLiteral(l)
	}
	return object.Nil, t.TypeError("unknown literal %v", literal)
}

func (t *Thread) literals(literals ...iseq.Literal) (values []Value, err error) {
	values = make([]Value, len(literals))
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = t.Literal(literals[i])
	}
	return values, err
}

func (t *Thread) hashLiteral(pairs iseq.Hash) (Value, error) {
	hash := object.NewHash(len(pairs))
	for _, pair := range pairs {
		both, err := t.literals(pair.Key, pair.Value)
		if err == nil {
			err = hash.Set(t, both[0], both[1])
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return hash.Value().Freeze(), nil
}

// CaseTable takes opt_case_dispatch straight to a when clause.
type CaseTable struct {
	Clauses *object.Hash // from literal to a position in targets
	labels  []int
	Targets []*Op
}

func (d *decoder) caseTable(in *iseq.Insn) *CaseTable {
	table := &CaseTable{Clauses: object.NewHash(len(in.Cases()))}
	for i, c := range in.Cases() {
		if err := table.Clauses.Set(d.t, d.literal(c.Key), object.Int(i)); err != nil {
			d.err = err
		}
		table.labels = append(table.labels, c.Target)
	}
	d.tables = append(d.tables, table)
	return table
}

// dispatchCase returns where a case goes on. Only for a key whose === the
// table cannot stand in for is that the next op, which tries each clause.
func (t *Thread) dispatchCase(o *Op, key Value) *Op {
	if t.redefined[o.Insn] != 0 || !key.IsImmediate() && !isPlain(key, object.KindString) {
		return o.Next()
	}
	if f := key.Float(); key.IsFloat() && f == math.Trunc(f) {
		if math.Abs(f) >= math.MaxInt64 {
			return o.Next()
		}
		key = object.Int64(int64(f))
	}
	table := (*CaseTable)(o.Data)
	if i, found, _ := table.Clauses.Get(t, key); found {
		return table.Targets[i.Int()]
	}
	return o.Jump(o.C)
}

// onceCache holds the value of /#{x}/o, or records that an END block has been registered.
type onceCache struct {
	body    *Code
	value   Value
	running *Thread
}

func (t *Thread) once(f *Frame, cache *onceCache) (Value, error) {
	for cache.running != nil && cache.running != t {
		if err := t.Pass(); err != nil {
			return object.Nil, err
		}
	}
	if !cache.value.IsUndef() {
		return cache.value, nil
	}
	outer := cache.running
	cache.running = t
	_, err := t.pushBody(FrameBlock, cache.body, f.Self(), &f.Env, nil)
	v, err := t.finish(object.Undef, err)
	cache.running = outer
	if err == nil {
		cache.value = v
	}
	return v, err
}
