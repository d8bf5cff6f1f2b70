//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const status = `document.getElementById("status").textContent`

func (p *tab) runProgram(source string) {
	p.Helper()
	eval[string](p, fmt.Sprintf(`editor.value = %q`, source))
	p.click("#run")
}

func (p *tab) awaitEnd() {
	p.Helper()
	p.await(`document.getElementById("stop").disabled && ` + status)
	p.shows("#status", "Finished")
}

func TestPlayground(t *testing.T) {
	site := t.TempDir()
	build := exec.Command("go", "run", "./internal/tools/explorer/playground", "-o", site)
	build.Dir = "../.."
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	server := httptest.NewServer(http.StripPrefix("/folder", http.FileServer(http.Dir(site))))
	defer server.Close()
	open := func(t *testing.T, hash string) *tab {
		p := newTab(t, server.URL)
		p.do(chromedp.Navigate(server.URL + "/folder/" + hash))
		return p
	}

	t.Run("lessons", func(t *testing.T) {
		p := open(t, "")
		p.awaitEnd()
		p.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
		p.shows("#position", "Step 2 of 12")
		p.picture("playground", 1280, "light")
		p.picture("playground", 800, "dark")
		programs, _ := filepath.Glob(lessons + "*.rb")
		for _, program := range programs {
			name := strings.TrimSuffix(filepath.Base(program), ".rb")
			eval[bool](p, fmt.Sprintf(`examples.value = %q, examples.dispatchEvent(new Event("change"))`, name))
			p.awaitEnd()
			lesson, _ := os.ReadFile(lessons + name + ".md")
			if got := p.text("#console"); !strings.Contains(string(lesson), "$ garv "+name+".rb\n"+got+"```") {
				t.Errorf("%s prints %q, unlike its lesson", name, got)
			}
		}
	})

	t.Run("endless loops", func(t *testing.T) {
		p := open(t, "")
		for _, source := range []string{"i = 0\nloop { puts i += 1 }", "puts 1\nwhile true do end"} {
			p.runProgram(source)
			p.await(`!explorer.hidden`)
			p.shows("#notice", "limit after 10,000 steps")
			p.click("#stop")
			p.shows("#status", "Stopped")
			p.shows("#console", "1\n")
			p.click("#forward")
			p.shows("#position", "Step 2 of 10,000")
		}
	})

	t.Run("links", func(t *testing.T) {
		p := open(t, "#code=!")
		p.await(status + `.includes("damaged")`)
		p.runProgram(`puts "é</script>???>>>"`)
		p.click("#share")
		shared := open(t, eval[string](p, `location.hash`))
		shared.awaitEnd()
		shared.shows("#console", "é</script>???>>>\n")
	})

	t.Run("programs that fail or wait", func(t *testing.T) {
		p := open(t, "")
		for source, want := range map[string]string{
			`File.read("a")`: "SecurityError",
			`ENV["A"]`:       "SecurityError",
			`system("true")`: "NotImplementedError",
			`a + )`:          "SyntaxError",
			`def f = f; f`:   "SystemStackError",
			`require "json"; sleep 0.01; p Thread.new { [gets].to_json }.value, [1].each.next`: "\"[null]\"\n1\n",
		} {
			p.runProgram(source)
			p.awaitEnd()
			p.shows("#console", want)
		}
	})
}
