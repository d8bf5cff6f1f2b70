// Package recording is a run of the machine as plain data. Package recorder
// writes it, and the tracer, the stepper and the explorer only read it.
//
// A step is one instruction. It holds how the machine has changed since the
// step before, as the instruction is about to run, and notes on what then
// happened. [Machine] adds those changes up. Objects are recorded apart from the
// slots that hold them (heap.go), and without running Ruby code.
package recording

import "github.com/garv-vm/garv/iseq"

// Version is that of a trace's JSON form. Fields may be added without changing it.
const Version = 1

// A Recording is a run, or the start of one.
type Recording struct {
	Files  []File
	Codes  []*Code
	Fibers []Fiber // the first is the main thread's own
	Shapes []Shape
	Steps  []*Step
	// Heap is the objects as the recorder last saw them, for a reader that gets each step at once.
	Heap Heap
	// Stopped is set if the program went on past the limit of steps.
	Stopped bool
	// Error is the report of the exception or the failing exit that ended the program, if one did.
	Error string
}

// A Fiber is a stack of frames. Each thread begins with one, which has the thread's name.
type Fiber struct {
	Name   string `json:"name"`
	Thread int    `json:"thread"` // the fiber that its thread began with
}

// A File is source text, also that of an eval.
type File struct {
	Path      string
	Source    string // as the compiler read it
	Encoding  iseq.Encoding
	FirstLine int
}

// A Code is an instruction sequence that has been on the stack.
type Code struct {
	ISeq *iseq.ISeq
	File int // in Recording.Files, or -1
}

// A Step is one instruction.
type Step struct {
	Code  int `json:"code"`  // in Recording.Codes
	Index int `json:"index"` // of the instruction there

	// Paused has the frames of the fibers that have stopped running, and Ended those that are no more.
	Paused []StackChange `json:"paused,omitempty"`
	Ended  []int         `json:"ended,omitempty"`
	// StackChange is that of the fiber that runs the step.
	StackChange
	// These are new or different.
	Envs    []Env     `json:"envs,omitempty"`
	CREFs   []CREF    `json:"crefs,omitempty"`
	Objects []*Object `json:"objects,omitempty"`
	Methods []Method  `json:"methods,omitempty"`
	// Stack is the value stack of the top frame, from the bottom.
	Stack []Value `json:"stack,omitempty"`

	Notes   []Note `json:"notes,omitempty"`
	Dropped int    `json:"dropped,omitempty"` // how many notes there was no room for
	// Exit is set if the instruction never gives a result: to "raise", or to the jump that cuts it short.
	// For a call, that may be known only many steps later.
	Exit   string `json:"exit,omitempty"`
	Output string `json:"output,omitempty"` // what the program then wrote, to standard output or error
}

// A StackChange is the control frames of one fiber that have ended, and then those that have begun, lowest first.
type StackChange struct {
	Fiber int     `json:"fiber,omitempty"` // in Recording.Fibers
	Pop   int     `json:"pop,omitempty"`
	Push  []Frame `json:"push,omitempty"`
}

// A Frame is a control frame.
type Frame struct {
	Kind  string `json:"kind"` // method, block, class, top, cfunc, ifunc, eval or rescue
	Label string `json:"label"`
	Env   int    `json:"env"` // its EP
}

// An Env is the variables of one activation. Its ID, from 1, stays when it moves to the heap.
type Env struct {
	ID     int     `json:"id"`
	Code   int     `json:"code"`             // whose local table names the Locals; -1 for Go code
	Parent int     `json:"parent,omitempty"` // the next on the EP chain
	CREF   int     `json:"cref,omitempty"`   // the nesting in force there
	Heap   bool    `json:"heap,omitempty"`
	Self   Value   `json:"self"`
	Block  string  `json:"block,omitempty"` // the block that the call was given
	Locals []Value `json:"locals,omitempty"`
}

// A CREF is one level of lexical nesting. IDs start at 1.
type CREF struct {
	ID     int    `json:"id"`
	Parent int    `json:"parent,omitempty"`
	Class  string `json:"class"` // where def puts a method
	// Unmade is set while Class is the singleton class of an instance_eval that has not needed it yet.
	Unmade bool `json:"unmade,omitempty"`
	// ByBlock is set for instance_eval or class_eval with a block. The lookup of constants skips it.
	ByBlock     bool   `json:"by_block,omitempty"`
	Visibility  string `json:"visibility"`
	Refinements string `json:"refinements,omitempty"`
}

// The kinds of note.
const (
	NoteCall       = "call"       // a method was looked up: Name, Walk, Owner, Type, Refinement
	NoteBind       = "bind"       // arguments reached their slots: Code, Given, Slots, Routes, Entry
	NoteBlock      = "block"      // &obj became a block
	NoteCapture    = "capture"    // Env moved to the heap
	NoteSingleton  = "singleton"  // instance_eval's singleton class was made
	NoteCatch      = "catch"      // an exit met the catch table of Code at Index: Verdicts
	NoteCache      = "cache"      // the inline cache of Code at Index was asked: Name, Key, Hit, Reason, Cause
	NoteInvalidate = "invalidate" // what was cached for Name no longer holds
	NoteRaise      = "raise"      // an exception was raised
	NoteReturn     = "return"     // a frame ended with Value

	NoteSwitch = "switch" // the fiber called From stopped, and To ran; the notes that follow happened there
	NoteDefine = "define" // the method table of Owner changed: Name, Type
	NoteShape  = "shape"  // the object Value went From one shape To another
	NoteRescue = "rescue" // a rescue clause has tested an exception's class: Hit
)

// LaterKinds came after version 1, so a trace's JSON form keeps them in a field unless they are asked for.
var LaterKinds = []string{NoteSwitch, NoteDefine, NoteShape, NoteRescue}

// Kinds lists the kinds of note.
var Kinds = append([]string{NoteCall, NoteBind, NoteBlock, NoteCapture, NoteSingleton, NoteCatch, NoteCache, NoteInvalidate, NoteRaise, NoteReturn}, LaterKinds...)

// A Note is something that the machine did. Text says it in a sentence; the other fields depend on the kind.
type Note struct {
	Kind string `json:"kind"`
	Text string `json:"text"`

	Name       string   `json:"name,omitempty"`
	Value      string   `json:"value,omitempty"`
	Walk       []string `json:"walk,omitempty"`  // the ancestors that were asked, in order
	Owner      string   `json:"owner,omitempty"` // empty if no method was found
	Type       string   `json:"type,omitempty"`  // of the method entry: ISEQ, CFUNC, ...
	Refinement string   `json:"refinement,omitempty"`
	Refined    bool     `json:"refined,omitempty"` // the walk ended at a REFINED entry
	From       string   `json:"from,omitempty"`
	To         string   `json:"to,omitempty"`
	Class      int      `json:"-"` // the ID of the class that was asked or changed

	Code     int       `json:"code,omitempty"`
	Index    int       `json:"index,omitempty"`
	Env      int       `json:"env,omitempty"`
	Given    []string  `json:"given,omitempty"`
	Slots    []string  `json:"slots,omitempty"`  // one for each parameter
	Routes   [][2]int  `json:"routes,omitempty"` // from a place in Given to one in Slots
	Entry    int       `json:"entry,omitempty"`  // the instruction where the callee starts
	Verdicts []Verdict `json:"verdicts,omitempty"`
	Frames   int       `json:"frames,omitempty"` // if set, the note stands for that many frames that an exit has only ended

	Key    string `json:"key,omitempty"`
	Hit    bool   `json:"hit,omitempty"`
	Reason string `json:"reason,omitempty"`
	Cause  int    `json:"cause,omitempty"` // the step, counted from 1, that invalidated the cache
}

// A Verdict says why one entry of a catch table was taken or passed.
type Verdict struct {
	Entry int    `json:"entry"`
	Taken bool   `json:"taken,omitempty"`
	Why   string `json:"why"`
	// Unmatched is set, some steps later, if the clause of a rescue entry has no class that matches.
	Unmatched bool `json:"unmatched,omitempty"`
}

// Insn returns the instruction of a step.
func (r *Recording) Insn(s *Step) *iseq.Insn { return &r.Codes[s.Code].ISeq.Insns[s.Index] }
