// Command playground builds the static site in which garv runs in a browser.
// Run it from the root of the repository, as "make site" does.
package main

import (
	"bytes"
	"embed"
	"errors"
	"flag"
	"fmt"
	"html/template"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer"
)

//go:embed web
var web embed.FS

func main() {
	directory := flag.String("o", "site", "write the site to `DIR`")
	flag.Parse()
	log.SetFlags(0)
	if err := os.MkdirAll(*directory, 0o777); err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(copyAssets(*directory), writeIndex(*directory), compile(*directory)); err != nil {
		log.Fatal(err)
	}
}

func copyAssets(directory string) error {
	var failures []error
	for _, source := range []embed.FS{explorer.Web, web} {
		names, _ := fs.Glob(source, "web/*")
		for _, name := range names {
			if path.Ext(name) != ".html" {
				data, err := source.ReadFile(name)
				failures = append(failures, err, os.WriteFile(filepath.Join(directory, path.Base(name)), data, 0o666))
			}
		}
	}
	return errors.Join(failures...)
}

type example struct{ Name, Title, Source string }

// examples returns the program of each lesson, under the lesson's heading.
func examples() (all []example, err error) {
	programs, _ := filepath.Glob("docs/lessons/*.rb")
	if len(programs) == 0 {
		return nil, errors.New("there is no docs/lessons here: run this from the root of the repository")
	}
	for _, program := range programs {
		name := strings.TrimSuffix(program, ".rb")
		source, err := os.ReadFile(program)
		lesson, lessonErr := os.ReadFile(name + ".md")
		if err = errors.Join(err, lessonErr); err != nil {
			return nil, err
		}
		heading, _, _ := strings.Cut(string(lesson), "\n")
		all = append(all, example{filepath.Base(name), strings.Trim(heading, "# \r"), string(source)})
	}
	return all, nil
}

func writeIndex(directory string) error {
	all, err := examples()
	if err != nil {
		return err
	}
	index := template.Must(template.ParseFS(web, "web/index.html"))
	var page bytes.Buffer
	if err := template.Must(index.ParseFS(explorer.Web, "web/panes.html")).Execute(&page, all); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(directory, "index.html"), page.Bytes(), 0o666)
}

// compile builds the VM, and copies the script that loads it, which must come from the same Go.
func compile(directory string) error {
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(directory, "garv.wasm"), "./internal/tools/explorer/playground/wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(directory, "wasm_exec.js"), loader, 0o666)
}
