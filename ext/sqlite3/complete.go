//go:build linux || darwin

package sqlite3

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// complete does the job of sqlite3_complete, which the build leaves out: it reports
// whether the text ends with a semicolon that is not inside the body of a trigger.
func complete(t *vm.Thread, _ *database, source value) (value, error) {
	sql, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	var tokens []string // of the statement so far
	ended := false
	for rest := sql.View(); rest != ""; {
		token, after, closed := nextToken(rest)
		rest = after
		switch {
		case !closed:
			return object.False, nil
		case token == "":
		case token == ";" && (!createsTrigger(tokens) || slices.Equal(tokens[len(tokens)-2:], []string{";", "END"})):
			tokens, ended = tokens[:0], true
		default:
			tokens, ended = append(tokens, strings.ToUpper(token)), false
		}
	}
	return object.Bool(ended), nil
}

func createsTrigger(tokens []string) bool {
	skip := func(words ...string) bool {
		found := len(tokens) > 0 && slices.Contains(words, tokens[0])
		if found {
			tokens = tokens[1:]
		}
		return found
	}
	if skip("EXPLAIN") && skip("QUERY") {
		skip("PLAN")
	}
	if !skip("CREATE") {
		return false
	}
	skip("TEMP", "TEMPORARY")
	return skip("TRIGGER")
}

// nextToken gives an empty token for space or a comment, and only the opening mark for anything quoted.
func nextToken(sql string) (token, rest string, closed bool) {
	switch first := sql[:1]; {
	case strings.HasPrefix(sql, "--"):
		_, rest, _ = strings.Cut(sql, "\n")
		return "", rest, true
	case strings.HasPrefix(sql, "/*"):
		_, rest, closed = strings.Cut(sql[2:], "*/")
		return "", rest, closed
	case strings.Contains(" \t\n\r\f", first):
		return "", sql[1:], true
	case strings.Contains("'\"`[", first):
		_, rest, closed = strings.Cut(sql[1:], strings.Replace(first, "[", "]", 1))
		return first, rest, closed
	}
	rest = strings.TrimLeftFunc(sql, func(r rune) bool {
		return r >= 0x80 || r == '_' || r == '$' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	})
	size := max(len(sql)-len(rest), 1)
	return sql[:size], sql[size:], true
}
