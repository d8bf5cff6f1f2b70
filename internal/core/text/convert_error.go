package text

import (
	"errors"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineConversionErrors(m *vm.VM) {
	m.Methods(m.DefineClass("Encoding::UndefinedConversionError", m.Classes.EncodingError), defineUndefinedConversion)
	m.Methods(m.DefineClass("Encoding::InvalidByteSequenceError", m.Classes.EncodingError), defineInvalidByteSequence)
	m.DefineClass("Encoding::ConverterNotFoundError", m.Classes.EncodingError)
}

func defineUndefinedConversion(c *vm.Methods) { defineDetails(c, "error_char") }

func defineInvalidByteSequence(c *vm.Methods) {
	defineDetails(c, "error_bytes", "readagain_bytes", "incomplete_input?")
}

func defineDetails(c *vm.Methods, own ...string) {
	for _, name := range append(own, "source_encoding", "source_encoding_name", "destination_encoding", "destination_encoding_name") {
		c.Define(name, vm.Fixed0(detail(name).read))
	}
}

// A detail is a field of an exception, named as the method that reads it.
type detail string

func (d detail) read(_ *vm.Thread, e *vm.Exception) (Value, error) {
	if v := e.Field(string(d)); !v.IsUndef() {
		return v, nil
	}
	return object.Nil, nil
}

// ConversionError returns the Ruby exception for an error of package transcode.
func ConversionError(t *vm.Thread, err error) *vm.Exception {
	failure, ok := errors.AsType[*transcode.Error](err)
	if !ok {
		return t.NewError(t.Builtin("Encoding::ConverterNotFoundError"), "%s", err)
	}
	var e *vm.Exception
	if failure.Result == transcode.Undefined {
		e = t.NewError(t.Builtin("Encoding::UndefinedConversionError"), "%s", err).
			With("error_char", object.CopyString(failure.Bytes, failure.From).Value())
	} else {
		e = t.NewError(t.Builtin("Encoding::InvalidByteSequenceError"), "%s", err).
			With("error_bytes", binaryValue(failure.Bytes)).
			With("incomplete_input?", object.Bool(failure.Result == transcode.Incomplete))
		if len(failure.ReadAgain) > 0 {
			e.With("readagain_bytes", binaryValue(failure.ReadAgain))
		}
	}
	return e.With("source_encoding", EncodingValue(t, failure.From)).
		With("source_encoding_name", stageName(failure.From)).
		With("destination_encoding", EncodingValue(t, failure.To)).
		With("destination_encoding_name", stageName(failure.To))
}

func binaryValue(b []byte) Value { return object.CopyString(b, charset.Binary).Value() }

func stageName(enc charset.Encoding) Value {
	return object.StringIn(transcode.StageName(enc), charset.Binary).Value()
}
