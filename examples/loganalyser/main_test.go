package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func accessLog(lines int) *strings.Reader {
	var log strings.Builder
	for i := range lines {
		path, status := []string{"/shop/a", "/shop/b?q=1", "/shop", "/blog/x", "/blog", "/"}[i%6], 200
		if i%100 == 0 {
			status = 503
		}
		fmt.Fprintf(&log, "192.0.2.%d - - [01/Jan/2026:00:00:00 +0000] \"GET %s HTTP/1.1\" %d -\r\n", i%200, path, status)
	}
	return strings.NewReader(log.String() + "not a request")
}

func TestPlugins(t *testing.T) {
	var out strings.Builder
	if err := analyse(&out, "plugins", accessLog(30_000)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff("Busiest sections\n   15000  /shop\n   10000  /blog\nFailures\n     300  503 GET\n", out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestABrokenPluginIsReportedWithFileAndLine(t *testing.T) {
	directory := t.TempDir()
	for _, source := range []string{"\ncount 'a' do )", "\ncount 'a', limit: 1 do end", "count 'a' do |request|\n request.colour\nend"} {
		if err := os.WriteFile(filepath.Join(directory, "mine.rb"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := analyse(new(strings.Builder), directory, accessLog(1)); err == nil || !strings.Contains(err.Error(), "mine.rb:2") {
			t.Errorf("%q gives %v", source, err)
		}
	}
}
