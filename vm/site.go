package vm

import (
	"strings"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A callSite is YARV's call data: how one call was written, and what it has called.
type callSite struct {
	cache     callCache
	argc      int32 // the values above the receiver, a block argument included
	flags     iseq.CallFlags
	primitive bool  // in the prelude, the name starts with __
	block     *code // a literal block
	name      *object.Symbol
	keywords  []*object.Symbol
	// overriding is the method that a super was last run in; the cache is for that alone.
	overriding *object.Callable
}

// irregularArguments are those that cannot be copied to the callee one for one.
const irregularArguments = iseq.ArgsSplat | iseq.ArgsBlockArg | iseq.KwArg | iseq.KwSplat | iseq.Forwarding

// irregularParameters are those that do not take one argument each, in order.
const irregularParameters = iseq.HasRest | iseq.HasPost | iseq.HasKw | iseq.HasKwRest | iseq.Forwardable

// A callCache says what the call does for receivers of one class. A site chains
// up to maxPolymorphism of them; after that, the first is overwritten.
type callCache struct {
	class  *object.Class
	found  *object.Callable // as lookup gave it; when that goes stale, so does this
	method *object.Callable // the same, past any alias
	next   *callCache
	target callTarget
	// allowed is set if the site may call the method whatever self and the refinements are.
	allowed bool
	code    *code
	entry   *op
	cfunc   *CFunc
	ivar    *ivarCache
}

const maxPolymorphism = 8

// A callTarget is the short cut that a call can take, with every check made beforehand.
type callTarget uint8

const (
	targetGeneral  callTarget = iota // none
	targetISeq                       // the arguments are the first locals
	targetCFunc                      // their number is right
	targetIvar                       // attr_reader
	targetAttrSet                    // attr_writer
	targetIdentity                   // BasicObject#==
	targetProc                       // Proc#call
)

func (d *decoder) callSite(in *iseq.Insn) *callSite {
	call := in.Call()
	site := &callSite{argc: int32(call.StackArgs()), flags: call.Flags, block: d.child(in.Child()), name: d.code.symbol(call.Name)}
	site.primitive = d.code.builtin && strings.HasPrefix(call.Name, "__")
	if d.code.builtin { // like a call from Go
		site.flags |= iseq.FCall
	}
	for _, name := range call.Keywords {
		site.keywords = append(site.keywords, d.code.symbol(name))
	}
	return site
}

// find returns the valid cache for class, or nil.
func (site *callSite) find(class *object.Class) *callCache {
	cache := &site.cache
	for cache.class != class {
		if cache = cache.next; cache == nil {
			return nil
		}
	}
	if cache.found.Stale() {
		return nil
	}
	return cache
}

// lookup returns the cache for class, and fills it first if need be.
func (t *Thread) lookup(site *callSite, class *object.Class) *callCache {
	cache, length := &site.cache, 1
	for cache.class != class && cache.next != nil {
		cache, length = cache.next, length+1
	}
	switch {
	case cache.class == class && !cache.found.Stale():
		return cache
	case cache.class == class || cache.class == nil:
	case length < maxPolymorphism:
		cache.next = new(callCache)
		cache = cache.next
	default:
		cache = &site.cache
	}
	holder := class
	if site.primitive {
		holder = t.ClassOf(t.frozenCore)
	}
	cache.fill(t, site, class, t.FindMethod(holder, site.name))
	return cache
}

func (cache *callCache) fill(t *Thread, site *callSite, class *object.Class, found *object.Callable) {
	*cache = callCache{class: class, found: found, method: found, next: cache.next}
	if t.recording || !found.Defined() || found.Visibility != object.Public && site.flags&iseq.FCall == 0 {
		return
	}
	if cache.allowed = found.Def.Type != object.MethodRefined; site.flags&irregularArguments != 0 {
		return
	}
	if found.Def.Type == object.MethodAlias {
		cache.method = t.aliasTarget(found, class)
	}
	argc := int(site.argc)
	switch body := cache.method.Def.Body.(type) {
	case *methodBody:
		cache.code = body.code
		cache.aim(argc)
	case *CFunc:
		if site.block != nil {
			cache.code = t.twinOf(cache.method, class, argc)
		}
		switch {
		case cache.code != nil && t.prepare(cache.code) == nil:
			cache.aim(argc)
		case argc < body.min || uint(argc) > uint(body.max):
		case found.Builtin && found.Owner == t.Classes.BasicObject && site.name == idEqual:
			cache.target = targetIdentity
		default:
			cache.target, cache.cfunc = targetCFunc, body
		}
	case *Attribute:
		cache.ivar = new(newIvarCache(body.Ivar))
		if kind := cache.method.Def.Type; kind == object.MethodIvar && argc == 0 {
			cache.target = targetIvar
		} else if kind == object.MethodAttrSet && argc == 1 {
			cache.target = targetAttrSet
		}
	case Optimized:
		if body == OptimizedCall && site.block == nil {
			cache.target = targetProc
		}
	}
}

// aim picks the entry point for argc arguments. Code that has never run has none yet.
func (cache *callCache) aim(argc int) {
	code := cache.code
	if optional := argc - code.lead; !code.iseq.Params.Has(irregularParameters) && optional >= 0 && optional < len(code.entries) {
		cache.target, cache.entry = targetISeq, code.entries[optional]
	}
}
