//go:build unix

package socket

import (
	"cmp"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// One call receives at most this much, however much is asked for.
const maxReceive = 1 << 20

// sysReceive takes a size, flags, the room for control messages, whether to keep the descriptors in them, and
// the call's name. It returns [data, sender, flags, [[level, type, data], ...]].
func sysReceive(t *vm.Thread, f *stream.IO, args []Value) (Value, error) {
	call, wrong := t.ToStr(args[4])
	n, err := operands(t, f, args[:3]...)
	keep := args[3].Truthy()
	if err = cmp.Or(wrong, err); err == nil && keep {
		err = host.Require(t, host.Files)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case n[1] < 0 || n[3] < 0:
		return object.Nil, t.ArgumentError("negative string size (or size too big)")
	case f.HasReadAhead():
		return object.Nil, t.NewError(t.Builtin("IOError"), "recv for buffered IO")
	}
	data, control := make([]byte, min(n[1], maxReceive)), make([]byte, min(n[3], maxReceive))
	syscall.ForkLock.RLock() // no child process may start before descriptors that arrive are marked
	defer syscall.ForkLock.RUnlock()
	got, gotControl, flags, from, err := unix.Recvmsg(n[0], data, control, n[2]|unix.MSG_DONTWAIT)
	if err != nil {
		return outcome(t, object.Nil, err, call.View())
	}
	text := object.CopyString(data[:min(got, len(data))], charset.Binary)
	return object.NewArray(text.Value(), fromSockaddr(from), object.Int(flags), fromControl(control[:gotControl], keep)).Value(), nil
}

func fromControl(control []byte, keep bool) Value {
	list := object.NewArray()
	messages, _ := unix.ParseSocketControlMessage(control) // MSG_CTRUNC tells of any that were cut short
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message) // none in other messages
		for _, fd := range descriptors {
			if keep {
				unix.CloseOnExec(fd)
			} else {
				unix.Close(fd)
			}
		}
		data := object.CopyString(message.Data, charset.Binary).Value()
		list.Push(object.NewArray(object.Int(int(message.Header.Level)), object.Int(int(message.Header.Type)), data).Value())
	}
	return list.Value()
}

// sysSend takes data, flags, an address or nil, the call's name, and then level, type and data of each control message.
func sysSend(t *vm.Thread, f *stream.IO, args []Value) (Value, error) {
	data, wrong := t.ToStr(args[0])
	call, unnamed := t.ToStr(args[3])
	to, unknown := toSockaddr(t, args[2])
	control, err := toControl(t, args[4:])
	if err = cmp.Or(wrong, unnamed, unknown, err, f.Flush(t)); err != nil {
		return object.Nil, err
	}
	n, err := operands(t, f, args[1])
	if err != nil {
		return object.Nil, err
	}
	sent, err := unix.SendmsgN(n[0], data.Bytes(), control, to, n[1]|unix.MSG_DONTWAIT)
	return outcome(t, object.Int(sent), err, call.View())
}

func toControl(t *vm.Thread, fields []Value) (control []byte, err error) {
	for ; len(fields) >= 3; fields = fields[3:] {
		data, wrong := t.ToStr(fields[2])
		n, err := operands(t, nil, fields[:2]...)
		if err = cmp.Or(wrong, err); err == nil && n[1] == unix.SOL_SOCKET {
			err = host.Require(t, host.Files) // it may name any descriptor of the process
		}
		if err != nil {
			return nil, err
		}
		message := make([]byte, unix.CmsgSpace(data.Len()))
		header := (*unix.Cmsghdr)(unsafe.Pointer(&message[0]))
		header.Level, header.Type = int32(n[1]), int32(n[2])
		header.SetLen(unix.CmsgLen(data.Len()))
		copy(message[unix.CmsgLen(0):], data.Bytes())
		control = append(control, message...)
	}
	return control, nil
}

// sysGetOption returns an option's bytes. Package unix has a call only for each type that it knows.
func sysGetOption(t *vm.Thread, f *stream.IO, level, name Value) (Value, error) {
	n, err := operands(t, f, level, name)
	if err != nil {
		return object.Nil, err
	}
	var value [256]byte
	size := uint32(len(value))
	_, _, failure := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(n[0]), uintptr(n[1]), uintptr(n[2]),
		uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&size)), 0)
	if failure != 0 {
		return object.Nil, errno.Error(t, failure, "getsockopt(2)")
	}
	return object.CopyString(value[:min(int(size), len(value))], charset.Binary).Value(), nil
}

func sysSetOption(t *vm.Thread, f *stream.IO, level, name, value Value) (Value, error) {
	data, wrong := t.ToStr(value)
	n, err := operands(t, f, level, name)
	if err = cmp.Or(wrong, err); err == nil {
		err = unix.SetsockoptString(n[0], n[1], n[2], data.View())
	}
	return outcome(t, object.Int(0), err, "setsockopt(2)")
}
