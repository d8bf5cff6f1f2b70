// Package zone finds the local time zone as the C library does, from TZ.
package zone

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Load returns the zone for a value of TZ: the name of a file in the zone
// database, or a POSIX rule such as "EST5EDT" or "JST-9".
func Load(tz string) *time.Location {
	name := strings.TrimPrefix(tz, ":")
	if filepath.IsAbs(name) {
		if data, err := readRegular(name); err == nil {
			if loc, err := time.LoadLocationFromTZData(name, data); err == nil {
				return loc
			}
		}
	} else if loc, err := time.LoadLocation(name); err == nil && name != "Local" {
		return loc
	}
	if loc, err := time.LoadLocationFromTZData(name, ruleFile(name)); err == nil {
		return loc
	}
	return time.UTC
}

func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil, os.ErrInvalid
	}
	return os.ReadFile(path)
}

// ruleFile returns a zone file (RFC 8536) with no transitions and rule as its
// footer, which is the only place where Go reads POSIX rules. If the rule is
// not valid, the zone is UTC under the rule's first word.
func ruleFile(rule string) []byte {
	word := rule[:len(rule)-len(strings.TrimLeftFunc(rule, unicode.IsLetter))]
	if len(word) < 3 {
		word = ""
	}
	block := append([]byte("TZif2"), make([]byte, 15+4*4)...)
	block = binary.BigEndian.AppendUint32(block, 1) // one type of local time
	block = binary.BigEndian.AppendUint32(block, uint32(len(word)+1))
	block = append(block, "\x00\x00\x00\x00\x00\x00"+word+"\x00"...)
	return slices.Concat(block, block, []byte("\n"+rule+"\n"))
}

// Period is how local time relates to UTC at some moment.
type Period struct {
	Name   string
	Offset int
	DST    bool
}

// At returns the period of loc at a Unix time.
func At(loc *time.Location, unix int64) Period {
	at := time.Unix(unix, 0).In(loc)
	name, offset := at.Zone()
	return Period{name, offset, at.IsDST()}
}

// Offset returns the offset of loc when its clocks show wall, which is counted
// like a Unix time. If they show it twice, later picks the second. If they skip
// it, the offset is the one before the jump.
func Offset(loc *time.Location, wall int64, later bool) int {
	const day = 24 * 60 * 60
	before, after := At(loc, wall-day).Offset, At(loc, wall+day).Offset
	candidates := [...]int{before, after, At(loc, wall).Offset}
	if later {
		candidates[0], candidates[1] = after, before
	}
	for _, offset := range candidates {
		if At(loc, wall-int64(offset)).Offset == offset {
			return offset
		}
	}
	return before
}
