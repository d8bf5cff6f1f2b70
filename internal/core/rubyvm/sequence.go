package rubyvm

import (
	"strings"

	"fmt"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// sequence is a RubyVM::InstructionSequence.
type sequence struct {
	object.Header
	*iseq.ISeq
}

var sequenceType = object.NewType[sequence]()

func wrap(t *vm.Thread, code *iseq.ISeq) Value {
	if code == nil {
		return object.Nil
	}
	s := sequenceType.New(t.Builtin("RubyVM::InstructionSequence"))
	s.ISeq = code
	return s.Value()
}

func defineSequence(c *vm.Methods) {
	s := c.Singleton()
	s.Define("compile", vm.Ranged(1, 5, sequenceCompile), "new", "compile_prism")
	s.Define("compile_file", vm.Ranged(1, 2, sequenceCompileFile), "compile_file_prism")
	s.Define("compile_option", vm.Fixed0(sequenceCompileOption))
	s.Define("compile_option=", vm.Fixed1(sequenceSetCompileOption))
	s.Define("of", vm.Fixed1(sequenceOf))
	s.Define("disasm", vm.Fixed1(sequenceDisasmOf), "disassemble")
	s.Define("load_from_binary", vm.Fixed1(sequenceLoad))
	s.Define("load_from_binary_extra_data", vm.Fixed1(sequenceLoadExtra))
	c.Define("disasm", vm.Fixed0(sequenceDisasm), "disassemble")
	c.Define("to_a", vm.Fixed0(sequenceToA))
	c.Define("to_binary", vm.Ranged(0, 1, sequenceToBinary))
	c.Define("eval", vm.Fixed0(sequenceEval))
	c.Define("each_child", vm.Fixed0(sequenceEachChild))
	c.Define("trace_points", vm.Fixed0(sequenceTracePoints))
	c.Define("inspect", vm.Fixed0(sequenceInspect))
	c.Define("label", vm.Fixed0(sequenceLabel))
	c.Define("base_label", vm.Fixed0(sequenceBaseLabel))
	c.Define("path", vm.Fixed0(sequencePath))
	c.Define("absolute_path", vm.Fixed0(sequenceAbsolutePath))
	c.Define("script_lines", vm.Fixed0(sequenceScriptLines))
	c.Define("first_lineno", vm.Fixed0(sequenceFirstLine))
}

var passNames = [...]struct {
	name string
	pass compiler.Passes
}{
	{"inline_const_cache", compiler.InlineConstCache},
	{"peephole_optimization", compiler.Peephole},
	{"specialized_instruction", compiler.SpecializedInstructions},
	{"operands_unification", compiler.OperandUnification},
}

// defaultOptions holds what compile_option= has set.
var defaultOptions = vm.NewState[compiler.Options]()

func readOptions(t *vm.Thread, v Value) (compiler.Options, error) {
	options := *defaultOptions.Of(t.VM)
	hash, isHash := v.AsHash()
	switch {
	case v == object.True:
		options.Disable = 0
	case v == object.False:
		options.Disable = compiler.AllPasses
	case !isHash && !v.IsNil():
		return options, t.TypeError("must be hash or true/false, not %s", t.ClassName(v))
	}
	for _, row := range passNames {
		switch hash.Keyword(object.Intern(row.name)) {
		case object.True:
			options.Disable &^= row.pass
		case object.False:
			options.Disable |= row.pass
		}
	}
	switch hash.Keyword(object.Intern("frozen_string_literal")) {
	case object.True:
		options.FrozenStrings = compiler.StringsFrozen
	case object.False:
		options.FrozenStrings = compiler.StringsMutable
	}
	return options, nil
}

func sequenceCompileOption(t *vm.Thread, _ Value) (Value, error) {
	options, hash := defaultOptions.Of(t.VM), table()
	for _, row := range passNames {
		hash.SetKeyword(object.Intern(row.name), object.Bool(options.Disable&row.pass == 0))
	}
	hash.SetKeyword(object.Intern("frozen_string_literal"), [...]Value{object.Nil, object.True, object.False}[options.FrozenStrings])
	return hash.Value(), nil
}

func sequenceSetCompileOption(t *vm.Thread, _, v Value) (Value, error) {
	options, err := readOptions(t, v)
	if err == nil {
		*defaultOptions.Of(t.VM) = options
	}
	return v, err
}

func sequenceCompile(t *vm.Thread, _ Value, args []Value) (Value, error) {
	settings := vm.Arg(args, 4)
	if last := len(args) - 1; last > 0 && args[last].Is(object.KindHash) {
		args, settings = args[:last], args[last]
	}
	options, err := readOptions(t, settings)
	if err != nil {
		return object.Nil, err
	}
	source := args[0]
	if t.IsA(source, t.Builtin("IO")) {
		if source, err = t.Call(source, object.Intern("read")); err != nil {
			return object.Nil, err
		}
	}
	text, err := t.ToStr(source)
	options.Kind, options.Label, options.Path = compiler.Top, "<compiled>", "<compiled>"
	for i, field := range []*string{&options.Path, &options.RealPath} {
		if *field = options.Path; err == nil && !vm.Arg(args, 1+i).IsNil() {
			*field, err = disk.CString(t, args[1+i])
		}
	}
	if err == nil && !vm.Arg(args, 3).IsNil() {
		options.LineOffset, err = t.ToInt32(args[3])
		options.LineOffset--
	}
	if err != nil {
		return object.Nil, err
	}
	options.Encoding = iseq.Encoding(text.Encoding().Name())
	return compile(t, []byte(text.View()), options)
}

func compile(t *vm.Thread, source []byte, options compiler.Options) (Value, error) {
	result, err := t.Compile(source, options)
	if err != nil {
		return object.Nil, err
	}
	return wrap(t, result.ISeq), nil
}

func sequenceCompileFile(t *vm.Thread, _ Value, args []Value) (Value, error) {
	options, err := readOptions(t, vm.Arg(args, 1))
	if err == nil {
		_, options.Path, err = disk.Locate(t, args[0])
	}
	if err != nil {
		return object.Nil, err
	}
	source, err := disk.ReadFile(disk.Available(t.VM), options.Path)
	if err != nil {
		return object.Nil, errno.At(t, err, "rb_sysopen", options.Path)
	}
	options.Kind, options.Label, options.RealPath = compiler.Top, "<main>", kernel.RealPath(t.VM, options.Path)
	return compile(t, source, options)
}

func sequenceOf(t *vm.Thread, _, v Value) (Value, error) {
	if v.Is(sequenceType.Kind()) {
		return v, nil
	}
	return wrap(t, kernel.MethodCode(v)), nil
}

func sequenceDisasmOf(t *vm.Thread, self, v Value) (Value, error) {
	v, err := sequenceOf(t, self, v)
	if s, ok := sequenceType.Of(v); ok {
		return sequenceDisasm(t, s)
	}
	return object.Nil, err
}

func sequenceDisasm(_ *vm.Thread, self *sequence) (Value, error) {
	return object.Str(disasm.Text(self.ISeq)), nil
}

func sequenceToBinary(t *vm.Thread, self *sequence, args []Value) (Value, error) {
	extra := ""
	if !vm.Arg(args, 0).IsNil() {
		text, err := t.ToStr(args[0])
		if err != nil {
			return object.Nil, err
		}
		extra = text.String()
	}
	data, err := iseq.Encode(self.ISeq, extra)
	if err != nil {
		return object.Nil, t.RuntimeError("%s", err)
	}
	return object.NewString(data, charset.Binary).Value(), nil
}

func decode(t *vm.Thread, v Value) (*iseq.ISeq, string, error) {
	data, err := t.ToStr(v)
	if err != nil {
		return nil, "", err
	}
	code, extra, err := iseq.Decode([]byte(data.View()))
	if err != nil {
		return nil, "", t.RuntimeError("%s", err)
	}
	return code, extra, nil
}

func sequenceLoad(t *vm.Thread, _, v Value) (Value, error) {
	code, _, err := decode(t, v)
	return wrap(t, code), err
}

func sequenceLoadExtra(t *vm.Thread, _, v Value) (Value, error) {
	_, extra, err := decode(t, v)
	return object.StringIn(extra, charset.Binary).Value(), err
}

func sequenceEval(t *vm.Thread, self *sequence) (Value, error) {
	if self.Type != iseq.Top && self.Type != iseq.Main {
		return object.Nil, t.TypeError("Not a toplevel InstructionSequence")
	}
	return t.Run(self.ISeq, nil)
}

func sequenceEachChild(t *vm.Thread, self *sequence) (Value, error) {
	for child := range self.Children() {
		if _, err := t.Yield(wrap(t, child)); err != nil {
			return object.Nil, err
		}
	}
	return self.Value(), nil
}

func sequenceTracePoints(_ *vm.Thread, self *sequence) (Value, error) {
	points := object.NewArray()
	for _, in := range self.Insns {
		for _, event := range insnEvents {
			if vm.Events(in.Events)&event != 0 {
				points.Push(list(object.Int(int(in.Line)), symbol(eventNames[event])))
			}
		}
	}
	return points.Value(), nil
}

func sequenceInspect(_ *vm.Thread, self *sequence) (Value, error) {
	return object.Str(fmt.Sprintf("<RubyVM::InstructionSequence:%s@%s:%d>", self.Label, self.Path, self.FirstLine)), nil
}

func sequenceLabel(_ *vm.Thread, self *sequence) (Value, error) { return object.Str(self.Label), nil }

func sequenceBaseLabel(_ *vm.Thread, self *sequence) (Value, error) {
	return object.Str(self.BaseLabel), nil
}

func sequencePath(_ *vm.Thread, self *sequence) (Value, error) { return object.Str(self.Path), nil }

func sequenceAbsolutePath(_ *vm.Thread, self *sequence) (Value, error) {
	if self.RealPath == "" {
		return object.Nil, nil
	}
	return object.Str(self.RealPath), nil
}

func sequenceFirstLine(_ *vm.Thread, self *sequence) (Value, error) {
	return object.Int(self.FirstLine), nil
}

func sequenceScriptLines(_ *vm.Thread, self *sequence) (Value, error) {
	code := self.ISeq
	for code.Parent != nil && code.Type != iseq.Eval {
		code = code.Parent
	}
	if code.Source == "" {
		return object.Nil, nil
	}
	lines := object.NewArray()
	for line := range strings.Lines(code.Source) {
		lines.Push(object.Str(line))
	}
	return lines.Value(), nil
}
