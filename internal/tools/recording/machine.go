package recording

import "slices"

// A Machine is the state before one step of a recording. It moves both ways.
type Machine struct {
	Stacks map[int]*Activation // the top frame of each fiber that has one
	Envs   map[int]Env
	Heap   Heap

	recording *Recording
	undo      [][]func() // for each step applied
}

// An Activation is a frame at one moment, with the last step that has run in it, if any has.
type Activation struct {
	Frame
	Step   *Step
	Caller *Activation
	Depth  int // 1 at the bottom
}

// Replay returns a Machine at the first step of r, which has one.
func (r *Recording) Replay() *Machine {
	m := &Machine{Stacks: map[int]*Activation{}, Envs: map[int]Env{}, Heap: Heap{}, recording: r}
	m.Seek(0)
	return m
}

// Position returns the number of the present step.
func (m *Machine) Position() int { return len(m.undo) - 1 }

// Step returns the present step.
func (m *Machine) Step() *Step { return m.recording.Steps[m.Position()] }

// Top returns the frame of the present step.
func (m *Machine) Top() *Activation { return m.Stacks[m.Step().Fiber] }

// Seek moves to a step, or to the nearest that there is.
func (m *Machine) Seek(position int) {
	position = max(0, min(position, len(m.recording.Steps)-1))
	for m.Position() < position {
		m.undo = append(m.undo, m.apply(m.recording.Steps[len(m.undo)]))
	}
	for m.Position() > position {
		for _, revert := range slices.Backward(m.undo[m.Position()]) {
			revert()
		}
		m.undo = m.undo[:m.Position()]
	}
}

func (m *Machine) apply(s *Step) (undo []func()) {
	for _, paused := range s.Paused {
		undo = append(undo, replace(m.Stacks, paused.Fiber, paused.from(m.Stacks[paused.Fiber])))
	}
	for _, fiber := range s.Ended {
		undo = append(undo, replace(m.Stacks, fiber, nil))
	}
	top := *s.from(m.Stacks[s.Fiber])
	top.Step = s
	undo = append(undo, replace(m.Stacks, s.Fiber, &top))
	for _, env := range s.Envs {
		undo = append(undo, replace(m.Envs, env.ID, env))
	}
	for _, o := range s.Objects {
		undo = append(undo, replace(m.Heap, o.ID, o))
	}
	return undo
}

// from returns the top frame that the change makes of top.
func (c *StackChange) from(top *Activation) *Activation {
	for range c.Pop {
		top = top.Caller
	}
	for _, frame := range c.Push {
		top = &Activation{Frame: frame, Caller: top, Depth: 1}
		if top.Caller != nil {
			top.Depth += top.Caller.Depth
		}
	}
	return top
}

func replace[V any](table map[int]V, key int, v V) (undo func()) {
	old := table[key]
	table[key] = v
	return func() { table[key] = old }
}
