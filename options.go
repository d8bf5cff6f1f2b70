package garv

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// An Option changes how [New] sets a VM up.
type Option func(*settings)

type settings struct {
	host      host.Host
	files     disk.FS
	loadPath  []string
	budget    yarv.Budget
	interpret bool
}

func (s *settings) apply(m *yarv.VM) error {
	if s.budget.Steps < 0 || s.budget.Bytes < 0 || s.budget.Memory < 0 || s.budget.Depth < 0 {
		return errors.New("garv: a budget cannot be negative")
	}
	*host.Of(m) = s.host
	disk.Mount(m, s.files)
	for _, directory := range s.loadPath {
		kernel.LoaderOf(m).Path.Push(object.Str(directory))
	}
	if !s.interpret && native.Trusted {
		native.Install(m, native.Options{Matures: true})
	}
	m.Limit(s.budget)
	return nil
}

// Stdin gives the VM its standard input. By default that is empty.
func Stdin(r io.Reader) Option { return func(s *settings) { s.host.Stdin = protectReader(r) } }

// Stdout gives the VM its standard output. By default that is discarded.
func Stdout(w io.Writer) Option { return func(s *settings) { s.host.Stdout = protectWriter(w) } }

// Stderr gives the VM its standard error. By default that is discarded.
func Stderr(w io.Writer) Option { return func(s *settings) { s.host.Stderr = protectWriter(w) } }

// FS lets Ruby code read, and require, the given files and no others. They appear at "/".
func FS(files fs.FS) Option { return func(s *settings) { s.files = disk.ReadOnly(files) } }

// Root lets Ruby code read and write the files under root and no others. They appear at "/".
func Root(root *os.Root) Option { return func(s *settings) { s.files = disk.Confine(root) } }

// LoadPath adds directories to $LOAD_PATH.
func LoadPath(directories ...string) Option {
	return func(s *settings) { s.loadPath = append(s.loadPath, directories...) }
}

// A Grant is a part of the operating system. Without it, Ruby code that reaches for that part gets a SecurityError.
type Grant host.Grant

// The grants. Processes is as good as all of them, since another program can do anything.
const (
	Files       = Grant(host.Files)       // the whole file system, pipes, and descriptors by number
	Processes   = Grant(host.Processes)   // other processes, and the ids, limits and collector of this one
	Network     = Grant(host.Network)     // sockets
	Environment = Grant(host.Environment) // ENV
	Signals     = Grant(host.Signals)     // trapping and sending signals
	Exit        = Grant(host.Exit)        // exit!, which ends the whole process
)

// Allow gives grants to the VM.
func Allow(grants ...Grant) Option {
	return func(s *settings) {
		for _, grant := range grants {
			s.host.Grants |= host.Grant(grant)
		}
	}
}

// MaxSteps ends a call with [ErrSteps] after n steps. A step is an entry into
// a method or block, or a turn of a loop, also of one inside a built-in method.
// The VM then only interprets.
func MaxSteps(n int64) Option { return func(s *settings) { s.budget.Steps = n } }

// MaxBytes ends a call with [ErrBytes] once it has made about n bytes of
// objects, whether or not it keeps them. The VM then only interprets, and more slowly.
func MaxBytes(n int64) Option { return func(s *settings) { s.budget.Bytes = n } }

// MaxMemory ends a call with [ErrMemory] once the VM keeps more than about n
// bytes: its objects and code, from this call and all earlier ones. Garbage does
// not count, and a later call may free some. The VM then only interprets, and more slowly.
func MaxMemory(n int64) Option { return func(s *settings) { s.budget.Memory = n } }

// MaxDepth raises SystemStackError beyond n frames. The default, 40,000, is also the most.
func MaxDepth(n int) Option { return func(s *settings) { s.budget.Depth = n } }

// NoJIT keeps the VM from making machine code.
func NoJIT() Option { return func(s *settings) { s.interpret = true } }
