package recording

// A Machine is the state before one step of a recording. It moves both ways.
type Machine struct {
	Frames []Activation // from the bottom
	Envs   map[int]Env
	CREFs  map[int]CREF

	recording *Recording
	undo      []undo // one for each step applied
}

// An Activation is a frame, with the last step that has run in it, if any has.
type Activation struct {
	Frame
	Step *Step
}

type undo struct {
	frames []Activation // those that the step replaced, from keep on
	keep   int
	envs   []Env
	crefs  []CREF
}

// Replay returns a Machine at the first step of r, which has one.
func (r *Recording) Replay() *Machine {
	m := &Machine{Envs: map[int]Env{}, CREFs: map[int]CREF{}, recording: r}
	m.Seek(0)
	return m
}

// Position returns the number of the present step.
func (m *Machine) Position() int { return len(m.undo) - 1 }

// Step returns the present step.
func (m *Machine) Step() *Step { return m.recording.Steps[m.Position()] }

// Seek moves to a step, or to the nearest that there is.
func (m *Machine) Seek(position int) {
	position = max(0, min(position, len(m.recording.Steps)-1))
	for m.Position() < position {
		m.apply(m.recording.Steps[len(m.undo)])
	}
	for m.Position() > position {
		m.revert()
	}
}

func (m *Machine) apply(s *Step) {
	remaining := len(m.Frames) - s.Pop
	u := undo{keep: max(remaining-1, 0)}
	u.frames = append(u.frames, m.Frames[u.keep:]...)
	m.Frames = m.Frames[:remaining]
	for _, frame := range s.Push {
		m.Frames = append(m.Frames, Activation{Frame: frame})
	}
	m.Frames[len(m.Frames)-1].Step = s
	for _, env := range s.Envs {
		u.envs, m.Envs[env.ID] = append(u.envs, m.Envs[env.ID]), env
	}
	for _, cref := range s.CREFs {
		u.crefs, m.CREFs[cref.ID] = append(u.crefs, m.CREFs[cref.ID]), cref
	}
	m.undo = append(m.undo, u)
}

func (m *Machine) revert() {
	s, u := m.Step(), m.undo[len(m.undo)-1]
	m.Frames, m.undo = append(m.Frames[:u.keep], u.frames...), m.undo[:len(m.undo)-1]
	for i, env := range s.Envs {
		m.Envs[env.ID] = u.envs[i]
	}
	for i, cref := range s.CREFs {
		m.CREFs[cref.ID] = u.crefs[i]
	}
}
