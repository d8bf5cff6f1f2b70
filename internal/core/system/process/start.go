//go:build unix

package process

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/vm"
)

// environment returns the child's variables. It has this process's only if the VM may see them.
func (c *command) environment(t *vm.Thread) []string {
	env := []string{}
	if !c.unsetOthers && host.Of(t.VM).Has(host.Environment) {
		env = os.Environ()
	}
	for _, entry := range c.env {
		name, _, isSet := strings.Cut(entry, "=")
		if env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }); isSet {
			env = append(env, entry)
		}
	}
	return env
}

// find looks the program up along PATH.
func (c *command) find() (string, error) {
	if strings.Contains(c.program, "/") {
		return c.program, nil
	}
	search, ok := os.LookupEnv("PATH")
	if !ok {
		search = "/usr/local/bin:/usr/bin:/bin"
	}
	for _, entry := range c.env {
		if own, ok := strings.CutPrefix(entry, "PATH="); ok {
			search = own
		}
	}
	for dir := range strings.SplitSeq(search, ":") {
		if path := cmp.Or(dir, ".") + "/" + c.program; checkExecutable(path) == nil {
			return path, nil
		}
	}
	return "", unix.ENOENT
}

func checkExecutable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return unix.EACCES
	}
	return unix.Access(path, unix.X_OK)
}

func isSetID(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(os.ModeSetuid|os.ModeSetgid) != 0
}

const closed = -1

// inherited returns fd if a child would get it with no redirect, and otherwise closed.
func (c *command) inherited(fd int) int {
	if flags, err := posix.Fcntl(fd, posix.GetFD, 0); err != nil || flags&posix.CloseOnExec != 0 || c.closeOthers && fd > 2 {
		return closed
	}
	return fd
}

// descriptors opens the files that redirects name, and returns for each
// descriptor of the child the one of this process that it is to be.
func (c *command) descriptors(t *vm.Thread) (table []int, err error) {
	size := 3
	for _, r := range c.redirects {
		size = max(size, r.fd+1)
	}
	if c.closeOthers {
		open, _ := os.ReadDir("/dev/fd")
		for _, entry := range open {
			fd, _ := strconv.Atoi(entry.Name())
			size = max(size, fd+1)
		}
	}
	for fd := range size {
		table = append(table, c.inherited(fd))
	}
	for fd := range 3 { // the host may have given the VM other streams than the process's own
		if own, err := stream.Standard(t.VM, fd).FD(t); err == nil && own != fd {
			table[fd] = own
		}
	}
	for _, r := range c.redirects {
		switch r.kind {
		case toParent:
			table[r.fd] = r.source
		case toNothing:
			table[r.fd] = closed
		case toFile:
			if r.file.fd == 0 {
				if r.file.fd, err = stream.Sysopen(t, r.file.path, r.file.flags, r.file.perm); err != nil {
					r.file.fd = 0
					return nil, err
				}
			}
			table[r.fd] = r.file.fd
		}
	}
	return table, c.followChildRedirects(t, table)
}

func (c *command) followChildRedirects(t *vm.Thread, table []int) error {
	for _, r := range c.redirects {
		end := r
		for steps := 0; end.kind == toChild; steps++ {
			i := slices.IndexFunc(c.redirects, func(other redirect) bool { return other.fd == end.source })
			switch {
			case steps > len(c.redirects):
				return t.ArgumentError("cyclic child fd redirection from %d", r.fd)
			case i >= 0:
				end = c.redirects[i]
			case end.source > 2:
				return t.ArgumentError("child fd %d is not redirected", end.source)
			default:
				end = redirect{fd: end.source}
			}
		}
		table[r.fd] = table[end.fd]
	}
	return nil
}

func (c *command) closeFiles() {
	for _, r := range c.redirects {
		if r.kind == toFile && r.file.fd != 0 {
			_ = posix.Close(r.file.fd)
			r.file.fd = 0
		}
	}
}

// prepare does what starting a child and exec have in common.
func (c *command) prepare(t *vm.Thread) (path string, table []int, err error) {
	stream.FlushStandard(t)
	if table, err = c.descriptors(t); err != nil {
		return "", nil, err
	}
	for _, fd := range table[:3] { // few programs expect their standard streams not to block
		_ = posix.SetNonblock(fd, false)
	}
	if c.dir != "" {
		if err := unix.Access(c.dir+"/.", unix.X_OK); err != nil {
			return "", nil, errno.Error(t, err, c.dir)
		}
	}
	path, err = c.find()
	return path, table, errno.Error(t, err, c.name)
}

// start runs the command as a child, and returns its pid.
func (c *command) start(t *vm.Thread) (pid int, err error) {
	if c.limits != nil && !limitsChildren {
		return 0, t.NotImplementedError("rlimit options are unimplemented on this machine")
	}
	defer c.closeFiles()
	path, table, err := c.prepare(t)
	if err == nil {
		pid, err = stream.Acquire(t, func() (int, error) { return c.forkExec(t, path, table) })
	}
	if s := states.Of(t.VM); err == nil && !s.ownsProcess {
		s.children = append(s.children, pid)
	}
	if err = errno.Error(t, err, c.name); t.Rescue(err, t.Classes.SystemCallError) != nil {
		setLastStatus(t, newStatus(t, pid, 127<<8))
	}
	return pid, err
}

func (c *command) forkExec(t *vm.Thread, path string, table []int) (int, error) {
	attr := &syscall.ProcAttr{Dir: c.dir, Env: c.environment(t), Sys: new(syscall.SysProcAttr)}
	for _, fd := range table {
		attr.Files = append(attr.Files, uintptr(fd))
	}
	if c.group != nil {
		attr.Sys.Setpgid, attr.Sys.Pgid = true, *c.group
	}
	if c.terminal != nil {
		attr.Sys.Setsid, attr.Sys.Setctty, attr.Sys.Ctty = true, true, *c.terminal
	}
	if c.uid != nil || c.gid != nil {
		uid, gid := cmp.Or(c.uid, new(unix.Getuid())), cmp.Or(c.gid, new(unix.Getgid()))
		attr.Sys.Credential = &syscall.Credential{Uid: uint32(*uid), Gid: uint32(*gid), NoSetGroups: true}
	}
	if c.umask != nil {
		defer unix.Umask(unix.Umask(*c.umask))
	}
	argv := c.argv
	if c.limits != nil && isSetID(path) { // it would lose its privilege while it is traced
		path, argv = shell, append([]string{"sh", "-c", `exec "$0" "$@"`, path}, c.argv[1:]...)
	}
	start := func() (int, error) {
		pid, err := syscall.ForkExec(path, argv, attr)
		if err == unix.ENOEXEC { // a script with no #! line
			return syscall.ForkExec(shell, append([]string{"sh", path}, c.argv[1:]...), attr)
		}
		return pid, err
	}
	if c.limits != nil {
		return startLimited(c.limits, attr, start)
	}
	return start()
}

// exec replaces this process. It checks all it can first, since what it then changes cannot be undone.
func (c *command) exec(t *vm.Thread) error {
	defer c.closeFiles()
	path, table, err := c.prepare(t)
	if err != nil {
		return err
	}
	for _, r := range c.redirects {
		if r.kind == toParent && r.source == r.fd {
			_, _ = posix.Fcntl(r.fd, posix.SetFD, 0)
		}
	}
	located := path
	if c.dir != "" && !strings.HasPrefix(path, "/") {
		located = c.dir + "/" + path
	}
	if err := cmp.Or(checkExecutable(located), stream.FinishEditing(t, true), stream.FlushAll(t)); err != nil {
		return err
	}
	if err := cmp.Or(c.applyToSelf(), rearrange(table)); err != nil {
		return err
	}
	if err = unix.Exec(path, c.argv, c.environment(t)); err == unix.ENOEXEC {
		err = unix.Exec(shell, append([]string{"sh", path}, c.argv[1:]...), c.environment(t))
	}
	return err
}

func (c *command) applyToSelf() (err error) {
	if c.umask != nil {
		unix.Umask(*c.umask)
	}
	if c.dir != "" {
		err = unix.Chdir(c.dir)
	}
	if c.group != nil {
		err = cmp.Or(err, unix.Setpgid(0, *c.group))
	}
	for _, resource := range slices.Sorted(maps.Keys(c.limits)) {
		limit := c.limits[resource]
		err = cmp.Or(err, unix.Setrlimit(resource, &limit))
	}
	if c.gid != nil {
		err = cmp.Or(err, syscall.Setgid(*c.gid))
	}
	if c.uid != nil {
		err = cmp.Or(err, syscall.Setuid(*c.uid))
	}
	return err
}

// rearrange gives this process the descriptors in table. It goes by way of copies, since two may trade places.
func rearrange(table []int) (err error) {
	for fd, source := range table {
		if source != closed && err == nil {
			table[fd], err = posix.Fcntl(source, unix.F_DUPFD_CLOEXEC, len(table))
		}
	}
	for fd, source := range table {
		if source == closed {
			unix.CloseOnExec(fd)
		} else if err == nil {
			err = unix.Dup2(source, fd)
		}
	}
	return err
}
