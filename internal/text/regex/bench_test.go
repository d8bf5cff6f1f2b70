package regex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/garv-vm/garv/internal/text/charset"
)

var benchPatterns = []struct{ name, pattern string }{
	{"literal", `Mozilla/6`},
	{"words", `\w+`},
	{"email", `[\w.+-]+@[\w.-]+\.[a-z]{2,}`},
	{"ip", `(?:(?:25[0-5]|2[0-4]\d|[01]?\d\d?)\.){3}(?:25[0-5]|2[0-4]\d|[01]?\d\d?)`},
	{"line", `^(\S+) \S+ (\S+) \[(.*?)\] "(GET|POST) (.*) HTTP.*" (\d+)`},
	{"keywords", `(?i)\b(?:error|warning|fatal|timeout)\b`},
	{"string", `"(?:[^"\\]|\\.)*"`},
}

// BenchmarkScan finds every match in a web server's log.
func BenchmarkScan(b *testing.B) {
	var log strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&log, "10.0.%d.7 - user%d@example.com [10/Oct/2020:13:55:36] \"GET /café/%d.html HTTP/1.1\" 200 \"Mozilla/5.0 (X11; Linux)\" no Error\n", i%256, i, i)
	}
	s := subjectOf(log.String(), charset.UTF8)
	for _, job := range benchPatterns {
		b.Run(job.name, func(b *testing.B) {
			var m Matcher
			re := mustCompile(b, job.pattern)
			b.SetBytes(int64(len(s.Bytes)))
			for b.Loop() {
				for groups, _ := m.Search(re, s, 0); groups != nil; {
					groups, _ = m.Search(re, s, groups[1])
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		for _, job := range benchPatterns {
			mustCompile(b, job.pattern).Prepare(charset.USASCII)
		}
	}
}
