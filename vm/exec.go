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
		site   *CallSite
		cache  *CallCache
		block  *Block
		callee *Frame
		target *Code
		entry  *Op
		argc   int32
	)
	t.goDeeper()
	f := t.cf
	o, s := f.pc, f.slots
	for {
		switch o.Code & opcodeMask {
		case OpGeneral, opcodeMask:
			f.pc = o
			a, err = t.instruction(f, o)
			goto result
		case OpMove:
			*slot(s, o.Dst), o = *slot(s, o.A), o.Next()
			continue
		case OpConstant:
			*slot(s, o.Dst), o = *(*Value)(o.Data), o.Next()
			continue
		case OpGetOuter:
			*slot(s, o.Dst), o = *slot(f.parent.up(o.B-1).slots, o.A), o.Next()
			continue
		case OpSetOuter:
			*slot(f.parent.up(o.B-1).slots, o.A), o = *slot(s, o.C), o.Next()
			continue
		case OpGetIvar:
			if variable := (*IvarCache)(o.Data).Find(s.Header()); variable != nil {
				*slot(s, o.Dst), o = *variable, o.Next()
				continue
			}
		case OpSetIvar:
			if h := s.Header(); h != nil && h.Writable() {
				if variable := (*IvarCache)(o.Data).findForWriting(h); variable != nil {
					*variable, o = *slot(s, o.A), o.Next()
					continue
				}
			}
		case OpGetConstant:
			if cache := (*ConstantCache)(o.Data); cache.epoch == t.ConstantEpoch() {
				*slot(s, o.Dst), o = cache.Value, o.Next()
				continue
			}

		case OpJump:
			goto jump
		case OpBranchIf:
			if slot(s, o.A).Truthy() {
				goto jump
			}
			o = o.Next()
			continue
		case OpBranchUnless:
			if !slot(s, o.A).Truthy() {
				goto jump
			}
			o = o.Next()
			continue
		case OpBranchNil:
			if slot(s, o.A).IsNil() {
				goto jump
			}
			o = o.Next()
			continue

		case OpSend:
			goto send
		case OpSuper:
			site = (*CallSite)(o.Data)
			cache = &site.Cache
			if f.method == site.Overriding && f.method != nil && !cache.Found.Stale() {
				a, block = *s, f.block
				goto call
			}
		case OpYield:
			e := &f.Env
			for e.parent != nil {
				e = e.parent
			}
			block = e.block
			if block != nil {
				argc = (*CallSite)(o.Data).Argc
				goto yield
			}
		case OpLeave:
			a = *slot(s, o.A)
			if t.interrupts.Load()|uint32(f.flags&(FlagDirty|FlagFinish)) == 0 {
				f = f.caller
				if f.resume == 0 {
					o, s = f.pc, f.slots
					*slot(s, o.Dst), t.cf, o = a, f, o.Next()
					continue
				}
				t.cf = f
				goto native
			} else if t.interrupts.Load() == 0 && f.flags&FlagDirty == 0 {
				t.cf = f.caller
				return a, nil
			}
			goto leave
		case OpToString:
			a = *slot(s, o.A)
			if a.Is(object.KindString) {
				goto store
			}
			goto send
		case OpAnyToString:
			a = *slot(s, o.B)
			if a.Is(object.KindString) {
				goto store
			}

		case OpPlus:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				if sum := a.Int64() + b.Int64(); (sum^a.Int64())&(sum^b.Int64()) >= 0 {
					*slot(s, o.Dst), o = object.Int64(sum), o.Next()
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				*slot(s, o.Dst), o = object.Float(a.Float()+b.Float()), o.Next()
				continue
			}
			goto operator
		case OpPlusInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				if sum := a.Int64() + int64(o.C); (sum^a.Int64())&(sum^int64(o.C)) >= 0 {
					*slot(s, o.Dst), o = object.Int64(sum), o.Next()
					continue
				}
			}
			goto operator
		case OpMinus:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				if rest := a.Int64() - b.Int64(); (a.Int64()^b.Int64())&(rest^a.Int64()) >= 0 {
					*slot(s, o.Dst), o = object.Int64(rest), o.Next()
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				*slot(s, o.Dst), o = object.Float(a.Float()-b.Float()), o.Next()
				continue
			}
			goto operator
		case OpMult:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsFloat() && b.IsFloat() {
				*slot(s, o.Dst), o = object.Float(a.Float()*b.Float()), o.Next()
				continue
			} else if a.IsInt() && b.IsInt() && fitsHalf(a.Int64()) && fitsHalf(b.Int64()) {
				*slot(s, o.Dst), o = object.Int64(a.Int64()*b.Int64()), o.Next()
				continue
			}
			goto operator
		case OpDiv:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsFloat() && b.IsFloat() {
				*slot(s, o.Dst), o = object.Float(a.Float()/b.Float()), o.Next()
				continue
			} else if a.IsInt() && b.IsInt() && a.Int64() >= 0 && b.Int64() > 0 {
				*slot(s, o.Dst), o = object.Int64(a.Int64()/b.Int64()), o.Next()
				continue
			}
			goto operator
		case OpMod:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsInt() && b.IsInt() && a.Int64() >= 0 && b.Int64() > 0 {
				*slot(s, o.Dst), o = object.Int64(a.Int64()%b.Int64()), o.Next()
				continue
			}
			goto operator
		case OpAnd:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsInt() && b.IsInt() {
				*slot(s, o.Dst), o = object.Int64(a.Int64()&b.Int64()), o.Next()
				continue
			}
			goto operator
		case OpOr:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsInt() && b.IsInt() {
				*slot(s, o.Dst), o = object.Int64(a.Int64()|b.Int64()), o.Next()
				continue
			}
			goto operator
		case OpShift:
			a, b = *slot(s, o.A), o.right(s)
			if a.IsInt() && b.IsInt() && fitsHalf(a.Int64()) && uint64(b.Int64()) < 32 {
				*slot(s, o.Dst), o = object.Int64(a.Int64()<<(b.Int64()&31)), o.Next()
				continue
			}
			goto operator

		case OpEq:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if equalByIdentity(a, b) {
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
		case OpEqInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				holds = a.Int64() == int64(o.B)
				goto test
			}
			goto operator
		case OpNeq:
			a, b = *slot(s, o.A), o.right(s)
			if equalByIdentity(a, b) {
				holds = a != b
				goto test
			}
			goto operator
		case OpLt:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				holds = a.Int64() < b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() < b.Float()
				goto test
			}
			goto operator
		case OpLe:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				holds = a.Int64() <= b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() <= b.Float()
				goto test
			}
			goto operator
		case OpGt:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				holds = a.Int64() > b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() > b.Float()
				goto test
			}
			goto operator
		case OpGe:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if a.IsInt() && b.IsInt() {
				holds = a.Int64() >= b.Int64()
				goto test
			} else if a.IsFloat() && b.IsFloat() {
				holds = a.Float() >= b.Float()
				goto test
			}
			goto operator
		case OpLtInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				holds = a.Int64() < int64(o.B)
				goto test
			}
			goto operator
		case OpLeInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				holds = a.Int64() <= int64(o.B)
				goto test
			}
			goto operator
		case OpGtInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				holds = a.Int64() > int64(o.B)
				goto test
			}
			goto operator
		case OpGeInt:
			a = *slot(s, o.A)
			if a.IsInt() {
				holds = a.Int64() >= int64(o.B)
				goto test
			}
			goto operator
		case OpNot:
			holds = !slot(s, o.A).Truthy()
			goto test
		case OpNilP:
			holds = slot(s, o.A).IsNil()
			goto test

		case OpAref:
			a, b = *slot(s, o.A), o.right(s)
			if b.IsInt() && isPlain(a, object.KindArray) {
				if uint(b.Int()) < uint(asArray(a).Len()) {
					*slot(s, o.Dst), o = *asArray(a).Slot(b.Int()), o.Next()
					continue
				}
				a = asArray(a).At(b.Int())
				goto store
			}
			goto operator
		case OpAset:
			a, b = *slot(s, o.A), *slot(s, o.B)
			if b.IsInt() && isPlain(a, object.KindArray) && uint(b.Int()) < uint(asArray(a).Len()) && asArray(a).Writable() {
				v := *slot(s, o.C)
				*asArray(a).Slot(b.Int()), *slot(s, o.Dst), o = v, v, o.Next()
				continue
			}
			goto operator
		case OpLength:
			a = *slot(s, o.A)
			if isPlain(a, object.KindArray) {
				*slot(s, o.Dst), o = object.Int(asArray(a).Len()), o.Next()
				continue
			}
			goto operator
		case OpEmptyP:
			a = *slot(s, o.A)
			if isPlain(a, object.KindArray) {
				holds = asArray(a).Len() == 0
				goto test
			}
			goto operator

		case OpEntry:
			entry := (*EntryPoint)(o.Data)
			entry.Countdown--
			if entry.Countdown > 0 {
				o = o.Next()
				continue
			}
			a, err = t.enterNative(f, o)
			goto result
		case OpMetered:
			f.pc = o
			a, err = t.stepMetered(f, o)
			goto result
		case OpFresh:
			t.firstRun(f, o)
			f = t.cf
			o, s = f.pc, f.slots
			continue
		case OpTraced:
			f.pc = o
			err = t.traceOp(f, o)
			if err != nil {
				goto unwind
			}
			f = t.cf
			o = f.pc
			if o.Fast == OpLeave {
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
		o, s = f.pc, f.slots
		if a.IsUndef() {
			continue
		} else if f.resume != 0 {
			goto native
		}
	store:
		*slot(s, o.Dst), o = a, o.Next()
		continue
	native:
		a, err = t.tier.Resume(t, a)
		goto result

	test:
		if o.Form&(FormBranchIf|FormBranchUnless) != 0 {
			if holds != (o.Form&FormBranchIf != 0) {
				o = o.Next().Next()
				continue
			}
			if t.interrupts.Load() == 0 {
				o = o.Next().Jump(o.Next().C)
				continue
			}
		}
		a = object.Bool(holds)
		goto store
	jump:
		if t.interrupts.Load() != 0 {
			goto general
		}
		o = o.Jump(o.C)
		continue

	operator:
		if !slot(s, o.A).Is(object.KindObject) {
			f.pc = o
			a, err = t.quickOperator(s, o)
			if !a.IsUndef() {
				goto result
			}
			f = t.cf
			o, s = f.pc, f.slots
		}
	send:
		site, a, block = (*CallSite)(o.Data), *slot(s, o.A), nil
		cache = &site.Cache
		if cache.Class == t.ClassOf(a) && !cache.Found.Stale() {
			goto call
		}
		cache = site.Find(t.ClassOf(a))
		if cache == nil {
			goto general
		}
	call:
		if cache.Target == TargetIvar {
			if variable := cache.Ivar.Find(a.Header()); variable != nil {
				*slot(s, o.Dst), o = *variable, o.Next()
				continue
			}
			goto general
		}
		if site.Block != nil {
			f.captured.code, block = site.Block, &f.captured
		}
		if cache.Target == TargetISeq {
			callee, target = f.callee, cache.Code
			if callee != nil && len(callee.window) >= target.FrameSize {
				argc, entry, callee.flags = site.Argc, cache.Entry, FrameMethod
				callee.begin(target, a, o.right(s), nil, cache.Method, block)
				f.pc, t.cf = o, callee
				goto enter
			}
			goto general
		}
		switch cache.Target {
		case TargetCFunc:
			f.pc = o
			a, err = t.sendCFunc(f, cache, block)
			goto result
		case TargetAttrSet:
			if h := a.Header(); h != nil && h.Writable() {
				if variable := cache.Ivar.findForWriting(h); variable != nil {
					v := o.right(s)
					*variable, *slot(s, o.Dst), o = v, v, o.Next()
					continue
				}
			}
		case TargetIdentity:
			holds = a == o.right(s)
			goto test
		case TargetProc:
			if p, ok := AsProc(a); ok {
				block, argc = &p.block, site.Argc
				goto yield
			}
		}
		goto general

	yield:
		callee, target = f.callee, block.code
		if callee == nil || target == nil || len(callee.window) < target.FrameSize {
			goto general
		}
		callee.flags = FrameBlock
		if !block.lambda {
			if uint32(argc) >= 8 || uint32(target.DirectYields)>>argc&1 == 0 {
				goto general
			}
		} else {
			callee.flags |= FlagLambda
			if !target.Simple || int(argc) != target.Lead {
				goto general
			}
		}
		argc, entry = int32(target.Lead), target.Start
		callee.begin(target, block.env.Self(), o.right(s), block.env, nil, nil)
		f.pc, t.cf = o, callee
	enter:
		if argc > 1 {
			if (*CallSite)(o.Data).Argc == 2 {
				*slot(callee.slots, 2*ValueSize) = *slot(s, o.C)
			} else {
				for at := ValueSize; at < argc*ValueSize; at += ValueSize {
					*slot(callee.slots, ValueSize+at) = *slot(s, o.B+at)
				}
			}
		}
		f, o, s = callee, entry, callee.slots
		for i := int(argc); i < target.Locals; i++ {
			*slot(s, LocalOffset(i)) = Value{}
		}
		continue

	leave:
		f.pc = o
		err = t.checkInterrupts()
		if err == nil {
			f = t.cf
			a = *slot(f.slots, f.pc.A)
			t.pop(f)
			if f.flags&FlagFinish != 0 {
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
