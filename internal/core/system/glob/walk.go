package glob

import (
	"cmp"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/posix"
)

// Walker finds the paths that match a pattern. It goes down the tree once,
// carrying the positions in the pattern that each path has reached, so that it
// reads no directory twice and finds matches in order.
type Walker struct {
	Matcher
	// Base is the directory that relative patterns start from; empty for the current one.
	Base   string
	Sorted bool

	// List returns the entries of a directory, and Type the type of a file.
	// What is missing or unreadable gives the zero value; an error ends the walk.
	List func(path string) ([]posix.Entry, error)
	Type func(path string, follow bool) uint32
	// Found is given each match.
	Found func(path string)
}

// place is a path that the walk has come to.
type place struct {
	prefix, path string // prefix is what the paths inside it start with
	kind         uint32 // zero if not yet known
	listed       bool   // a directory above has been read, so "." is not to be found again
}

func (p place) child(name string, kind uint32) place {
	return place{p.prefix + name + "/", p.prefix + name, kind, p.listed}
}

// Walk reports the matches of pattern.
func (w *Walker) Walk(pattern string) error { return w.start(pattern, place{}) }

func (w *Walker) start(pattern string, at place) error {
	parts := w.split(pattern)
	// Braces are expanded as late as can be, which decides the order of the results.
	if strings.HasPrefix(pattern, "{") || slices.ContainsFunc(parts, w.splitsBraces) {
		return w.visitEach(pattern, at)
	}
	return w.visit(w.simplify(parts), []int{0}, at)
}

// visitEach walks the patterns that the braces in pattern stand for.
func (w *Walker) visitEach(pattern string, at place) error {
	_, err := w.expand(pattern, func(one string) (bool, error) { return false, w.visit(w.simplify(w.split(one)), []int{0}, at) })
	return err
}

func (w *Walker) splitsBraces(part string) bool {
	for {
		marks, closed := w.braces(part)
		if !closed {
			return marks != nil
		}
		part = part[marks[len(marks)-1]+1:]
	}
}

// simplify drops the slashes and further ** that follow a **.
func (w *Walker) simplify(parts []string) (kept []string) {
	for i, part := range parts {
		if i == len(parts)-1 || len(kept) == 0 || kept[len(kept)-1] != "**" || part != "**" && part != "" {
			kept = append(kept, part)
		}
	}
	return kept
}

func (w *Walker) locate(path string) string {
	if w.Base == "" || strings.HasPrefix(path, "/") {
		return cmp.Or(path, ".")
	}
	return w.Base + "/" + path
}

func recursive(parts []string, i int) bool { return i < len(parts)-1 && parts[i] == "**" }

func (w *Walker) visit(parts []string, positions []int, at place) error {
	if err := w.Poll(); err != nil {
		return err
	}
	positions = slices.DeleteFunc(positions, func(i int) bool { return w.finish(parts, i, at) })
	if len(positions) == 0 || at.kind != 0 && at.kind != posix.TypeDir && at.kind != posix.TypeSymlink {
		return nil
	}
	if i := positions[0]; len(positions) == 1 && !recursive(parts, i) {
		if marks, _ := w.braces(parts[i]); marks != nil {
			return w.visitEach(strings.Join(parts[i:], "/"), at)
		}
		if name, ok := w.plainName(parts[i]); ok {
			return w.visit(parts, []int{i + 1}, at.child(name, 0))
		}
	}
	return w.scan(parts, positions, at)
}

// finish reports at if position i is the end of the pattern, and tells whether that position is used up.
func (w *Walker) finish(parts []string, i int, at place) bool {
	if i == len(parts) {
		if at.kind != 0 || w.Type(w.locate(at.path), false) != 0 {
			w.Found(at.path)
		}
		return true
	}
	last := len(parts) - 1
	if parts[last] != "" || i != last && (i != last-1 || parts[i] != "**") {
		return false
	}
	if at.prefix == "" && w.Base != "" && i != last && w.Type(w.Base, true) == posix.TypeDir {
		w.Found("/")
	} else if at.prefix != "" && (at.kind == posix.TypeDir || w.Type(w.locate(at.prefix), true) == posix.TypeDir) {
		w.Found(at.prefix)
	}
	return i == last
}

// plainName returns the one name that part matches, if it has no wildcards.
func (w *Walker) plainName(part string) (string, bool) {
	var name strings.Builder
	for part != "" && (part != `\` || w.has(NoEscape)) {
		if strings.IndexByte("*?[", part[0]) >= 0 {
			return "", false
		}
		var char string
		char, part = w.literal(part)
		name.WriteString(char)
	}
	return name.String(), true
}

func (w *Walker) scan(parts []string, positions []int, at place) error {
	entries, err := w.List(w.locate(at.prefix))
	if err != nil {
		return err
	}
	if w.Sorted {
		slices.SortFunc(entries, func(a, b posix.Entry) int { return strings.Compare(a.Name, b.Name) })
	}
	for _, entry := range entries {
		if entry.Name == ".." || entry.Name == "." && (at.listed || recursive(parts, positions[0]) && !w.has(DotMatch)) {
			continue
		}
		var next []int
		for _, i := range positions {
			if recursive(parts, i) {
				if entry.Type == 0 {
					entry.Type = w.Type(w.locate(at.prefix+entry.Name), false)
				}
				if entry.Type == posix.TypeDir && entry.Name != "." && !w.hides(entry.Name) {
					next = append(next, i)
				}
				i++
			}
			if matched, err := w.expand(parts[i], func(one string) (bool, error) { return w.matchName(one, entry.Name), nil }); err != nil {
				return err
			} else if matched {
				next = append(next, i+1)
			}
		}
		if next != nil {
			child := at.child(entry.Name, entry.Type)
			child.listed = true
			slices.Sort(next)
			if err := w.visit(parts, slices.Compact(next), child); err != nil {
				return err
			}
		}
	}
	return nil
}
