package pathname

import (
	"cmp"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/file"
)

func isAbsolute(path string) bool { return strings.HasPrefix(path, "/") }

func names(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" })
}

func withoutDots(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "." })
}

// chop splits off the last name of path. It is empty if path is empty or a root.
func chop(path string) (prefix, name string) {
	trimmed := strings.TrimRight(path, "/")
	if trimmed == "" {
		return path, ""
	}
	start := strings.LastIndexByte(trimmed, '/') + 1
	return path[:start], trimmed[start:]
}

// ancestry returns path, and then each that is a name shorter.
func ancestry(path string) []string {
	paths := []string{path}
	for {
		prefix, name := chop(path)
		if name == "" || prefix == "" {
			return paths
		}
		path = cmp.Or(strings.TrimRight(prefix, "/"), "/")
		paths = append(paths, path)
	}
}

// plus joins two paths. Only the dots where they meet are resolved; the rest stays as it was written.
func plus(left, right string) string {
	if isAbsolute(right) {
		return right
	}
	dropLeading := func(dots string) bool {
		name, rest, _ := strings.Cut(right, "/")
		if name == dots {
			right = strings.TrimLeft(rest, "/")
		}
		return name == dots
	}
	for {
		for dropLeading(".") {
		}
		prefix, name := chop(left)
		if name == "" {
			break
		}
		if left = prefix; name != "." && (name == ".." || !dropLeading("..")) {
			left += name
			break
		}
	}
	if file.Basename(left) == "/" { // nothing is above the root
		for dropLeading("..") || dropLeading(".") {
		}
		return left + right
	}
	if left != "" && right != "" {
		left += "/"
	}
	return cmp.Or(left+right, ".")
}

// cleanKeepingLinks tidies a path without resolving "..", which may lead elsewhere after a symbolic link.
func cleanKeepingLinks(path string) string {
	kept, root := withoutDots(names(path)), ""
	if isAbsolute(path) {
		for root = "/"; len(kept) > 0 && kept[0] == ".."; {
			kept = kept[1:]
		}
	}
	if len(kept) == 0 {
		return cmp.Or(root, ".")
	}
	switch cleaned := root + strings.Join(kept, "/"); {
	case kept[len(kept)-1] == "..":
		return cleaned
	case file.Basename(path) == ".":
		return cleaned + "/."
	case strings.HasSuffix(path, "/"):
		return cleaned + "/"
	default:
		return cleaned
	}
}
