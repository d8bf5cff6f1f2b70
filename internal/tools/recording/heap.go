package recording

import (
	"encoding/json"
	"strconv"
	"strings"
)

// A Value is what a slot holds: the ID of an object, or else the text of
// something with no identity to show, such as a number. So one change to an
// object is seen from every slot that holds it.
type Value struct {
	Object int
	Text   string
}

// MarshalJSON writes a number for an object, and a string for a text.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Object != 0 {
		return strconv.AppendInt(nil, int64(v.Object), 10), nil
	}
	return json.Marshal(v.Text)
}

// An Object is the state of one object, until a later step has another for its ID.
// IDs count from 1, but those of classes and modules from -1 down.
type Object struct {
	ID     int    `json:"id"`
	Class  int    `json:"class,omitempty"` // where method lookup starts; 0 for a singleton class itself
	Text   string `json:"text"`            // in brief, with no contents but a String's
	Frozen bool   `json:"frozen,omitempty"`
	Shape  int    `json:"shape,omitempty"` // in Recording.Shapes, or Unshaped
	// Unread is set if the object was too far from any frame for its slots to be recorded.
	Unread bool `json:"unread,omitempty"`

	// Slots are the first of its Size contents. In full, it is written as those between Open and Close.
	Slots []Slot `json:"slots,omitempty"`
	Size  int    `json:"size,omitempty"`
	Open  string `json:"open,omitempty"`
	Close string `json:"close,omitempty"`
	// Others are held too, but not written: the instance variables of a String or a class, say.
	Others []Slot `json:"others,omitempty"`
	Env    int    `json:"env,omitempty"` // that a Proc has captured

	// Ancestors are those of a class or module. The rows of their tables are in Step.Methods.
	Ancestors []int `json:"ancestors,omitempty"`
	Module    bool  `json:"module,omitempty"`
}

// A Slot is an element, a pair or a variable of an object.
type Slot struct {
	Key   string `json:"key,omitempty"` // as it is written before the value: "@x=", "a: " or "1 => "
	Value Value  `json:"value"`
}

// A Shape is its Parent's variables, and then Name. The first has none, and is the root.
type Shape struct {
	Parent int    `json:"parent"`
	Name   string `json:"name"`
}

// Unshaped is the Shape of an object that has left the tree of shapes.
const Unshaped = -1

// A Method is a row that the table of Class has gained, or with no Type, has lost.
type Method struct {
	Class      int    `json:"class"`
	Name       string `json:"name"`
	Type       string `json:"type,omitempty"`
	Visibility string `json:"visibility,omitempty"`
	Detail     string `json:"detail,omitempty"` // where it is written, or what it leads to
	Builtin    bool   `json:"builtin,omitempty"`
}

// A Heap is the objects at one moment, by ID.
type Heap map[int]*Object

// Update takes in the objects that are new or different at a step.
func (h Heap) Update(s *Step) {
	for _, o := range s.Objects {
		h[o.ID] = o
	}
}

// How much of a value is written. The explorer's values.js does the same.
const ShownLevels, shownItems = 2, 6

// Show writes a value, roughly as inspect would.
func (h Heap) Show(v Value) string { return h.show(v, ShownLevels) }

// ShowAll is Show for each value. The result is not nil.
func (h Heap) ShowAll(values []Value) []string {
	shown := make([]string, len(values))
	for i, v := range values {
		shown[i] = h.Show(v)
	}
	return shown
}

func (h Heap) show(v Value, levels int) string {
	o := h[v.Object]
	switch {
	case v.Object == 0:
		return v.Text
	case o == nil: // it has been collected
		return "…"
	case levels == 0 || o.Slots == nil:
		return o.Text
	}
	var items []string
	for _, slot := range o.Slots[:min(len(o.Slots), shownItems)] {
		items = append(items, slot.Key+h.show(slot.Value, levels-1))
	}
	if o.Size > len(items) {
		items = append(items, "…")
	}
	return o.Open + strings.Join(items, ", ") + o.Close
}
