package stream

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"strconv"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An edit is a file that ARGF is changing in place. The output goes to a
// draft beside it, which one rename puts in its place, so that a program that
// fails half way leaves the file as it was.
type edit struct {
	path, draft, suffix string
}

// redirectOutput has $stdout write the draft that is to replace f.
func (a *argf) redirectOutput(t *vm.Thread, f *IO, path, suffix string) error {
	path, err := filepath.Abs(path) // the program may change its directory
	if err != nil {
		return errno.Error(t, err, path)
	}
	draft := filepath.Join(filepath.Dir(path), ".garv-"+strconv.FormatUint(rand.Uint64(), 36))
	output, err := OpenFile(t, object.Str(draft), object.Str("wx"), object.Int(0o600), nil)
	if err != nil {
		return err
	}
	stat, _ := posix.Fstat(f.d.fd)
	_, _ = posix.Fchown(output.d.fd, int(stat.UID), int(stat.GID)), posix.Fchmod(output.d.fd, stat.Mode)
	a.edit = edit{path, draft, suffix}
	a.output, states.Of(t.VM).stdout.Value = output.Value(), output.Value()
	return nil
}

// FinishEditing keeps or discards the draft of a file that the program has not read to its end.
func FinishEditing(t *vm.Thread, keep bool) error { return states.Of(t.VM).argf.finishEdit(t, keep) }

func (a *argf) finishEdit(t *vm.Thread, keep bool) error {
	output, ok := Of(a.output)
	if !ok {
		return nil
	}
	if s := states.Of(t.VM); s.stdout.Value == a.output {
		s.stdout.Value = s.standard[1].Value()
	}
	a.output = object.Nil
	fs, err := disk.Of(t)
	if err = cmp.Or(err, output.Close(t)); err == nil && keep {
		if err = a.edit.commit(fs); err == nil {
			return nil
		}
		err = errno.Error(t, err, a.edit.path)
	}
	_ = fs.Unlink(a.edit.draft) // the first failure is the one to report
	return err
}

func (e edit) commit(fs disk.FS) error {
	if backup := e.path + e.suffix; e.suffix != "" {
		_ = fs.Unlink(backup)               // there may be none
		if fs.Link(e.path, backup) != nil { // not every file system has links
			if err := fs.Rename(e.path, backup); err != nil {
				return err
			}
		}
	}
	return fs.Rename(e.draft, e.path)
}
