// Command playground builds the static site: the playground, in which garv runs in a browser, and the course.
// Run it from the root of the repository, as "make site" does.
//
//	main.go     the playground's page, and the VM as WebAssembly
//	bundle.go   the scripts of web/, with the npm packages that they import
//	lessons.go  a page for each lesson
//	native.go   the view of machine code beside the lesson on the JIT
//	pages.go    a page for each document and source file that a lesson leads to
package main

import (
	"bytes"
	"embed"
	"errors"
	"flag"
	"fmt"
	"html/template"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/course"
)

//go:embed web/*.html web/example.yarv
var web embed.FS

var templates = template.Must(template.Must(template.ParseFS(web, "web/*.html")).ParseFS(explorer.Web, "web/panes.html"))

const lessonFolder = "docs/lessons"

// A site is what is being built.
type site struct {
	directory string
	lessons   []course.Lesson
	linked    []string // the files of the repository that need a page
}

func main() {
	directory := flag.String("o", "site", "write the site to `DIR`")
	flag.Parse()
	log.SetFlags(0)
	if err := build(*directory); err != nil {
		log.Fatal(err)
	}
}

func build(directory string) (err error) {
	s := &site{}
	s.lessons, err = course.Load(os.DirFS(lessonFolder))
	if err == nil && len(s.lessons) == 0 {
		err = errors.New("there is no docs/lessons here: run this from the root of the repository")
	}
	if err != nil {
		return err
	}
	s.directory, err = filepath.Abs(directory)
	if err != nil {
		return err
	}
	return errors.Join(s.writePlayground(), s.writePages(), s.bundle(), s.compile())
}

func (s *site) write(name string, data []byte) error {
	path := filepath.Join(s.directory, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

func (s *site) render(name, layout string, data any) error {
	var page bytes.Buffer
	return errors.Join(templates.ExecuteTemplate(&page, layout, data), s.write(name, page.Bytes()))
}

func (s *site) writePlayground() error {
	bytecode, err := web.ReadFile("web/example.yarv")
	data := map[string]any{"Lessons": s.lessons, "Bytecode": string(bytecode)}
	return errors.Join(err, s.render("index.html", "index.html", data), s.render("figure.html", "figure.html", nil))
}

func execute(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command.Args[0], err, output)
	}
	return nil
}

// compile builds the VM, and copies the script that loads it, which must come from the same Go.
func (s *site) compile() error {
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(s.directory, "garv.wasm"), "./internal/tools/explorer/playground/wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if err := execute(build); err != nil {
		return err
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	return errors.Join(err, s.write("wasm_exec.js", loader))
}
