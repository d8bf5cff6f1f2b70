package vm

import (
	"strings"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// A CallSite is YARV's call data: how one call was written, and what it has called.
type CallSite struct {
	Cache     CallCache
	Argc      int32 // the values above the receiver, a block argument included
	Flags     iseq.CallFlags
	primitive bool  // in a twin, the name starts with __
	Block     *Code // a literal block
	Name      *object.Symbol
	Keywords  []*object.Symbol
	// overriding is the method that a super was last run in; the cache is for that alone.
	Overriding *object.Callable
}

// IrregularArguments are those that cannot be copied to the callee one for one.
const IrregularArguments = iseq.ArgsSplat | iseq.ArgsBlockArg | iseq.KwArg | iseq.KwSplat | iseq.Forwarding

// irregularParameters are those that do not take one argument each, in order.
const irregularParameters = iseq.HasRest | iseq.HasPost | iseq.HasKw | iseq.HasKwRest | iseq.Forwardable

// A CallCache says what the call does for receivers of one class. A site chains
// up to maxPolymorphism of them; after that, the first is overwritten.
type CallCache struct {
	Class  *object.Class
	Found  *object.Callable // as lookup gave it; when that goes stale, so does this
	Method *object.Callable // the same, past any alias
	Next   *CallCache
	Target CallTarget
	// allowed is set if the site may call the method whatever self and the refinements are.
	allowed bool
	Code    *Code
	Entry   *Op
	CFunc   *CFunc
	Ivar    *IvarCache
}

const maxPolymorphism = 8

// A CallTarget is the short cut that a call can take, with every check made beforehand.
type CallTarget uint8

const (
	TargetGeneral  CallTarget = iota // none
	TargetISeq                       // the arguments are the first locals
	TargetCFunc                      // their number is right
	TargetIvar                       // attr_reader
	TargetAttrSet                    // attr_writer
	TargetIdentity                   // BasicObject#==
	TargetProc                       // Proc#call
)

func (d *decoder) callSite(in *iseq.Insn) *CallSite {
	call := in.Call()
	site := &CallSite{Argc: int32(call.StackArgs()), Flags: call.Flags, Block: d.child(in.Child()), Name: d.code.symbol(call.Name)}
	site.primitive = d.code.Builtin && strings.HasPrefix(call.Name, "__")
	if d.code.Builtin { // like a call from Go
		site.Flags |= iseq.FCall
	}
	for _, name := range call.Keywords {
		site.Keywords = append(site.Keywords, d.code.symbol(name))
	}
	return site
}

// Find returns the valid cache for class, or nil.
func (site *CallSite) Find(class *object.Class) *CallCache {
	cache := &site.Cache
	for cache.Class != class {
		cache = cache.Next
		if cache == nil {
			return nil
		}
	}
	if cache.Found.Stale() {
		return nil
	}
	return cache
}

// Megamorphic reports whether the site has met as many classes as it can cache.
func (site *CallSite) Megamorphic() bool {
	n := 0
	for cache := &site.Cache; cache != nil; cache = cache.Next {
		n++
	}
	return n >= maxPolymorphism
}

// Lookup returns the cache for class, and fills it first if need be.
func (t *Thread) Lookup(site *CallSite, class *object.Class) *CallCache {
	cache, length := &site.Cache, 1
	for cache.Class != class && cache.Next != nil {
		cache, length = cache.Next, length+1
	}
	switch {
	case cache.Class == class && !cache.Found.Stale():
		return cache
	case cache.Class == class || cache.Class == nil:
	case length < maxPolymorphism:
		cache.Next = new(CallCache)
		cache = cache.Next
	default:
		cache = &site.Cache
	}
	holder := class
	if site.primitive {
		holder = t.primitives
	}
	cache.Fill(t, site, class, t.FindMethod(holder, site.Name))
	return cache
}

func (cache *CallCache) Fill(t *Thread, site *CallSite, class *object.Class, found *object.Callable) {
	*cache = CallCache{Class: class, Found: found, Method: found, Next: cache.Next}
	if t.recording || !found.Defined() || found.Visibility != object.Public && site.Flags&iseq.FCall == 0 {
		return
	}
	cache.allowed = found.Def.Type != object.MethodRefined
	if site.Flags&IrregularArguments != 0 {
		return
	}
	if found.Def.Type == object.MethodAlias {
		cache.Method = t.AliasTarget(found, class)
	}
	argc := int(site.Argc)
	switch body := cache.Method.Def.Body.(type) {
	case *methodBody:
		cache.Code = body.code()
		cache.Aim(argc)
	case *CFunc:
		if site.Block != nil {
			cache.Code = t.twinOf(body, TwinCall{Method: cache.Method, Class: class, Site: site})
		}
		switch {
		case cache.Code != nil && t.prepare(cache.Code) == nil:
			cache.Aim(argc)
		case !body.Takes(argc):
		case found.Builtin && found.Owner == t.Classes.BasicObject && site.Name == idEqual:
			cache.Target = TargetIdentity
		default:
			cache.Target, cache.CFunc = TargetCFunc, body
		}
	case *Attribute:
		cache.Ivar = new(newIvarCache(body.Ivar))
		if kind := cache.Method.Def.Type; kind == object.MethodIvar && argc == 0 {
			cache.Target = TargetIvar
		} else if kind == object.MethodAttrSet && argc == 1 {
			cache.Target = TargetAttrSet
		}
	case Optimized:
		if body == OptimizedCall && site.Block == nil {
			cache.Target = TargetProc
		}
	}
}

// Aim picks the entry point for argc arguments. Code that has never run has none yet.
func (cache *CallCache) Aim(argc int) {
	code := cache.Code
	if optional := argc - code.Lead; !code.ISeq.Params.Has(irregularParameters) && optional >= 0 && optional < len(code.Entries) {
		cache.Target, cache.Entry = TargetISeq, code.Entries[optional]
	}
}
