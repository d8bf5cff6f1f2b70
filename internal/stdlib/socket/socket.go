//go:build unix

// Package socket is the system calls under lib/socket.rb, as private methods of BasicSocket.
//
// Every socket is non-blocking. A call that would have to wait returns nil, and
// the Ruby side then waits as any IO does. An address is [family, host or path, port].
package socket

import (
	"cmp"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines BasicSocket, Socket::Constants and Socket::Names.
func Install(t *vm.Thread) error {
	basic := t.DefineClass("BasicSocket", t.Builtin("IO"))
	t.DefineClass("Socket", basic)
	t.Methods(basic, func(c *vm.Methods) {
		c.Private("sys_accept", vm.Fixed1(sysAccept))
		c.Private("sys_adopt", vm.Fixed1(sysAdopt))
		c.Private("sys_bind", vm.Fixed2(sysBind))
		c.Private("sys_connect", vm.Fixed2(sysConnect))
		c.Private("sys_getsockopt", vm.Fixed2(sysGetOption))
		c.Private("sys_listen", vm.Fixed1(sysListen))
		c.Private("sys_name", vm.Fixed1(sysName))
		c.Private("sys_recvfrom", vm.Fixed2(sysReceive))
		c.Private("sys_sendto", vm.Fixed3(sysSend))
		c.Private("sys_setsockopt", vm.Fixed3(sysSetOption))
		c.Private("sys_shutdown", vm.Fixed1(sysShutdown))
		c.Private("sys_socket", vm.Fixed3(sysSocket))
		c.Private("sys_socketpair", vm.Fixed2(sysPair))
	})
	defineNames(t)
	return nil
}

// operands returns f's descriptor, and then each of args as a C int.
func operands(t *vm.Thread, f *stream.IO, args ...Value) (n [4]int, err error) {
	for i, arg := range args {
		if n[i+1], err = t.ToInt32(arg); err != nil {
			return n, err
		}
	}
	if err = host.Require(t, host.Network); err == nil && f != nil {
		n[0], err = f.FD(t)
	}
	return n, err
}

// open gives each of sockets a descriptor from create. No child process may start before they are marked.
func open(t *vm.Thread, create func() ([2]int, error), sockets ...*stream.IO) error {
	_, err := stream.Acquire(t, func() (struct{}, error) {
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		fds, err := create()
		for i := 0; i < len(sockets) && err == nil; i++ {
			unix.CloseOnExec(fds[i])
			sockets[i].AttachSocket(fds[i])
			err = unix.SetNonblock(fds[i], true)
		}
		return struct{}{}, err
	})
	return err
}

// outcome is v, or nil if the call has to be made again.
func outcome(t *vm.Thread, v Value, err error, call string) (Value, error) {
	if err == unix.EAGAIN || err == unix.EINTR {
		return object.Nil, nil
	}
	return v, errno.Error(t, err, call)
}

func sysSocket(t *vm.Thread, f *stream.IO, family, kind, protocol Value) (Value, error) {
	n, err := operands(t, nil, family, kind, protocol)
	if err == nil {
		err = open(t, func() ([2]int, error) {
			fd, err := unix.Socket(n[1], n[2], n[3])
			return [2]int{fd}, err
		}, f)
	}
	return outcome(t, f.Value(), err, "socket(2)")
}

func sysPair(t *vm.Thread, f *stream.IO, other, kind Value) (Value, error) {
	peer, wrong := stream.ToIO(t, other)
	n, err := operands(t, nil, kind)
	if err = cmp.Or(wrong, err); err == nil {
		err = open(t, func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, n[1], 0) }, f, peer)
	}
	return outcome(t, f.Value(), err, "socketpair(2)")
}

func sysAdopt(t *vm.Thread, f *stream.IO, fd Value) (Value, error) {
	n, err := operands(t, nil, fd)
	if err = cmp.Or(err, host.Require(t, host.Files)); err == nil {
		_, err = unix.GetsockoptInt(n[1], unix.SOL_SOCKET, unix.SO_TYPE)
	}
	if err == nil {
		err = open(t, func() ([2]int, error) { return [2]int{n[1]}, nil }, f)
	}
	return outcome(t, f.Value(), err, "not a socket file descriptor")
}

func sysAccept(t *vm.Thread, f *stream.IO, into Value) (Value, error) {
	peer, wrong := stream.ToIO(t, into)
	n, err := operands(t, f)
	var from unix.Sockaddr
	if err = cmp.Or(wrong, err); err == nil {
		err = open(t, func() (fds [2]int, err error) {
			fds[0], from, err = unix.Accept(n[0])
			return fds, err
		}, peer)
	}
	if err == unix.ECONNABORTED { // the client has gone already
		return object.Nil, nil
	}
	return outcome(t, fromSockaddr(from), err, "accept(2)")
}

// addressed makes a call that takes an address. A failure mentions description.
func addressed(t *vm.Thread, f *stream.IO, address, description Value, call func(int, unix.Sockaddr) error) (Value, error) {
	text, wrong := t.ToStr(description)
	to, unknown := toSockaddr(t, address)
	n, err := operands(t, f)
	if err = cmp.Or(wrong, unknown, err); err != nil {
		return object.Nil, err
	}
	if err = call(n[0], to); err == unix.EINPROGRESS || err == unix.EALREADY {
		return object.False, nil
	}
	return outcome(t, object.Int(0), err, text.View())
}

func sysBind(t *vm.Thread, f *stream.IO, address, description Value) (Value, error) {
	return addressed(t, f, address, description, unix.Bind)
}

// sysConnect returns false while the connection is being made.
func sysConnect(t *vm.Thread, f *stream.IO, address, description Value) (Value, error) {
	return addressed(t, f, address, description, unix.Connect)
}

func sysListen(t *vm.Thread, f *stream.IO, backlog Value) (Value, error) {
	n, err := operands(t, f, backlog)
	if err == nil {
		err = unix.Listen(n[0], n[1])
	}
	return outcome(t, object.Int(0), err, "listen(2)")
}

func sysShutdown(t *vm.Thread, f *stream.IO, how Value) (Value, error) {
	n, err := operands(t, f, how)
	if err == nil {
		err = unix.Shutdown(n[0], n[1])
	}
	return outcome(t, object.Int(0), err, "shutdown(2)")
}

func sysName(t *vm.Thread, f *stream.IO, ofPeer Value) (Value, error) {
	call, name := unix.Getsockname, "getsockname(2)"
	if ofPeer.Truthy() {
		call, name = unix.Getpeername, "getpeername(2)"
	}
	var address unix.Sockaddr
	n, err := operands(t, f)
	if err == nil {
		address, err = call(n[0])
	}
	return outcome(t, fromSockaddr(address), err, name)
}

// One call receives at most this much, however much is asked for.
const maxReceive = 1 << 20

func sysReceive(t *vm.Thread, f *stream.IO, size, flags Value) (Value, error) {
	n, err := operands(t, f, size, flags)
	if err != nil {
		return object.Nil, err
	}
	if n[1] < 0 {
		return object.Nil, t.ArgumentError("negative string size (or size too big)")
	}
	buffer := make([]byte, min(n[1], maxReceive))
	got, from, err := unix.Recvfrom(n[0], buffer, n[2])
	data := object.CopyString(buffer[:max(min(got, len(buffer)), 0)], charset.Binary)
	return outcome(t, object.NewArray(data.Value(), fromSockaddr(from)).Value(), err, "recvfrom(2)")
}

func sysSend(t *vm.Thread, f *stream.IO, message, flags, address Value) (Value, error) {
	data, wrong := t.ToStr(message)
	var to unix.Sockaddr
	if wrong == nil && !address.IsNil() {
		to, wrong = toSockaddr(t, address)
	}
	sent := 0
	n, err := operands(t, f, flags)
	if err = cmp.Or(wrong, err); err == nil {
		sent, err = unix.SendmsgN(n[0], data.Bytes(), nil, to, n[1])
	}
	return outcome(t, object.Int(sent), err, "sendto(2)")
}

func sysGetOption(t *vm.Thread, f *stream.IO, level, name Value) (Value, error) {
	value := 0
	n, err := operands(t, f, level, name)
	if err == nil {
		value, err = unix.GetsockoptInt(n[0], n[1], n[2])
	}
	return outcome(t, object.Int(value), err, "getsockopt(2)")
}

func sysSetOption(t *vm.Thread, f *stream.IO, level, name, value Value) (Value, error) {
	data, wrong := t.ToStr(value)
	n, err := operands(t, f, level, name)
	if err = cmp.Or(wrong, err); err == nil {
		err = unix.SetsockoptString(n[0], n[1], n[2], data.View())
	}
	return outcome(t, object.Int(0), err, "setsockopt(2)")
}
