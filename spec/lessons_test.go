package spec

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const lessons = "../docs/lessons"

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLessons(t *testing.T) {
	programs, _ := filepath.Glob(lessons + "/*.rb")
	if len(programs) == 0 {
		t.Fatal("no lessons")
	}
	for _, program := range programs {
		page := strings.TrimSuffix(program, ".rb") + ".md"
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text := readText(t, page)
			if !strings.Contains(text, "```ruby\n"+readText(t, program)+"```") {
				t.Errorf("the lesson does not show %s as it is", program)
			}
			if !strings.Contains(readText(t, lessons+"/README.md"), "("+filepath.Base(page)+")") {
				t.Error("the index leaves the lesson out")
			}
			checkTranscripts(t, text)
			checkLinks(t, text)
		})
	}
	t.Run("tools.md", func(t *testing.T) { checkTranscripts(t, readText(t, "../docs/tools.md")) })
}

// checkTranscripts runs the command of each console block. A line of "..." there matches any lines.
func checkTranscripts(t *testing.T, text string) {
	transcripts := regexp.MustCompile("(?s)```console\n\\$ garv ([^\n]*)\n(.*?)```").FindAllStringSubmatch(text, -1)
	if len(transcripts) == 0 {
		t.Error("no command is shown")
	}
	for _, transcript := range transcripts {
		var pattern strings.Builder
		for line := range strings.Lines(transcript[2]) {
			if line == "...\n" {
				pattern.WriteString(`(.*\n)+`)
			} else {
				pattern.WriteString(regexp.QuoteMeta(strings.TrimSuffix(line, "\n")) + ` *\n`)
			}
		}
		got := garv(t, lessons, "", strings.Fields(transcript[1])...)
		if got.Status != 0 || !regexp.MustCompile(`\A`+pattern.String()+`\z`).MatchString(got.Stdout) {
			t.Errorf("garv %s gives:\n%s%s\nbut the page shows:\n%s", transcript[1], got.Stdout, got.Stderr, transcript[2])
		}
	}
}

// checkLinks requires that each link leads to a file, and that a Go file declares the name that links to it.
func checkLinks(t *testing.T, text string) {
	names := 0
	for _, link := range regexp.MustCompile("\\[`?([^]`]+)`?\\]\\(([^)#]+)").FindAllStringSubmatch(text, -1) {
		path := filepath.Join(lessons, link[2])
		if source := readText(t, path); filepath.Ext(path) == ".go" {
			if names++; !slices.Contains(declarations(t, source), link[1]) {
				t.Errorf("%s does not declare %s", link[2], link[1])
			}
		}
	}
	if names == 0 {
		t.Error("no link leads to the code")
	}
}

func declarations(t *testing.T, source string) (names []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.FuncDecl:
			receiver := ""
			if node.Recv != nil {
				receiver = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "."
			}
			names = append(names, receiver+node.Name.Name)
		}
	}
	return names
}
