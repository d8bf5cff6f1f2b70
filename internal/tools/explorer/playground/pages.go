package main

import (
	"bytes"
	"fmt"
	"html/template"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/garv-vm/garv/internal/tools/explorer/playground/course"
)

// A page stands in the site where its file does in the repository, so links keep their paths.
type page struct {
	Title string
	Root  string // the way up to the top of the site

	Body     template.HTML // of a document
	Lines    []string      // of a source file
	Progress string        // for progress.js, on the course's index
}

const courseIndex = lessonFolder + "/README.md"

// The documents are ours, so their own markup, such as <kbd>, may pass.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()), goldmark.WithRendererOptions(html.WithUnsafe()))

func pageName(file string) string {
	if path.Ext(file) == ".png" {
		return file
	}
	return strings.TrimSuffix(file, ".md") + ".html"
}

// writePages writes the course's index, and all that can be reached from there.
func (s *site) writePages() error {
	s.linked = []string{courseIndex, "docs/instructions.md"} // what the masthead links to
	for i := 0; i < len(s.linked); i++ {
		if err := s.writePage(s.linked[i]); err != nil {
			return fmt.Errorf("%s: %w", s.linked[i], err)
		}
	}
	return nil
}

func (s *site) writePage(file string) error {
	p := page{Title: file, Root: strings.Repeat("../", strings.Count(file, "/"))}
	if at := slices.IndexFunc(s.lessons, func(l course.Lesson) bool { return lessonFile(l) == file }); at >= 0 {
		return s.writeLesson(p, s.lessons[at])
	}
	source, err := readLinked(file)
	if err != nil {
		return err
	}
	switch path.Ext(file) {
	case ".png":
		return s.write(file, source)
	case ".md":
		heading, _, _ := strings.Cut(string(source), "\n")
		p.Title, p.Body = strings.Trim(heading, "# \r"), s.prose(file, string(source))
	default:
		p.Lines = slices.Insert(slices.Collect(strings.Lines(string(source))), 0, "") // so that an index is a line's number
	}
	if file == courseIndex {
		p.Progress = s.exerciseKeys()
	}
	return s.render(pageName(file), "document.html", p)
}

// readLinked returns the text of a file, or the names in a folder.
func readLinked(file string) (text []byte, err error) {
	entries, err := os.ReadDir(file)
	if err != nil {
		return os.ReadFile(file)
	}
	for _, entry := range entries {
		text = fmt.Appendln(text, entry.Name())
	}
	return text, nil
}

// prose turns some Markdown of a file into HTML, and notes what it links to.
func (s *site) prose(file, source string) template.HTML {
	document := markdown.Parser().Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			link.Destination = s.follow(file, string(link.Destination), codeIn(link, source))
		} else if image, ok := node.(*ast.Image); ok && entering {
			image.Destination = s.follow(file, string(image.Destination), "")
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	_ = markdown.Renderer().Render(&out, []byte(source), document) // it writes to memory
	return template.HTML(out.String())
}

// codeIn returns the name in a link of the form [`name`](...).
func codeIn(link *ast.Link, source string) string {
	if code, ok := link.FirstChild().(*ast.CodeSpan); ok {
		return string(code.FirstChild().(*ast.Text).Value([]byte(source)))
	}
	return ""
}

// follow returns where a link leads in the site. In a Go file, that is the line that declares name.
func (s *site) follow(from, link, name string) []byte {
	target, fragment, _ := strings.Cut(link, "#")
	if target == "" || strings.Contains(target, ":") {
		return []byte(link)
	}
	file := path.Join(path.Dir(from), target)
	if !slices.Contains(s.linked, file) {
		s.linked = append(s.linked, file)
	}
	if path.Ext(file) == ".go" && name != "" {
		fragment = declaration(file, name)
	}
	return []byte(strings.TrimSuffix(pageName(path.Clean(target))+"#"+fragment, "#"))
}

func declaration(file, name string) (fragment string) {
	pattern := `(func|type) ` + regexp.QuoteMeta(name)
	if receiver, method, ok := strings.Cut(name, "."); ok {
		pattern = `func \((\w+ )?\*?` + regexp.QuoteMeta(receiver+") "+method)
	}
	source, _ := os.ReadFile(file) // writePage reports a failure
	at := regexp.MustCompile(`(?m)^(//.*\n)*` + pattern + `\b`).FindIndex(source)
	if at == nil {
		return ""
	}
	return fmt.Sprint("L", 1+bytes.Count(source[:at[0]], []byte("\n")))
}
