package vm

import "github.com/garv-vm/garv/object"

// autoload is a constant's promise that requiring a file will define it.
type autoload struct {
	feature *object.String
	thread  *Thread          // the one that is requiring the file
	result  *object.Constant // what the file has assigned; other threads see it when the file ends
	waiters []*Thread
}

// RegisterAutoload implements Module#autoload.
func (t *Thread) RegisterAutoload(class *object.Class, name *object.Symbol, feature *object.String) error {
	if err := t.CheckFrozen(class.Value()); err != nil {
		return err
	}
	if old := class.OwnConstant(name); old != nil { // only an autoload that has not begun is replaced
		if load, ok := old.Autoload.(*autoload); !ok || load.thread != nil {
			return nil
		}
	}
	row := t.newConstantRow(object.Undef)
	row.Autoload = &autoload{feature: t.FrozenString(feature.View(), feature.Encoding())}
	class.SetOwnConstant(name, row)
	return t.constantAdded(class, name)
}

// DeclareAutoload is RegisterAutoload for a built-in constant: it runs no hook.
func (m *VM) DeclareAutoload(class *object.Class, name, feature string) {
	path, _ := object.Str(feature).Freeze().AsString()
	m.DefineConstant(class, name, object.Undef).Autoload = &autoload{feature: path}
}

// AutoloadFeature returns the file that a row still waits for, or nil.
func (t *Thread) AutoloadFeature(row *object.Constant) *object.String {
	load, ok := row.Autoload.(*autoload)
	if !ok || load.thread == t {
		return nil
	}
	if loaded, loading := t.Library.FeatureState(t, load.feature); loading || loaded && load.thread == nil {
		return nil
	}
	return load.feature
}

func (t *Thread) constantExists(row *object.Constant) bool {
	load, ok := row.Autoload.(*autoload)
	return !ok || load.result != nil && load.thread == t || t.AutoloadFeature(row) != nil
}

// autoload requires the file of row, and returns the constant's value or Undef.
func (t *Thread) autoload(class *object.Class, name *object.Symbol, row *object.Constant) (Value, error) {
	load := row.Autoload.(*autoload)
	for load.thread != nil && load.thread != t {
		load.waiters = append(load.waiters, t)
		if _, err := t.Park(Forever, true); err != nil {
			return object.Undef, err
		}
	}
	switch {
	case load.thread == t && load.result != nil:
		return load.result.Value, nil
	case class.OwnConstant(name) == row && t.AutoloadFeature(row) != nil:
		if err := t.runAutoload(class, name, row, load); err != nil {
			return object.Undef, err
		}
	}
	if now := class.OwnConstant(name); now != nil {
		return now.Value, nil
	}
	return object.Undef, nil
}

func (t *Thread) runAutoload(class *object.Class, name *object.Symbol, row *object.Constant, load *autoload) error {
	load.thread = t
	_, err := t.Call(t.Main, object.Intern("require"), load.feature.Value())
	result := load.result
	load.thread, load.result = nil, nil
	for _, waiter := range load.waiters {
		waiter.Unpark()
	}
	load.waiters = nil
	if err != nil || class.OwnConstant(name) != row {
		return err
	}
	if result == nil {
		class.SetOwnConstant(name, nil)
		return t.WarnVerbose("Expected %s to define %s::%s but it didn't", load.feature, t.ModuleName(class), name)
	}
	result.Private, result.Deprecated = row.Private, row.Deprecated
	class.SetOwnConstant(name, result)
	return nil
}

// LoadedSoFar returns the row that t's running autoload has assigned in place of row, or else row.
func (t *Thread) LoadedSoFar(row *object.Constant) *object.Constant {
	if load, ok := row.Autoload.(*autoload); ok && load.result != nil && load.thread == t {
		return load.result
	}
	return row
}
