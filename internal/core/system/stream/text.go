package stream

import (
	"github.com/garv-vm/garv/internal/charset"
	"github.com/garv-vm/garv/internal/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func findEncoding(_ *vm.VM, name string) (charset.Encoding, bool) { return charset.Find(name) }

func ToEncoding(t *vm.Thread, v Value) (charset.Encoding, error) {
	v, err := t.Call(t.Classes.Encoding.Value(), object.Intern("find"), v)
	if err != nil {
		return 0, err
	}
	name, err := t.ToS(v)
	if err != nil {
		return 0, err
	}
	enc, _ := charset.Find(name.View())
	return enc, nil
}

func conversionOptions(*vm.Thread, *object.Hash) (transcode.Flags, *object.String, error) {
	return 0, nil, nil
}

func conversionError(t *vm.Thread, err error) error {
	return t.NewError(t.Classes.EncodingError, "%s", err)
}

func sprintf(t *vm.Thread, args []Value) (Value, error) {
	return t.Call(t.Classes.Kernel.Value(), object.Intern("sprintf"), args...)
}
