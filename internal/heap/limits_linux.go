package heap

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// limits are those of the process, in bytes. Zero is none.
type limits struct{ data, addressSpace, cgroup int }

// unlimited is beyond any real limit. Version 1 of cgroups writes none as a larger number.
const unlimited = 1 << 60

func readLimits() limits {
	return limits{rlimit(syscall.RLIMIT_DATA), rlimit(syscall.RLIMIT_AS), cgroupLimit(os.DirFS("/"))}
}

func rlimit(resource int) int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil || limit.Cur >= unlimited {
		return 0
	}
	return int(limit.Cur)
}

// cgroupLimit returns the lowest limit on the process's memory cgroup and on those
// above it. A container may see only the top of that path, which is then its own.
func cgroupLimit(root fs.FS) (lowest int) {
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // a system with no cgroups has no limit
	for line := range strings.Lines(string(memberships)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
			if err == nil && limit < unlimited && (lowest == 0 || limit < lowest) {
				lowest = limit
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}

// holdMappings reports whether idle pages count too, as they do not for a cgroup.
func (l limits) holdMappings() bool { return l.data > 0 || l.addressSpace > 0 }

// room returns the most memory that Go may have, given the last answer and what it has now.
func (l limits) room(before, total int) int {
	room := math.MaxInt
	if l.cgroup > 0 {
		room = l.cgroup
	}
	if !l.holdMappings() {
		return room
	}
	mapped, data, err := mappings()
	if err != nil { // as when the program has used up its descriptors
		return min(room, before)
	}
	if l.data > 0 {
		room = min(room, total+l.data-data)
	}
	if l.addressSpace > 0 {
		// Only whole arenas are of use. Go's own records and native code lie outside them.
		spare := l.addressSpace - mapped - arena*3/4
		estimate := total + (spare-min(before, spare)/32)/arena*arena
		if before <= estimate+arena { // it is low by what is left of the present arena
			estimate = max(estimate, before)
		}
		room = min(room, estimate)
	}
	return room
}

// mappings returns what counts towards RLIMIT_AS and RLIMIT_DATA.
func mappings() (mapped, data int, err error) {
	text, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, 0, err
	}
	var other int
	_, err = fmt.Sscan(string(text), &mapped, &other, &other, &other, &other, &data)
	return mapped * os.Getpagesize(), data * os.Getpagesize(), err
}
