//go:build unix

package process

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// command is what the arguments of spawn, system, exec and popen say.
type command struct {
	name    string // what errors call it
	program string
	argv    []string

	env         []string // "NAME=value" to set, "NAME" to unset
	unsetOthers bool

	redirects   []redirect
	closeOthers bool

	dir      string
	umask    *int
	group    *int
	terminal *int // the child's descriptor that is to control its new session
	uid, gid *int
	limits   map[int]unix.Rlimit
	raises   bool // the exception: option of system
}

// redirect says what one descriptor of the child is.
type redirect struct {
	fd     int
	kind   redirectKind
	source int
	file   *fileToOpen
}

type redirectKind uint8

const (
	toParent redirectKind = iota // source is a descriptor of this process
	toChild                      // source is another descriptor of the child
	toFile
	toNothing
)

type fileToOpen struct {
	path, perm Value
	flags, fd  int
}

const shell = "/bin/sh"

// parseCommand reads [env,] program, arguments... [,options]. Options that spawn
// does not know go to other, which may be nil and reports whether it took them.
func parseCommand(t *vm.Thread, args []Value, useShell bool, other func(c *command, name string, v Value) (bool, error)) (*command, error) {
	if err := host.Require(t, host.Processes); err != nil {
		return nil, err
	}
	var env, options *object.Hash
	var err error
	if len(args) > 0 {
		if options, err = checkHash(t, args[len(args)-1]); options != nil {
			args = args[:len(args)-1]
		}
	}
	if len(args) > 0 && err == nil {
		if env, err = checkHash(t, args[0]); env != nil {
			args = args[1:]
		}
	}
	c := new(command)
	if err == nil {
		err = c.setProgram(t, args, useShell)
	}
	if err == nil {
		err = c.addOptions(t, options, other)
	}
	if err == nil {
		err = c.addEnv(t, env)
	}
	return c, err
}

func checkHash(t *vm.Thread, v Value) (*object.Hash, error) {
	if v.Is(object.KindString) || v.Is(object.KindArray) {
		return nil, nil
	}
	return t.CheckHash(v)
}

func toPath(t *vm.Thread, v Value) (string, error) {
	path, err := disk.Path(t, v)
	if err != nil {
		return "", err
	}
	return path.String(), nil
}

func (c *command) setProgram(t *vm.Thread, args []Value, useShell bool) error {
	if err := t.CheckArity(len(args), 1, vm.Unlimited); err != nil {
		return err
	}
	pair, err := t.CheckArray(args[0])
	switch {
	case err != nil:
	case pair == nil:
		c.program, err = toPath(t, args[0])
		c.argv, args = []string{c.program}, args[1:]
	case pair.Len() != 2:
		err = t.ArgumentError("wrong first argument")
	default:
		c.program, err = toPath(t, pair.At(0))
		args = append([]Value{pair.At(1)}, args[1:]...)
	}
	for i := 0; i < len(args) && err == nil; i++ {
		var arg string
		arg, err = disk.CString(t, args[i])
		c.argv = append(c.argv, arg)
	}
	if c.name = c.program; useShell && len(args) == 0 {
		if words := strings.FieldsFunc(c.program, isBlank); needsShell(c.program, words) {
			c.program, c.argv = shell, []string{"sh", "-c", c.program}
		} else if len(words) > 0 {
			c.name, c.program, c.argv = words[0], words[0], words
		}
	}
	return err
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

// shellWords are the reserved words and special built-ins of a POSIX shell.
const shellWords = `! . : break case continue do done elif else esac eval exec exit export fi for if in
readonly return set shift then times trap unset until while`

func needsShell(line string, words []string) bool {
	if strings.ContainsAny(line, "*?{}[]<>()~&|\\$;'`\"\n#") {
		return true
	}
	if len(words) == 0 {
		return false
	}
	variable, _, assigns := strings.Cut(words[0], "=")
	return assigns && !strings.Contains(variable, "/") || slices.Contains(strings.Fields(shellWords), words[0])
}

func (c *command) addEnv(t *vm.Thread, env *object.Hash) error {
	if env == nil {
		return nil
	}
	for key, v := range env.All() {
		entry, err := disk.CString(t, key)
		if strings.Contains(entry, "=") {
			return t.ArgumentError("environment name contains a equal : %s", entry)
		}
		if err == nil && !v.IsNil() {
			var value string
			value, err = disk.CString(t, v)
			entry += "=" + value
		}
		if err != nil {
			return err
		}
		c.env = append(c.env, entry)
	}
	return nil
}

func (c *command) addOptions(t *vm.Thread, options *object.Hash, other func(*command, string, Value) (bool, error)) error {
	if options == nil {
		return nil
	}
	for key, v := range options.All() {
		var err error
		switch name, isSymbol := key.AsSymbol(); {
		case key.Is(object.KindString):
			err = t.ArgumentError("wrong exec option")
		case !isSymbol || standardFD(name) >= 0:
			err = c.addRedirect(t, key, v)
		default:
			var known bool
			if known, err = c.addOption(t, name.Name(), v); !known && other != nil {
				known, err = other(c, name.Name(), v)
			}
			if !known {
				err = t.ArgumentError("wrong exec option symbol: %s", name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func toFlag(t *vm.Thread, name string, v Value) (bool, error) {
	if v.Truthy() && v != object.True {
		return false, t.ArgumentError("expected true or false as %s: %s", name, t.Describe(v))
	}
	return v.Truthy(), nil
}

func (c *command) addOption(t *vm.Thread, name string, v Value) (known bool, err error) {
	n := new(int)
	switch name {
	case "chdir":
		c.dir, err = toPath(t, v)
	case "close_others":
		c.closeOthers, err = toFlag(t, name, v)
	case "unsetenv_others":
		c.unsetOthers, err = toFlag(t, name, v)
	case "umask":
		c.umask = n
		*n, err = t.ToInt32(v)
	case "uid":
		c.uid = n
		*n, err = userIDs.toID(t, v)
	case "gid":
		c.gid = n
		*n, err = groupIDs.toID(t, v)
	case "pgroup":
		if v.Truthy() {
			c.group = n
		}
		if v.Truthy() && v != object.True {
			if *n, err = t.ToInt32(v); *n < 0 {
				err = t.ArgumentError("negative process group ID : %d", *n)
			}
		}
	default:
		if !strings.HasPrefix(name, "rlimit_") {
			return false, nil
		}
		err = c.addLimit(t, name, v)
	}
	return true, err
}

func (c *command) addLimit(t *vm.Thread, name string, v Value) (err error) {
	resource, ok := findConstant(resources(), strings.ToUpper(name))
	if !ok {
		return t.ArgumentError("wrong exec rlimit option: %s", name)
	}
	values := []Value{v}
	if list, ok := v.AsArray(); ok {
		if values = list.Dup().Elems(); len(values) < 1 || len(values) > 2 {
			return t.ArgumentError("wrong exec rlimit option")
		}
	}
	if c.limits == nil {
		c.limits = map[int]unix.Rlimit{}
	}
	c.limits[resource], err = toLimits(t, values)
	return err
}

func standardFD(name *object.Symbol) int {
	return slices.Index([]string{"in", "out", "err"}, name.Name())
}

// toFD converts a number, an IO, or :in, :out or :err.
func toFD(t *vm.Thread, v Value) (int, error) {
	if name, ok := v.AsSymbol(); ok && standardFD(name) >= 0 {
		return standardFD(name), nil
	}
	if v.IsInt() {
		if v.Int() < 0 {
			return 0, t.ArgumentError("negative file descriptor")
		}
		var limit unix.Rlimit
		if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) == nil && uint64(v.Int()) >= min(limit.Cur, 1<<20) {
			return 0, errno.Error(t, unix.EBADF, "")
		}
		return v.Int(), nil
	}
	f, err := stream.CheckIO(t, v)
	switch {
	case err != nil:
		return 0, err
	case f == nil:
		return 0, t.ArgumentError("wrong exec redirect")
	case f.Writer() != f:
		return 0, t.ArgumentError("duplex IO doesn't correspond to a fd")
	}
	if err := f.Flush(t); err != nil {
		return 0, err
	}
	return f.FD(t)
}

func (c *command) addRedirect(t *vm.Thread, key, v Value) (err error) {
	keys := []Value{key}
	if list, ok := key.AsArray(); ok {
		keys = list.Dup().Elems()
	}
	fds := make([]int, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		fds[i], err = toFD(t, keys[i])
	}
	var r redirect
	if err == nil {
		r, err = toRedirect(t, v, !slices.ContainsFunc(fds, func(fd int) bool { return fd != 1 && fd != 2 }))
	}
	for i := 0; i < len(fds) && err == nil; i++ {
		r.fd = fds[i]
		err = c.redirect(t, r)
	}
	return err
}

func (c *command) redirect(t *vm.Thread, r redirect) error {
	if slices.ContainsFunc(c.redirects, func(other redirect) bool { return other.fd == r.fd }) {
		return t.ArgumentError("fd %d specified twice", r.fd)
	}
	c.redirects = append(c.redirects, r)
	return nil
}

// toRedirect converts where a descriptor is to lead. A bare path is opened for writing if it is for output.
func toRedirect(t *vm.Thread, v Value, output bool) (r redirect, err error) {
	list, isList := v.AsArray()
	switch name, isSymbol := v.AsSymbol(); {
	case isSymbol && name.Name() == "close":
		r.kind = toNothing
	case isSymbol && standardFD(name) < 0:
		err = t.ArgumentError("wrong exec redirect symbol: %s", name)
	case isList && list.At(0) == object.Intern("child").Value():
		if r.kind = toChild; list.Len() != 2 {
			return r, t.ArgumentError("wrong exec redirect child fd")
		}
		r.source, err = toFD(t, list.At(1))
	case isList:
		r.kind, r.file = toFile, &fileToOpen{path: list.At(0), perm: cmp.Or(list.At(2), object.Int(0o644))}
		r.file.flags, err = stream.OpenFlags(t, list.At(1))
	case v.Is(object.KindString):
		if r.kind, r.file = toFile, (&fileToOpen{path: v, perm: object.Int(0o644)}); output {
			r.file.flags = posix.WriteOnly | posix.Create | posix.Truncate
		}
	case isSymbol || v.IsInt():
		r.source, err = toFD(t, v)
	default:
		var f *stream.IO
		if f, err = stream.CheckIO(t, v); f != nil {
			r.source, err = toFD(t, f.Value())
		} else if err == nil {
			err = t.ArgumentError("wrong exec redirect action")
		}
	}
	return r, err
}
