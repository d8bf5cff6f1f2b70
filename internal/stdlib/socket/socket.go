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
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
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
		c.Private("sys_close_half", vm.Fixed1(sysCloseHalf))
		c.Private("sys_connect", vm.Fixed2(sysConnect))
		c.Private("sys_getsockopt", vm.Fixed2(sysGetOption))
		c.Private("sys_listen", vm.Fixed1(sysListen))
		c.Private("sys_name", vm.Fixed1(sysName))
		c.Private("sys_receive", vm.Ranged(5, 5, sysReceive))
		c.Private("sys_send", vm.Ranged(4, vm.Unlimited, sysSend))
		c.Private("sys_set_path", vm.Fixed1(sysSetPath))
		c.Private("sys_setsockopt", vm.Fixed3(sysSetOption))
		c.Private("sys_shutdown", vm.Fixed1(sysShutdown))
		c.Private("sys_socket", vm.Fixed3(sysSocket))
		c.Private("sys_socketpair", vm.Ranged(4, 4, sysPair))
		c.Private("sys_take", vm.Fixed1(sysTake))
		c.Private("sys_wait", vm.Fixed1(sysWait))
	})
	defineNames(t)
	return nil
}

// operands returns f's descriptor, and then each of args as a C int.
func operands(t *vm.Thread, f *stream.IO, args ...Value) (n [4]int, err error) {
	for i, arg := range args {
		n[i+1], err = t.ToInt32(arg)
		if err != nil {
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

// sysPair takes the other end, a family, a type and a protocol.
func sysPair(t *vm.Thread, f *stream.IO, args []Value) (Value, error) {
	peer, wrong := stream.ToIO(t, args[0])
	n, err := operands(t, nil, args[1:]...)
	if err = cmp.Or(wrong, err); err == nil {
		err = open(t, func() ([2]int, error) { return unix.Socketpair(n[1], n[2], n[3]) }, f, peer)
	}
	return outcome(t, f.Value(), err, "socketpair(2)")
}

func sysAdopt(t *vm.Thread, f *stream.IO, fd Value) (Value, error) {
	n, err := operands(t, nil, fd)
	if err = cmp.Or(err, host.Require(t, host.Files)); err == nil {
		_, err = unix.GetsockoptInt(n[1], unix.SOL_SOCKET, unix.SO_TYPE)
	}
	if err == nil {
		f.AttachSocket(n[1])
	}
	return outcome(t, f.Value(), err, "not a socket file descriptor")
}

// sysTake gives f a copy of another socket's descriptor.
func sysTake(t *vm.Thread, f *stream.IO, other Value) (Value, error) {
	source, err := stream.ToIO(t, other)
	if err != nil {
		return object.Nil, err
	}
	n, err := operands(t, source)
	if err == nil {
		err = open(t, func() (fds [2]int, err error) {
			fds[0], err = unix.Dup(n[0])
			return fds, err
		}, f)
	}
	return outcome(t, f.Value(), err, "dup(2)")
}

func sysAccept(t *vm.Thread, f *stream.IO, into Value) (Value, error) {
	peer, wrong := stream.ToIO(t, into)
	n, err := operands(t, f)
	var from unix.Sockaddr
	if err = cmp.Or(wrong, err); err == nil {
		err = open(t, func() (fds [2]int, err error) {
			if err := unix.SetNonblock(n[0], true); err != nil { // an inherited socket may block
				return fds, err
			}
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
	if to == nil {
		return object.Nil, t.TypeError("not a socket address")
	}
	err = call(n[0], to)
	if err == unix.EINPROGRESS || err == unix.EALREADY {
		return object.False, nil
	}
	return outcome(t, object.Int(0), err, text.View())
}

func sysBind(t *vm.Thread, f *stream.IO, address, description Value) (Value, error) {
	return addressed(t, f, address, description, unix.Bind)
}

// sysConnect returns false while the connection is being made.
func sysConnect(t *vm.Thread, f *stream.IO, address, description Value) (Value, error) {
	return addressed(t, f, address, description, func(fd int, to unix.Sockaddr) error {
		if err := unix.SetNonblock(fd, true); err != nil {
			return err
		}
		return unix.Connect(fd, to)
	})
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

// sysWait waits until f is writable, or else readable.
func sysWait(t *vm.Thread, f *stream.IO, writing Value) (Value, error) {
	if writing.Truthy() {
		return object.Nil, f.AwaitSocket(t, posix.Writable)
	}
	return object.Nil, f.AwaitSocket(t, posix.Readable)
}

// sysCloseHalf ends f's writing, or else its reading.
func sysCloseHalf(t *vm.Thread, f *stream.IO, writing Value) (Value, error) {
	half, how := stream.Readable, unix.SHUT_RD
	if writing.Truthy() {
		half, how = stream.Writable, unix.SHUT_WR
	}
	unwritten := f.Flush(t)
	n, err := operands(t, f)
	if err = cmp.Or(unwritten, err); err != nil {
		return object.Nil, err
	}
	_ = unix.Shutdown(n[0], how) // it fails if the peer has gone first
	return object.Nil, f.CloseHalf(t, half)
}

// sysSetPath sets what IO#inspect shows for a Unix socket.
func sysSetPath(t *vm.Thread, f *stream.IO, path Value) (Value, error) {
	text, err := t.ToStr(path)
	if err == nil {
		f.Path = text.Dup().Value()
	}
	return f.Value(), err
}
