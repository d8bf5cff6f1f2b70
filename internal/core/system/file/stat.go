package file

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// fileStat is a File::Stat.
type fileStat struct {
	object.Header
	stat *posix.Stat // nil before initialize
	path Value       // for birthtime, which takes a call of its own
}

var statType = object.NewType[fileStat]()

// statReader answers a question about a file from its status.
type statReader func(t *vm.Thread, s *posix.Stat) Value

// statTests are the questions that File::Stat, File and FileTest all answer.
var statTests = [...]struct {
	name    string
	read    statReader
	missing Value // the answer for a file that is not there
}{
	{"blockdev?", hasType(posix.TypeBlock), object.False},
	{"chardev?", hasType(posix.TypeChar), object.False},
	{"directory?", hasType(posix.TypeDir), object.False},
	{"file?", hasType(posix.TypeRegular), object.False},
	{"grpowned?", statIsGroupOwned, object.False},
	{"owned?", statIsOwned, object.False},
	{"pipe?", hasType(posix.TypeFIFO), object.False},
	{"setgid?", hasBit(0o2000), object.False},
	{"setuid?", hasBit(0o4000), object.False},
	{"size?", statSizeIfAny, object.Nil},
	{"socket?", hasType(posix.TypeSocket), object.False},
	{"sticky?", hasBit(0o1000), object.False},
	{"world_readable?", permissionsIf(mayRead), object.Nil},
	{"world_writable?", permissionsIf(mayWrite), object.Nil},
}

// The bits of access(2), which are also a mode's bits for others.
const mayRead, mayWrite, mayExecute = 4, 2, 1

var accessTests = [...]struct {
	name string
	bit  uint32
}{{"readable", mayRead}, {"writable", mayWrite}, {"executable", mayExecute}}

func defineStat(m *vm.VM) {
	class := m.DefineClass("File::Stat", m.Classes.Object)
	class.Include(m.Classes.Comparable)
	vm.Represent(m, statType, class)
	m.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Fixed1(statInitialize))
		c.Private("initialize_copy", vm.Fixed1(statInitializeCopy))
		c.Define("<=>", vm.Fixed1(statCompare))
		c.Define("atime", ofStat(statAtime))
		c.Define("birthtime", vm.Fixed0(statBirthtime))
		c.Define("ctime", ofStat(statCtime))
		c.Define("ftype", ofStat(statFtype))
		c.Define("inspect", vm.Fixed0(statInspect))
		c.Define("mtime", ofStat(statMtime))
		c.Define("zero?", ofStat(statIsZero))
		c.Define("symlink?", ofStat(hasType(posix.TypeSymlink)))
		for i, field := range statNumbers(new(posix.Stat)) {
			c.Define(field.name, ofStat(numberAt(i)))
		}
		for _, test := range statTests {
			c.Define(test.name, ofStat(test.read))
		}
		for _, test := range accessTests {
			c.Define(test.name+"?", ofStat(allows(test.bit, os.Geteuid, os.Getegid)))
			c.Define(test.name+"_real?", ofStat(allows(test.bit, os.Getuid, os.Getgid)))
		}
	})
}

func newStat(t *vm.Thread, stat *posix.Stat, path Value) Value {
	s := statType.New(t.Builtin("File::Stat"))
	s.stat, s.path = stat, path
	return s.Value()
}

func ofStat(read statReader) vm.CFunc {
	return vm.Fixed0(func(t *vm.Thread, s *fileStat) (Value, error) {
		if s.stat == nil {
			return object.Nil, t.TypeError("uninitialized File::Stat")
		}
		return read(t, s.stat), nil
	})
}

type statNumber struct {
	name, format string // inspect leaves out one with no format
	value        uint64
}

func statNumbers(s *posix.Stat) [14]statNumber {
	devMajor, devMinor := posix.DeviceNumbers(s.Dev)
	rdevMajor, rdevMinor := posix.DeviceNumbers(s.Rdev)
	return [...]statNumber{
		{"dev", "0x%x", s.Dev}, {"ino", "%d", s.Ino}, {"mode", "0%o", uint64(s.Mode)}, {"nlink", "%d", s.Nlink},
		{"uid", "%d", uint64(s.UID)}, {"gid", "%d", uint64(s.GID)}, {"rdev", "0x%x", s.Rdev},
		{"size", "%d", uint64(s.Size)}, {"blksize", "%d", uint64(s.Blksize)}, {"blocks", "%d", uint64(s.Blocks)},
		{"dev_major", "", uint64(devMajor)}, {"dev_minor", "", uint64(devMinor)},
		{"rdev_major", "", uint64(rdevMajor)}, {"rdev_minor", "", uint64(rdevMinor)},
	}
}

func numberAt(i int) statReader {
	return func(_ *vm.Thread, s *posix.Stat) Value { return object.Uint64(statNumbers(s)[i].value) }
}

func hasType(kind uint32) statReader {
	return func(_ *vm.Thread, s *posix.Stat) Value { return object.Bool(s.Type() == kind) }
}

func hasBit(bit uint32) statReader {
	return func(_ *vm.Thread, s *posix.Stat) Value { return object.Bool(s.Mode&bit != 0) }
}

func permissionsIf(bit uint32) statReader {
	return func(_ *vm.Thread, s *posix.Stat) Value {
		if s.Mode&bit == 0 {
			return object.Nil
		}
		return object.Int(int(s.Mode & 0o777))
	}
}

func allows(bit uint32, uid, gid func() int) statReader {
	return func(_ *vm.Thread, s *posix.Stat) Value {
		switch {
		case uid() == 0:
			return object.Bool(bit != mayExecute || s.Mode&0o111 != 0)
		case uid() == int(s.UID):
			return object.Bool(s.Mode>>6&bit != 0)
		case inGroup(s, gid()):
			return object.Bool(s.Mode>>3&bit != 0)
		}
		return object.Bool(s.Mode&bit != 0)
	}
}

func inGroup(s *posix.Stat, gid int) bool {
	groups, _ := os.Getgroups()
	return int(s.GID) == gid || slices.Contains(groups, int(s.GID))
}

func statAtime(t *vm.Thread, s *posix.Stat) Value   { return clock.New(t.VM, s.Atime) }
func statMtime(t *vm.Thread, s *posix.Stat) Value   { return clock.New(t.VM, s.Mtime) }
func statCtime(t *vm.Thread, s *posix.Stat) Value   { return clock.New(t.VM, s.Ctime) }
func statSize(_ *vm.Thread, s *posix.Stat) Value    { return object.Int64(s.Size) }
func statExists(*vm.Thread, *posix.Stat) Value      { return object.True }
func statIsZero(_ *vm.Thread, s *posix.Stat) Value  { return object.Bool(s.Size == 0) }
func statIsOwned(_ *vm.Thread, s *posix.Stat) Value { return object.Bool(int(s.UID) == os.Geteuid()) }
func statIsGroupOwned(_ *vm.Thread, s *posix.Stat) Value {
	return object.Bool(inGroup(s, os.Getegid()))
}

func statSizeIfAny(t *vm.Thread, s *posix.Stat) Value {
	if s.Size == 0 {
		return object.Nil
	}
	return statSize(t, s)
}

func statFtype(_ *vm.Thread, s *posix.Stat) Value {
	names := [16]string{
		posix.TypeRegular >> 12: "file", posix.TypeDir >> 12: "directory", posix.TypeChar >> 12: "characterSpecial",
		posix.TypeBlock >> 12: "blockSpecial", posix.TypeFIFO >> 12: "fifo", posix.TypeSymlink >> 12: "link",
		posix.TypeSocket >> 12: "socket",
	}
	return object.ASCIIStr(cmp.Or(names[s.Type()>>12], "unknown"))
}

func statBirthtime(t *vm.Thread, s *fileStat) (Value, error) {
	if s.path.IsNil() {
		return object.Nil, noBirthtime(t)
	}
	return pathBirthtime(t, object.Nil, s.path)
}

func statInitialize(t *vm.Thread, s *fileStat, v Value) (Value, error) {
	stat, path, err := statPath(t, v, true, "rb_stat_init")
	if err == nil {
		s.stat, s.path = stat, object.Str(path)
	}
	return object.Nil, err
}

func statInitializeCopy(t *vm.Thread, s *fileStat, v Value) (Value, error) {
	other, ok := statType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	s.stat, s.path = other.stat, other.path
	return s.Value(), nil
}

func statCompare(_ *vm.Thread, s *fileStat, v Value) (Value, error) {
	if other, ok := statType.Of(v); ok && s.stat != nil && other.stat != nil {
		return object.Int(s.stat.Mtime.Compare(other.stat.Mtime)), nil
	}
	return object.Nil, nil
}

func statInspect(t *vm.Thread, s *fileStat) (Value, error) {
	if s.stat == nil {
		return object.Str("#<" + t.ClassName(s.Value()) + ": uninitialized>"), nil
	}
	var fields []string
	for _, field := range statNumbers(s.stat) {
		if field.format != "" {
			fields = append(fields, field.name+"="+fmt.Sprintf(field.format, field.value))
		}
	}
	fields = append(fields, "atime="+t.Describe(statAtime(t, s.stat)),
		"mtime="+t.Describe(statMtime(t, s.stat)), "ctime="+t.Describe(statCtime(t, s.stat)))
	if born, err := statBirthtime(t, s); err == nil && runtime.GOOS != "linux" {
		fields = append(fields, "birthtime="+t.Describe(born))
	}
	return object.Str("#<" + t.ClassName(s.Value()) + " " + strings.Join(fields, ", ") + ">"), nil
}
