// Package errno is SystemCallError and its subclasses in Errno, and turns the
// errors of system calls into them.
package errno

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// names holds every error that Ruby knows on some system. One that this system
// lacks is another name for NOERROR. Of two names for a number, the first names its class.
const names = `E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN EALREADY EAUTH
EBADARCH EBADE EBADEXEC EBADF EBADFD EBADMACHO EBADMSG EBADR EBADRPC EBADRQC EBADSLT EBFONT EBUSY
ECANCELED ECAPMODE ECHILD ECHRNG ECOMM ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDEADLOCK
EDESTADDRREQ EDEVERR EDOM EDOOFUS EDOTDOT EDQUOT EEXIST EFAULT EFBIG EFTYPE EHOSTDOWN EHOSTUNREACH
EHWPOISON EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EIPSEC EISCONN EISDIR EISNAM EKEYEXPIRED
EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN
ELNRNG ELOOP EMEDIUMTYPE EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENAVAIL ENEEDAUTH ENETDOWN
ENETRESET ENETUNREACH ENFILE ENOANO ENOATTR ENOBUFS ENOCSI ENODATA ENODEV ENOENT ENOEXEC ENOKEY ENOLCK
ENOLINK ENOMEDIUM ENOMEM ENOMSG ENONET ENOPKG ENOPOLICY ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTBLK
ENOTCAPABLE ENOTCONN ENOTDIR ENOTEMPTY ENOTNAM ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY
ENOTUNIQ ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPFNOSUPPORT EPIPE EPROCLIM EPROCUNAVAIL EPROGMISMATCH
EPROGUNAVAIL EPROTO EPROTONOSUPPORT EPROTOTYPE EPWROFF EQFULL ERANGE EREMCHG EREMOTE EREMOTEIO ERESTART
ERFKILL EROFS ERPCMISMATCH ESHLIBVERS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE
ETIME ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK EXDEV EXFULL ELAST`

var (
	classes = vm.NewState[map[syscall.Errno]*object.Class]()
	idErrno = object.Intern("Errno")
)

// Install defines SystemCallError's methods, and Errno, whose classes are made when one is first needed.
func Install(m *vm.VM) {
	m.DefineModule("Errno").DeferConstants(func() { defineClasses(m) })
	m.Methods(m.Classes.SystemCallError, func(c *vm.Methods) {
		c.Singleton().Define("===", vm.Fixed1(caseEqual))
		c.Private("initialize", vm.Ranged(0, vm.Unlimited, initialize))
		c.Define("errno", vm.Fixed0(number))
	})
}

func defineClasses(m *vm.VM) {
	byNumber, numbers := map[syscall.Errno]*object.Class{}, posix.ErrorNumbers()
	*classes.Of(m) = byNumber
	for name := range strings.FieldsSeq("NOERROR " + names) {
		n := numbers[name]
		if class := byNumber[n]; class != nil {
			m.DefineConstant(m.Builtin("Errno"), name, class.Value())
			continue
		}
		byNumber[n] = m.DefineClass("Errno::"+name, m.Classes.SystemCallError)
		m.DefineConstant(byNumber[n], "Errno", object.Int(int(n)))
	}
}

// Class returns the class in Errno for n, or SystemCallError if there is none.
func Class(m *vm.VM, n syscall.Errno) *object.Class {
	m.Builtin("Errno::NOERROR")
	if class := (*classes.Of(m))[n]; class != nil {
		return class
	}
	return m.Classes.SystemCallError
}

// Of returns the error number in err, if it has one and is not yet a Ruby exception.
func Of(err error) (syscall.Errno, bool) {
	switch err.(type) {
	case nil, *vm.Exception:
		return 0, false
	}
	if n, ok := errors.AsType[syscall.Errno](err); ok {
		return n, true
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT, true
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST, true
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES, true
	case errors.Is(err, fs.ErrInvalid):
		return syscall.EINVAL, true
	}
	return 0, false
}

// Error turns the error of a system call into its Errno exception, and returns
// any other error, or nil, as it is. The detail, usually a path, may be empty.
func Error(t *vm.Thread, err error, detail string) error { return At(t, err, "", detail) }

// At is Error for a message that also names CRuby's function, as in
// "No such file or directory @ rb_sysopen - x".
func At(t *vm.Thread, err error, function, detail string) error {
	n, ok := Of(err)
	if !ok {
		return err
	}
	if function != "" {
		detail = " @ " + function + " - " + detail
	} else if detail != "" {
		detail = " - " + detail
	}
	e := New(t, Class(t.VM, n), n, detail)
	e.Wrapped = err
	return e
}

// New returns an exception of class whose message is the text for n followed by suffix.
func New(t *vm.Thread, class *object.Class, n syscall.Errno, suffix string) *vm.Exception {
	e := t.NewError(class, "%s%s", posix.ErrorText(int(n)), suffix)
	if message, _ := e.Message.AsString(); message.CodeRange() == charset.Broken { // a path may be any bytes
		message.SetEncoding(charset.Binary)
	}
	return e.With("errno", object.Int(int(n)))
}

func initialize(t *vm.Thread, e *vm.Exception, args []Value) (_ Value, err error) {
	var detail, code, function Value
	if class := t.RealClassOf(e.Value()); class == t.Classes.SystemCallError {
		err = t.CheckArity(len(args), 1, 3)
		detail, code, function = vm.Arg(args, 0), vm.Arg(args, 1), vm.Arg(args, 2)
		if len(args) == 1 && detail.IsInt() {
			detail, code = object.Nil, detail
		}
	} else if code, err = t.GetConstant(class, idErrno, vm.SearchAncestors); err == nil {
		err = t.CheckArity(len(args), 0, 2)
		detail, function = vm.Arg(args, 0), vm.Arg(args, 1)
	}
	if err != nil {
		return object.Nil, err
	}
	message := object.StringIn("unknown error", charset.USASCII)
	if !code.IsNil() {
		n, err := t.ToInt32(code)
		if err != nil {
			return object.Nil, err
		}
		if t.ClassOf(e.Value()) == t.Classes.SystemCallError {
			e.SetClass(Class(t.VM, syscall.Errno(n)))
		}
		message = object.StringIn(posix.ErrorText(n), charset.USASCII)
	}
	if !detail.IsNil() {
		if err := appendDetail(t, message, function, detail); err != nil {
			return object.Nil, err
		}
	}
	e.With("errno", code)
	return t.CallSuper(vm.Args{Values: []Value{message.Value()}})
}

func appendDetail(t *vm.Thread, message *object.String, function, detail Value) error {
	text, err := t.ToStr(detail)
	if err != nil {
		return err
	}
	if !function.IsNil() {
		name, err := t.ToS(function)
		if err != nil {
			return err
		}
		message.AppendText(" @ " + name.View())
	}
	message.AppendText(" - " + text.View())
	if text.Encoding().ASCIICompatible() {
		message.SetEncoding(text.Encoding())
	}
	return nil
}

func number(_ *vm.Thread, e *vm.Exception) (Value, error) {
	if n := e.Field("errno"); !n.IsUndef() {
		return n, nil
	}
	return object.Nil, nil
}

// caseEqual implements SystemCallError.===, which goes by the number and not the class.
func caseEqual(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	id := object.Intern("errno")
	if !t.IsA(v, t.Classes.SystemCallError) {
		if responds, err := t.RespondTo(v, id, false); !responds {
			return object.False, err
		}
	} else if class == t.Classes.SystemCallError {
		return object.True, nil
	}
	n, err := t.Call(v, id)
	if err != nil {
		return object.Nil, err
	}
	own, err := t.GetConstant(class, idErrno, vm.SearchAncestors)
	if err != nil {
		return object.Nil, err
	}
	equal, err := t.Equal(n, own)
	return object.Bool(equal), err
}
