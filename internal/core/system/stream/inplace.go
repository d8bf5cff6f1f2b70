package stream

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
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
//
// A program may print long after it has read: as in CRuby, $stdout stays on the
// draft until the next file is opened. So the end of the input brings the rename
// only if output has kept pace with it. Otherwise the rename waits until a later
// file has had its own, the program closes the draft, or the program succeeds.
type edit struct {
	path, draft, suffix string
	output              *IO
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
	s, e := states.Of(t.VM), &edit{path, draft, suffix, output}
	output.AfterClose = func(t *vm.Thread) error { return commitThrough(t, e) }
	s.edits = append(s.edits, e)
	a.edit, s.stdout.Value = e, output.Value()
	return nil
}

// inputEnded is told that the file being edited has been read to its end.
func (a *argf) inputEnded(t *vm.Thread) error {
	if a.edit == nil || a.edit.output.d == nil || a.readingAll {
		return nil
	}
	output := a.edit.output
	if err := output.Flush(t); err != nil {
		return err
	}
	if stat, _ := posix.Fstat(output.d.fd); stat.Size == 0 {
		return nil
	}
	return commitThrough(t, a.edit)
}

// restoreOutput ends the printing into the last file's draft.
func (a *argf) restoreOutput(t *vm.Thread) error {
	e := a.edit
	if e == nil {
		return nil
	}
	a.edit = nil
	return e.closeOutput(t)
}

func (e *edit) closeOutput(t *vm.Thread) error {
	if s := states.Of(t.VM); s.stdout.Value == e.output.Value() {
		s.stdout.Value = s.standard[1].Value()
	}
	e.output.AfterClose = nil
	return e.output.Close(t)
}

// commitThrough puts last in place, unless it is already, after the edits before it.
func commitThrough(t *vm.Thread, last *edit) error {
	s := states.Of(t.VM)
	fs, err := disk.Of(t)
	for err == nil && slices.Contains(s.edits, last) {
		e := s.edits[0]
		if err = errno.Error(t, e.commit(fs), e.path); err == nil {
			s.edits = s.edits[1:]
		}
	}
	return err
}

// FinishEditing keeps or discards the drafts that are not in place when the program ends.
func FinishEditing(t *vm.Thread, keep bool) error {
	s := states.Of(t.VM)
	err := s.argf.restoreOutput(t)
	for _, e := range s.edits {
		err = cmp.Or(err, e.closeOutput(t))
	}
	if err == nil && keep && len(s.edits) > 0 {
		err = commitThrough(t, s.edits[len(s.edits)-1])
	}
	for _, e := range s.edits {
		_ = disk.Available(t.VM).Unlink(e.draft) // the first failure is the one to report
	}
	s.edits = nil
	return err
}

func (e *edit) commit(fs disk.FS) error {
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
