package vm

import "slices"

// Stowage lets the collector find a fiber that only its own variables lead to:
//
//	e = Enumerator.new { |y| y << 1 }
//	e.next
//
// The suspended coroutine is a goroutine, and so a root. It reaches its frames,
// they reach the variable e, and so e would never be collected. Stowing moves
// what the frames refer to into the handle, where the goroutine cannot see it.
// A Stowage is therefore a field of the handle.
//
// That costs a copy of the frames, so it waits until another fiber starts.
type Stowage struct {
	fiber  *Fiber // nil while it must not be stowed
	frames []stowedFrame
	root   *Env // the fiber's rootEnv
	listed bool
}

type stowedFrame struct {
	env      Env
	captured Block
	window   []Value
	scratch  []Value
}

// Release lets f, which has just suspended itself, be stowed in s until Claim.
func (t *Thread) Release(s *Stowage, f *Fiber) {
	s.fiber = f
	if !s.listed {
		s.listed, t.released = true, append(t.released, s)
	}
}

// Claim readies the fiber for a Switch to it.
func (s *Stowage) Claim() {
	if s.frames != nil {
		f := s.fiber.cf
		for _, saved := range s.frames {
			f.Env, f.captured = saved.env, saved.captured
			copy(f.window, saved.window)
			copy(f.scratch, saved.scratch)
			f = f.caller
		}
		s.frames, s.fiber.stowed = nil, false
		s.root, s.fiber.rootEnv = nil, s.root
	}
	s.fiber = nil
}

func (t *Thread) stowFibers() {
	for _, s := range t.released {
		s.listed = false
		if s.fiber != nil && s.fiber.thread != nil && s.frames == nil {
			s.stow()
		}
	}
	clear(t.released)
	t.released = t.released[:0]
}

func (s *Stowage) stow() {
	top := s.fiber.cf
	s.frames, s.fiber.stowed, top.callee = make([]stowedFrame, 0, top.depth+1), true, nil
	s.root, s.fiber.rootEnv = s.fiber.rootEnv, nil
	for f := top; f != nil; f = f.caller {
		s.frames = append(s.frames, stowedFrame{f.Env, f.captured, slices.Clone(f.window), slices.Clone(f.scratch)})
		// What stays is enough for a backtrace.
		f.Env = Env{slots: &f.window[0], code: f.code, method: f.RunningMethod(), flags: f.flags}
		f.captured = Block{}
		clear(f.window)
		clear(f.scratch)
	}
}
