// Package jit is the explorer's view of the native tier: a page that follows hot
// code from YARV to machine code, drawn from a run that is otherwise as usual.
//
//	history.go   what happened to each unit, and when
//	unit.go      one unit as rows: an op, its instructions, and what it became
//	words.go     ops, addresses and guards in the program's own terms
package jit

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"io"
	"io/fs"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer"
	"github.com/garv-vm/garv/internal/tools/recording"
)

//go:embed web
var web embed.FS

// Write writes the page of what has happened so far.
func (h *History) Write(w io.Writer, title string) error {
	h.countCalls()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zipper).Encode(&h.run), zipper.Close()); err != nil {
		return err
	}
	_, err := strings.NewReplacer(
		"{{title}}", html.EscapeString(recording.Printable(title)),
		"{{style}}", assets(explorer.Web, "web/colours.css")+assets(web, "web/jit.css"),
		"{{script}}", explorer.JoinModules(assets(explorer.Web, "web/dom.js", "web/log.js", "web/colour.js")+assets(web, "web/*.js")),
		"{{run}}", base64.StdEncoding.EncodeToString(packed.Bytes()),
	).WriteString(w, assets(web, "web/page.html"))
	return err
}

// assets returns the files that match, one after another.
func assets(files embed.FS, patterns ...string) string {
	var joined strings.Builder
	for _, pattern := range patterns {
		names, _ := fs.Glob(files, pattern)
		for _, name := range names {
			text, _ := files.ReadFile(name)
			joined.Write(text)
		}
	}
	return joined.String()
}
