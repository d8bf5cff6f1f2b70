package file

import (
	"cmp"
	"syscall"
	"time"

	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineChanges(s *vm.Methods) {
	s.Define("chmod", vm.Ranged(1, vm.Unlimited, pathChmod))
	s.Define("chown", vm.Ranged(2, vm.Unlimited, pathChown))
	s.Define("lchmod", vm.Ranged(1, vm.Unlimited, pathChmod))
	s.Define("lchown", vm.Ranged(2, vm.Unlimited, pathChown))
	s.Define("link", vm.Fixed2(pathLink))
	s.Define("lutime", vm.Ranged(2, vm.Unlimited, pathUtime))
	s.Define("mkfifo", vm.Ranged(1, 2, pathMkfifo))
	s.Define("rename", vm.Fixed2(pathRename))
	s.Define("symlink", vm.Fixed2(pathSymlink))
	s.Define("truncate", vm.Fixed2(pathTruncate))
	s.Define("umask", vm.Ranged(0, 1, fileUmask))
	s.Define("unlink", vm.Ranged(0, vm.Unlimited, pathUnlink), "delete")
	s.Define("utime", vm.Ranged(2, vm.Unlimited, pathUtime))
}

// follows tells chmod from lchmod, and so on.
func follows(t *vm.Thread) bool { return t.Method().Def.OriginalName.Name()[0] != 'l' }

// applyToAll calls apply for each path and counts them, unless an argument has failed to convert.
func applyToAll(t *vm.Thread, failed error, args []Value, apply func(fs disk.FS, path string) error) (Value, error) {
	fs, err := disk.Of(t)
	err = cmp.Or(failed, err)
	paths := make([]string, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		_, paths[i], err = disk.Locate(t, args[i])
	}
	for i := 0; i < len(args) && err == nil; i++ {
		err = errno.At(t, apply(fs, paths[i]), "apply2files", paths[i])
	}
	return object.Int(len(args)), err
}

// applyToOne calls apply for a path and returns 0, unless an argument has failed to convert.
func applyToOne(t *vm.Thread, failed error, v Value, function string, apply func(fs disk.FS, path string) error) (Value, error) {
	if failed != nil {
		return object.Nil, failed
	}
	fs, path, err := disk.Locate(t, v)
	if err != nil {
		return object.Nil, err
	}
	return object.Int(0), errno.At(t, apply(fs, path), function, path)
}

func applyToPair(t *vm.Thread, a, b Value, function string, apply func(fs disk.FS, from, to string) error) (Value, error) {
	_, from, err := disk.Locate(t, a)
	if err != nil {
		return object.Nil, err
	}
	fs, to, err := disk.Locate(t, b)
	if err != nil {
		return object.Nil, err
	}
	if err = apply(fs, from, to); err == syscall.EEXIST {
		return object.Nil, errno.At(t, err, "syserr_fail2_in", to)
	}
	return object.Int(0), errno.At(t, err, function, "("+from+", "+to+")")
}

func pathUnlink(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return applyToAll(t, nil, args, disk.FS.Unlink)
}

func pathChmod(t *vm.Thread, _ Value, args []Value) (Value, error) {
	mode, err := stream.ToUint32(t, args[0])
	return applyToAll(t, err, args[1:], func(fs disk.FS, path string) error { return fs.Chmod(path, mode, follows(t)) })
}

// toOwner converts a user and a group id; nil leaves one as it is.
func toOwner(t *vm.Thread, owner, group Value) (uid, gid int, err error) {
	var ids [2]uint32
	for i, v := range [...]Value{owner, group} {
		if err == nil {
			ids[i], err = stream.ToUint32(t, cmp.Or(v, object.Int(-1)))
		}
	}
	return int(int32(ids[0])), int(int32(ids[1])), err
}

func pathChown(t *vm.Thread, _ Value, args []Value) (Value, error) {
	uid, gid, err := toOwner(t, args[0], args[1])
	return applyToAll(t, err, args[2:], func(fs disk.FS, path string) error { return fs.Chown(path, uid, gid, follows(t)) })
}

func pathUtime(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	var times *[2]time.Time
	if !args[0].IsNil() || !args[1].IsNil() {
		times = new([2]time.Time)
		if times[0], err = clock.ToGo(t, args[0]); err == nil {
			times[1], err = clock.ToGo(t, args[1])
		}
	}
	return applyToAll(t, err, args[2:], func(fs disk.FS, path string) error { return fs.Utime(path, times, follows(t)) })
}

func pathLink(t *vm.Thread, _, from, to Value) (Value, error) {
	return applyToPair(t, from, to, "rb_file_s_link", disk.FS.Link)
}

func pathSymlink(t *vm.Thread, _, from, to Value) (Value, error) {
	return applyToPair(t, from, to, "rb_file_s_symlink", disk.FS.Symlink)
}

func pathRename(t *vm.Thread, _, from, to Value) (Value, error) {
	return applyToPair(t, from, to, "rb_file_s_rename", disk.FS.Rename)
}

func pathMkfifo(t *vm.Thread, _ Value, args []Value) (Value, error) {
	mode, err := stream.ToPermissions(t, vm.Arg(args, 1), 0o666)
	return applyToOne(t, err, args[0], "rb_file_s_mkfifo", func(fs disk.FS, path string) error { return fs.Mkfifo(path, mode) })
}

func pathTruncate(t *vm.Thread, _, v, length Value) (Value, error) {
	size, err := t.ToInt(length)
	return applyToOne(t, err, v, "rb_file_s_truncate", func(fs disk.FS, path string) error { return fs.Truncate(path, int64(size)) })
}

func fileUmask(t *vm.Thread, _ Value, args []Value) (Value, error) {
	fs, err := disk.Of(t)
	if err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		mask := fs.Umask(0o077) // the only way to read it is to set it
		fs.Umask(mask)
		return object.Int(mask), nil
	}
	mask, err := stream.ToUint32(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	return object.Int(fs.Umask(int(mask))), nil
}
