package vm

import (
	"slices"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// ConstantCache holds the value of one constant path until one of its names is defined again.
type ConstantCache struct {
	epoch  uint64 // if it is the present one, nothing else need be checked
	Value  Value
	Guards []*object.ConstantGuard
	CREF   *CREF            // set if the value holds for this nesting only
	names  []*object.Symbol // the first is nil for ::A
}

func (d *decoder) constantCache(in *iseq.Insn) *ConstantCache {
	return &ConstantCache{names: d.pathSymbols(in.Path())}
}

func (d *decoder) pathSymbols(path iseq.ConstPath) []*object.Symbol {
	names := make([]*object.Symbol, len(path))
	for i, name := range path {
		if name != "" {
			names[i] = d.code.symbol(name)
		}
	}
	return names
}

func (t *Thread) constantPath(e *Env, cache *ConstantCache) (v Value, err error) {
	cref := e.CurrentCREF().lexical()
	var key *CREF
	if cref.dynamic {
		key = cref
	}
	if cache.Guards == nil || cache.CREF != key || slices.ContainsFunc(cache.Guards, (*object.ConstantGuard).Broken) {
		var guards []*object.ConstantGuard
		cacheable := true
		for i, name := range cache.names {
			if name == nil {
				v = t.Classes.Object.Value()
				continue
			}
			guards, t.uncacheable = append(guards, t.GuardConstant(name)), false
			if i == 0 {
				v, err = t.lexicalConstant(cref, name)
			} else {
				v, err = t.scopedConstant(v, name)
			}
			if err != nil {
				return object.Nil, err
			}
			cacheable = cacheable && !t.uncacheable
		}
		if !cacheable || slices.ContainsFunc(guards, (*object.ConstantGuard).Broken) { // an autoload breaks them
			return v, nil
		}
		cache.Value, cache.Guards, cache.CREF = v, guards, key
	}
	if key == nil {
		cache.epoch = t.ConstantEpoch()
	}
	return cache.Value, nil
}
