package vm

import "github.com/garv-vm/garv/object"

// exec runs the current frame, and those that it pushes, until a frame marked
// flagFinish ends.
//
// Each case is a guard and a fast path; when the guard fails, step runs the
// instruction's general handler. Three rules keep the loop quick under Go's
// compiler. No variable lives across a call, or it would be stored to memory on
// every turn: a case saves f.pc, calls, and reloads all from t.cf. Pointers are
// stored in a row, so that one test for the collector's write barrier serves
// them all. And the function stays below the size at which Go stops inlining into it.
func (t *Thread) exec() (Value, error) {
	var (
		a, b   Value
		err    error
		holds  bool
		site   *callSite
		cache  *callCache
		block  *Block
		callee *frame
		target *code
		entry  *op
		argc   int32
	)
	f := t.cf
	o, s := f.pc, f.slots
	for {
		switch o.code & opcodeMask {
		case opGeneral, opcodeMask:
			f.pc = o
			a, err = t.instruction(f, o)
			goto result
		case opMove:
			*slot(s, o.dst), o = *slot(s, o.a), o.next()
			continue
		case opConstant:
			*slot(s, o.dst), o = *(*Value)(o.data), o.next()
			continue
		case opGetOuter:
			*slot(s, o.dst), o = *slot(f.parent.up(o.b-1).slots, o.a), o.next()
			continue
		case opSetOuter:
			*slot(f.parent.up(o.b-1).slots, o.a), o = *slot(s, o.c), o.next()
			continue
		case opGetIvar:
			if variable := (*ivarCache)(o.data).find(s.Header()); variable != nil {
				*slot(s, o.dst), o = *variable, o.next()
				continue
			}
		case opSetIvar:
			if h := s.Header(); h != nil && h.Writable() {
				if variable := (*ivarCache)(o.data).findForWriting(h); variable != nil {
					*variable, o = *slot(s, o.a), o.next()
					continue
				}
			}
		case opGetConstant:
			if cache := (*constantCache)(o.data); cache.epoch == t.ConstantEpoch() {
				*slot(s, o.dst), o = cache.value, o.next()
				continue
			}

		case opJump:
			goto jump
		case opBranchIf:
			if slot(s, o.a).Truthy() {
				goto jump
			}
			o = o.next()
			continue
		case opBranchUnless:
			if !slot(s, o.a).Truthy() {
				goto jump
			}
			o = o.next()
			continue
		case opBranchNil:
			if slot(s, o.a).IsNil() {
				goto jump
			}
			o = o.next()
			continue

		case opSend:
			goto send
		case opSuper:
			site = (*callSite)(o.data)
			if cache = &site.cache; f.method == site.overriding && f.method != nil && !cache.found.Stale() {
				a, block = *s, f.block
				goto call
			}
		case opYield:
			e := &f.env
			for e.parent != nil {
				e = e.parent
			}
			if block = e.block; block != nil {
				argc = (*callSite)(o.data).argc
				goto yield
			}
		case opLeave:
			if a = *slot(s, o.a); t.interrupts.Load()|uint32(f.flags&(flagDirty|flagFinish)) == 0 {
				if f = f.caller; f.resume == nil {
					o, s = f.pc, f.slots
					*slot(s, o.dst), t.cf, o = a, f, o.next()
					continue
				}
				t.cf = f
				goto native
			} else if t.interrupts.Load() == 0 && f.flags&flagDirty == 0 {
				t.cf = f.caller
				return a, nil
			}
			goto leave
		case opToString:
			if a = *slot(s, o.a); a.Is(object.KindString) {
				goto store
			}
			goto send
		case opAnyToString:
			if a = *slot(s, o.b); a.Is(object.KindString) {
				goto store
			}

		case opPlus:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				if sum := a.Int64() + b.Int64(); (sum^a.Int64())&(sum^b.Int64()) >= 0 {
					*slot(s, o.dst), o = object.Int64(sum), o.next()
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				*slot(s, o.dst), o = object.Float(a.Float()+b.Float()), o.next()
				continue
			}
			goto operator
		case opPlusInt:
			if a = *slot(s, o.a); a.IsInt() {
				if sum := a.Int64() + int64(o.c); (sum^a.Int64())&(sum^int64(o.c)) >= 0 {
					*slot(s, o.dst), o = object.Int64(sum), o.next()
					continue
				}
			}
			goto operator
		case opMinus:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				if rest := a.Int64() - b.Int64(); (a.Int64()^b.Int64())&(rest^a.Int64()) >= 0 {
					*slot(s, o.dst), o = object.Int64(rest), o.next()
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				*slot(s, o.dst), o = object.Float(a.Float()-b.Float()), o.next()
				continue
			}
			goto operator
		case opMult:
			if a, b = *slot(s, o.a), o.right(s); a.IsFloat() && b.IsFloat() {
				*slot(s, o.dst), o = object.Float(a.Float()*b.Float()), o.next()
				continue
			} else if a.IsInt() && b.IsInt() && fitsHalf(a.Int64()) && fitsHalf(b.Int64()) {
				*slot(s, o.dst), o = object.Int64(a.Int64()*b.Int64()), o.next()
				continue
			}
			goto operator
		case opDiv:
			if a, b = *slot(s, o.a), o.right(s); a.IsFloat() && b.IsFloat() {
				*slot(s, o.dst), o = object.Float(a.Float()/b.Float()), o.next()
				continue
			} else if a.IsInt() && b.IsInt() && a.Int64() >= 0 && b.Int64() > 0 {
				*slot(s, o.dst), o = object.Int64(a.Int64()/b.Int64()), o.next()
				continue
			}
			goto operator
		case opMod:
			if a, b = *slot(s, o.a), o.right(s); a.IsInt() && b.IsInt() && a.Int64() >= 0 && b.Int64() > 0 {
				*slot(s, o.dst), o = object.Int64(a.Int64()%b.Int64()), o.next()
				continue
			}
			goto operator
		case opAnd:
			if a, b = *slot(s, o.a), o.right(s); a.IsInt() && b.IsInt() {
				*slot(s, o.dst), o = object.Int64(a.Int64()&b.Int64()), o.next()
				continue
			}
			goto operator
		case opOr:
			if a, b = *slot(s, o.a), o.right(s); a.IsInt() && b.IsInt() {
				*slot(s, o.dst), o = object.Int64(a.Int64()|b.Int64()), o.next()
				continue
			}
			goto operator
		case opShift:
			if a, b = *slot(s, o.a), o.right(s); a.IsInt() && b.IsInt() && fitsHalf(a.Int64()) && uint64(b.Int64()) < 32 {
				*slot(s, o.dst), o = object.Int64(a.Int64()<<(b.Int64()&31)), o.next()
				continue
			}
			goto operator

		case opEq:
			if a, b = *slot(s, o.a), *slot(s, o.b); equalByIdentity(a, b) {
				holds = a == b
				goto test
			} else if isPlain(a, object.KindString) && b.Is(object.KindString) {
				f.pc = o
				holds = asString(a).Equal(asString(b))
				f = t.cf
				o, s = f.pc, f.slots
				goto test
			}
			goto operator
		case opEqInt:
			if a = *slot(s, o.a); a.IsInt() {
				holds = a.Int64() == int64(o.b)
				goto test
			}
			goto operator
		case opNeq:
			if a, b = *slot(s, o.a), o.right(s); equalByIdentity(a, b) {
				holds = a != b
				goto test
			}
			goto operator
		case opLt:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				holds = a.Int64() < b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() < b.Float()
				goto test
			}
			goto operator
		case opLe:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				holds = a.Int64() <= b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() <= b.Float()
				goto test
			}
			goto operator
		case opGt:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				holds = a.Int64() > b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() > b.Float()
				goto test
			}
			goto operator
		case opGe:
			if a, b = *slot(s, o.a), *slot(s, o.b); a.IsInt() && b.IsInt() {
				holds = a.Int64() >= b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() >= b.Float()
				goto test
			}
			goto operator
		case opLtInt:
			if a = *slot(s, o.a); a.IsInt() {
				holds = a.Int64() < int64(o.b)
				goto test
			}
			goto operator
		case opLeInt:
			if a = *slot(s, o.a); a.IsInt() {
				holds = a.Int64() <= int64(o.b)
				goto test
			}
			goto operator
		case opGtInt:
			if a = *slot(s, o.a); a.IsInt() {
				holds = a.Int64() > int64(o.b)
				goto test
			}
			goto operator
		case opGeInt:
			if a = *slot(s, o.a); a.IsInt() {
				holds = a.Int64() >= int64(o.b)
				goto test
			}
			goto operator
		case opNot:
			holds = !slot(s, o.a).Truthy()
			goto test
		case opNilP:
			holds = slot(s, o.a).IsNil()
			goto test

		case opAref:
			if a, b = *slot(s, o.a), o.right(s); b.IsInt() && isPlain(a, object.KindArray) {
				if uint(b.Int()) < uint(asArray(a).Len()) {
					*slot(s, o.dst), o = *asArray(a).Slot(b.Int()), o.next()
					continue
				}
				a = asArray(a).At(b.Int())
				goto store
			}
			goto operator
		case opAset:
			if a, b = *slot(s, o.a), *slot(s, o.b); b.IsInt() && isPlain(a, object.KindArray) && uint(b.Int()) < uint(asArray(a).Len()) && asArray(a).Writable() {
				v := *slot(s, o.c)
				*asArray(a).Slot(b.Int()), *slot(s, o.dst), o = v, v, o.next()
				continue
			}
			goto operator
		case opLength:
			if a = *slot(s, o.a); isPlain(a, object.KindArray) {
				*slot(s, o.dst), o = object.Int(asArray(a).Len()), o.next()
				continue
			}
			goto operator
		case opEmptyP:
			if a = *slot(s, o.a); isPlain(a, object.KindArray) {
				holds = asArray(a).Len() == 0
				goto test
			}
			goto operator

		case opEntry:
			entry := (*entryPoint)(o.data)
			if entry.countdown--; entry.countdown > 0 {
				o = o.next()
				continue
			}
			a, err = t.enterNative(f, o)
			goto result
		case opMetered:
			f.pc = o
			a, err = t.stepMetered(f, o)
			goto result
		case opFresh:
			t.firstRun(f, o)
			f = t.cf
			o, s = f.pc, f.slots
			continue
		case opTraced:
			f.pc = o
			if err = t.traceOp(f, o); err != nil {
				goto unwind
			}
			f = t.cf
			if o = f.pc; o.fast == opLeave {
				goto leave
			}
		}

	general:
		f.pc = o
		a, err = t.step(f, o)
	result: // a call has returned a, or Undef if it has moved a pc or pushed a frame
		if err != nil {
			goto unwind
		}
		f = t.cf
		if o, s = f.pc, f.slots; a.IsUndef() {
			continue
		} else if f.resume != nil {
			goto native
		}
	store:
		*slot(s, o.dst), o = a, o.next()
		continue
	native:
		a, err = t.runNative(f.resume.address, a)
		goto result

	test:
		if o.form&(formBranchIf|formBranchUnless) != 0 {
			if holds != (o.form&formBranchIf != 0) {
				o = o.next().next()
				continue
			}
			if t.interrupts.Load() == 0 {
				o = o.next().jump(o.next().c)
				continue
			}
		}
		a = object.Bool(holds)
		goto store
	jump:
		if t.interrupts.Load() != 0 {
			goto general
		}
		o = o.jump(o.c)
		continue

	operator:
		if !slot(s, o.a).Is(object.KindObject) {
			f.pc = o
			if a, err = t.quickOperator(s, o); !a.IsUndef() {
				goto result
			}
			f = t.cf
			o, s = f.pc, f.slots
		}
	send:
		site, a, block = (*callSite)(o.data), *slot(s, o.a), nil
		if cache = &site.cache; cache.class == t.ClassOf(a) && !cache.found.Stale() {
			goto call
		} else if cache = site.find(t.ClassOf(a)); cache == nil {
			goto general
		}
	call:
		if cache.target == targetIvar {
			if variable := cache.ivar.find(a.Header()); variable != nil {
				*slot(s, o.dst), o = *variable, o.next()
				continue
			}
			goto general
		}
		if site.block != nil {
			f.captured.code, block = site.block, &f.captured
		}
		if cache.target == targetISeq {
			if callee, target = f.callee, cache.code; callee != nil && len(callee.window) >= target.frameSize {
				argc, entry, callee.flags = site.argc, cache.entry, frameMethod
				callee.begin(target, a, o.right(s), nil, cache.method, block)
				f.pc, t.cf = o, callee
				goto enter
			}
			goto general
		}
		switch cache.target {
		case targetCFunc:
			f.pc = o
			a, err = t.sendCFunc(f, cache, block)
			goto result
		case targetAttrSet:
			if h := a.Header(); h != nil && h.Writable() {
				if variable := cache.ivar.findForWriting(h); variable != nil {
					v := o.right(s)
					*variable, *slot(s, o.dst), o = v, v, o.next()
					continue
				}
			}
		case targetIdentity:
			holds = a == o.right(s)
			goto test
		case targetProc:
			if p, ok := AsProc(a); ok {
				block, argc = &p.block, site.argc
				goto yield
			}
		}
		goto general

	yield:
		if callee, target = f.callee, block.code; callee == nil || target == nil || len(callee.window) < target.frameSize {
			goto general
		}
		if callee.flags = frameBlock; !block.lambda {
			if uint32(argc) >= 8 || uint32(target.directYields)>>argc&1 == 0 {
				goto general
			}
		} else if callee.flags |= flagLambda; !target.simple || int(argc) != target.lead {
			goto general
		}
		argc, entry = int32(target.lead), target.start
		callee.begin(target, block.env.self(), o.right(s), block.env, nil, nil)
		f.pc, t.cf = o, callee
	enter:
		if argc > 1 {
			if (*callSite)(o.data).argc == 2 {
				*slot(callee.slots, 2*valueSize) = *slot(s, o.c)
			} else {
				for at := valueSize; at < argc*valueSize; at += valueSize {
					*slot(callee.slots, valueSize+at) = *slot(s, o.b+at)
				}
			}
		}
		f, o, s = callee, entry, callee.slots
		for i := int(argc); i < target.locals; i++ {
			*slot(s, localOffset(i)) = Value{}
		}
		continue

	leave:
		f.pc = o
		if err = t.Poll(); err == nil {
			f = t.cf
			a = *slot(f.slots, f.pc.a)
			if t.pop(f); f.flags&flagFinish != 0 {
				return a, nil
			}
			goto result
		}
	unwind:
		if v, err, done := t.unwind(err); done {
			return v, err
		}
		f = t.cf
		o, s = f.pc, f.slots
	}
}
