//go:build browser

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const jitLesson = "../../docs/lessons/16-jit.rb"

// laterUntil presses the right arrow until the event says want.
func (p *tab) laterUntil(want string) {
	p.Helper()
	for before := ""; !strings.Contains(p.text("#event"), want); p.do(chromedp.KeyEvent(kb.ArrowRight)) {
		if before == p.text("#position") {
			p.Fatalf("no event says %q", want)
		}
		before = p.text("#position")
	}
}

func TestJITFollowsAMethod(t *testing.T) {
	p := openPage(t, explore(t, "--jit", jitLesson))
	p.shows("#columns", "YARVopIR"+runtime.GOARCH)
	p.laterUntil("total (16-jit.rb:6) is hot, so it is compiled")
	p.shows("#inlined li", "Array#each twin|block in total|Cart#tax")
	p.shows("#guards", "its shape is [@prices]")
	p.shows("#guards", "it does not overflow")
	p.shows("#assumes", "the method Cart#tax")

	// A line of source leads to its row, where the four columns belong together.
	eval[bool](p, `[...source.children].find((line) => line.textContent.includes("def tax")).click(), true`)
	p.shows("#source mark", "price / 10")
	p.shows(".row.current .yarv", "opt_div")
	p.shows(".row.current .op", "stack[0] = div price, 10")
	p.shows(".row.current .ir", "its class is Integer")
	p.shows(".row.current .machine", "div")
	p.shows("#explanation", "The op stands in 2 places")
	p.picture("jit", 1280, "light")

	p.laterUntil("It met Float and Integer")
	p.shows("#event", "A guard fails at 16-jit.rb:4")
	p.shows(".row.current .badge.failed", "guard")
	p.shows("#guards li:first-child", "failed 16 times, on Float and Integer")
	for _, width := range []int64{420, 800, 1280} {
		p.picture("jit-guard", width, "dark")
		p.picture("jit-guard", width, "light")
		p.do(chromedp.EmulateViewport(width, 800))
		if !eval[bool](p, `document.documentElement.scrollWidth <= innerWidth && rows.scrollWidth <= rows.clientWidth`) {
			t.Errorf("the page scrolls sideways at %d px", width)
		}
	}
	p.laterUntil("is discarded: its guards have failed 16 times")
	p.laterUntil("it relies on the method Cart#tax, which may no longer hold after a change at 16-jit.rb:21")
	p.laterUntil("is hot again")
}

func TestJITByKeyboard(t *testing.T) {
	p := openPage(t, explore(t, "--jit", "--method", "tax", jitLesson))
	p.laterUntil("A guard fails")
	op := p.text(".row.current .op")
	p.do(chromedp.KeyEvent(kb.ArrowUp))
	if p.text(".row.current .op") == op {
		t.Error("the up arrow stays on", op)
	}
	p.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter))
	p.shows(".row.current .ir", "a guard of opt_div :/ has failed")

	place := p.text("#position, .row.current .ir")
	p.await(`location.hash.endsWith("row=" + (Number(document.querySelector(".row.current").id.slice(4)) + 1))`)
	p.do(chromedp.Reload())
	p.await(`!explorer.hidden`)
	if got := p.text("#position, .row.current .ir"); got != place {
		t.Errorf("a reload goes from %s to %s", place, got)
	}

	var stops []string
	for range 8 {
		p.do(chromedp.KeyEvent(kb.Tab))
		stops = append(stops, eval[string](p, `document.activeElement.id || document.activeElement.closest("[id]")?.id || ""`))
	}
	if got := strings.Join(stops, " "); !strings.Contains(got, "earlier later source units rows inlined") && !strings.Contains(got, "rows guards") {
		t.Errorf("Tab visits %s", got)
	}
}

func TestJITKeepsTextAsText(t *testing.T) {
	const markup = `</script><img src=x onerror=alert(1)>{{script}}`
	program := filepath.Join(t.TempDir(), "<b id=bold>.rb")
	source := fmt.Sprintf("eval('def m(x) = x == :%[1]q ? 1 : x.size', nil, %[1]q, 7)\n9.times { m('a') }\nm(%[1]q.to_sym)\nraise %[1]q", markup)
	if err := os.WriteFile(program, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	p := openPage(t, explore(t, "--jit", "--jit-threshold=3", "--method=m", program))
	p.laterUntil(" at " + markup + ":7")
	for _, part := range []string{"#source", "#source-title", "#rows", "#notice"} {
		p.shows(part, markup)
	}
	p.shows("#source .number", "7")
	p.shows("h1", "<b id=bold>.rb")
	if eval[int](p, `document.querySelectorAll("img, #bold").length`) != 0 {
		t.Error("the program's text has become markup")
	}
}

func TestJITSaysWhatIsMissing(t *testing.T) {
	openPage(t, explore(t, "--jit", "-e", "p 1")).shows("#notice", "Nothing was compiled. A method, block or loop must run 2,000 times first")

	p := openPage(t, explore(t, "--jit", "--max-units=1", jitLesson))
	p.shows("#notice", "The page stops at its limit")
	p.shows("#summary", "1 unit compiled")

	p = openPage(t, explore(t, "--jit", "--method=slow", "-e", "def slow = [defined?(a), defined?(b), defined?(c)]; at_exit { 3000.times { slow } }"))
	p.laterUntil("slow (-e:1) is hot, but its code would leave for Go too often")
	p.shows("#rows", "No code was kept")
}

const jitSmokePage = `<!doctype html><iframe src="page.html" width="1280" height="800"></iframe><script type="module">
const frame = document.querySelector("iframe"), seen = [];
const $ = (selector) => frame.contentDocument.querySelector(selector);
try {
  while (!$(".row.current")) await new Promise((done) => setTimeout(done, 20));
  frame.contentWindow.onerror = (message) => seen.push(message);
  $(".sign.exit").click();
  seen.push($("#source mark").textContent, $(".row.current .op").textContent, $("#guards .failed").textContent.trim());
} catch (error) {
  seen.push(error);
}
fetch("seen", { method: "POST", body: seen.join("|") });
</script>`

func TestJITInFirefox(t *testing.T) {
	inFirefox(t, explore(t, "--jit", jitLesson), jitSmokePage, "price / 10|stack[0] = div price, 10|failed 16 times, on Float and Integer")
}
