package marshal

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A reader takes bytes from a String, or from an IO. It never reads ahead,
// since the IO may hold more after the value.
type reader struct {
	t    *vm.Thread
	rest []byte
	port Value // nil for a String
}

func (r *reader) tooShort() error { return r.t.ArgumentError("marshal data too short") }

func (r *reader) byte() (byte, error) {
	if len(r.rest) > 0 {
		b := r.rest[0]
		r.rest = r.rest[1:]
		return b, nil
	}
	if r.port.IsNil() {
		return 0, r.tooShort()
	}
	v, err := r.t.Call(r.port, idGetbyte)
	if err != nil {
		return 0, err
	}
	if v.IsNil() {
		return 0, r.t.NewError(r.t.Classes.EOFError, "end of file reached")
	}
	n, err := r.t.ToInt(v)
	return byte(n), err
}

// take returns the next n bytes, which the caller must not change.
func (r *reader) take(n int) (b []byte, err error) {
	if r.port.IsNil() {
		if n > len(r.rest) {
			return nil, r.tooShort()
		}
		b, r.rest = r.rest[:n], r.rest[n:]
		return b, nil
	}
	const step = 1 << 16 // a false length must not cost memory
	for len(b) < n {
		size := min(n-len(b), step)
		v, err := r.t.Call(r.port, idRead, object.Int(size))
		if err != nil {
			return nil, err
		}
		s, ok := v.AsString()
		if !ok || s.Len() != size {
			return nil, r.tooShort()
		}
		b = append(b, s.Bytes()...)
	}
	return b, nil
}

// long undoes appendLong.
func (r *reader) long() (n int, err error) {
	b, err := r.byte()
	size := int(int8(b))
	switch {
	case size > 4:
		return size - 5, err
	case size < -4:
		return size + 5, err
	case size < 0:
		size, n = -size, -1<<(8*-size)
	}
	for i := 0; i < size && err == nil; i++ {
		b, err = r.byte()
		n |= int(b) << (8 * i)
	}
	return n, err
}

// count reads how many items follow.
func (r *reader) count() (int, error) {
	n, err := r.long()
	if err == nil && n < 0 {
		err = r.t.ArgumentError("negative length")
	}
	if err != nil {
		return 0, err
	}
	return n, nil
}

func (r *reader) bytes() ([]byte, error) {
	n, err := r.count()
	if err != nil {
		return nil, err
	}
	return r.take(n)
}

func (r *reader) version() error {
	major, err := r.byte()
	if err != nil {
		return err
	}
	minor, err := r.byte()
	if err == nil && (major != majorVersion || minor > minorVersion) {
		return r.t.TypeError("incompatible marshal file format (can't be read)\n\tformat version %d.%d required; %d.%d given", majorVersion, minorVersion, major, minor)
	}
	return err
}
