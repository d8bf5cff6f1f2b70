//go:build linux || darwin

package engine

// A Code is one of SQLite's result codes: https://sqlite.org/rescode.html.
type Code = int32

// The primary codes that are acted on.
const (
	OK        Code = 0
	Error     Code = 1
	Internal  Code = 2
	Busy      Code = 5
	NoMemory  Code = 7
	ReadOnly  Code = 8
	ioError   Code = 10
	notFound  Code = 12
	full      Code = 13
	cantOpen  Code = 14
	Misuse    Code = 21
	Row       Code = 100
	Done      Code = 101
	primaries      = 0xff // the bits of an extended code that are its primary one
)

// Primary drops the detail of an extended code.
func Primary(code Code) Code { return code & primaries }

const (
	readOnlyCantInit  = ReadOnly | 5<<8
	readOnlyDirectory = ReadOnly | 6<<8

	ioRead          = ioError | 1<<8
	ioShortRead     = ioError | 2<<8
	ioWrite         = ioError | 3<<8
	ioSync          = ioError | 4<<8
	ioTruncate      = ioError | 6<<8
	ioStat          = ioError | 7<<8
	ioDelete        = ioError | 10<<8
	ioNoMemory      = ioError | 12<<8
	ioLock          = ioError | 15<<8
	ioShmOpen       = ioError | 18<<8
	ioShmSize       = ioError | 19<<8
	ioShmMap        = ioError | 21<<8
	ioDeleteMissing = ioError | 23<<8
)

// Flags of sqlite3_open_v2, and of a VFS's xOpen.
const (
	OpenReadOnly     = 0x1
	OpenReadWrite    = 0x2
	OpenCreate       = 0x4
	openExclusive    = 0x10
	openMainDB       = 0x100
	openMainJournal  = 0x800
	openSuperJournal = 0x4000
	OpenSharedCache  = 0x20000
	openWAL          = 0x80000
)

// The types of values.
const (
	Integer = iota + 1
	Float
	Text
	Blob
	Null
)

// either is OK, or else failure if there is an error.
func either(err error, failure Code) Code {
	if err != nil {
		return failure
	}
	return OK
}

// flag is C's form of a truth value.
func flag(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
