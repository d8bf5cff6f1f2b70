// Package explorer turns a recording into a web page that needs nothing else.
//
// The page is the files of web/, with the recording gzipped inside it. Package
// playground serves the same files, and makes its recordings in the browser.
package explorer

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

	"github.com/garv-vm/garv/internal/tools/recording"
)

// Web holds the explorer's markup, style and scripts, under web/.
//
//go:embed web
var Web embed.FS

// Pack returns r as the scripts read it: gzipped JSON, of the types in web/run.js.
func Pack(r *recording.Recording) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(describe(r)), zipper.Close())
	return packed.Bytes(), err
}

// Write writes the page of r.
func Write(w io.Writer, r *recording.Recording, title string) error {
	packed, err := Pack(r)
	if err != nil {
		return err
	}
	// Not html/template, whose reflection would add megabytes to the garv command.
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(recording.Printable(title)),
		"{{style}}", asset("web/colours.css")+asset("web/explorer.css"),
		"{{panes}}", asset("web/panes.html"),
		"{{script}}", script(),
		"{{recording}}", base64.StdEncoding.EncodeToString(packed),
	).WriteString(w, asset("web/page.html"))
	return err
}

func asset(name string) string {
	text, _ := Web.ReadFile(name) // embedded, so it is there
	return string(text)
}

func script() string {
	var modules strings.Builder
	names, _ := fs.Glob(Web, "web/*.js")
	for _, name := range names {
		modules.WriteString(asset(name))
	}
	return JoinModules(modules.String())
}

// JoinModules makes one module of the text of several. That works because each import
// stands on one line, no two modules declare the same name, and none runs code as it loads.
func JoinModules(modules string) string {
	var joined strings.Builder
	for line := range strings.Lines(modules) {
		if !strings.HasPrefix(line, "import ") {
			joined.WriteString(line)
		}
	}
	return joined.String()
}
