//go:build browser

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (p *tab) runProgram(source string) {
	p.Helper()
	p.write("#editor", source)
	p.click("#run")
}

func (p *tab) awaitEnd(status string) {
	p.Helper()
	p.await(`document.getElementById("stop").disabled && !/^$|…/.test(document.getElementById("status").textContent)`)
	p.shows("#status", status)
}

func (p *tab) choose(list, value string) {
	p.Helper()
	eval[bool](p, fmt.Sprintf(`%s.value = %q, %[1]s.dispatchEvent(new Event("change"))`, list, value))
}

// agrees waits for the editor to hold some source, and requires that the output is of that.
func (p *tab) agrees(source, output string) {
	p.Helper()
	p.awaitText("#editor .cm-content", source)
	p.awaitEnd("Finished.")
	if got := p.text("#console"); got != output || !eval[bool](p, `stale.hidden`) {
		p.Errorf("beside %q, the output is %q", source, got)
	}
}

func TestPlaygroundRunsTheLessons(t *testing.T) {
	p := serveSite(t).open(t, "")
	p.awaitEnd("Finished.")
	p.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
	p.shows("#position", "Step 2 of 12")
	p.picture("playground", 1280, "light")
	p.picture("playground", 800, "dark")
	p.picture("playground", 390, "light")
	p.fitsPhone()
	programs, _ := filepath.Glob(lessons + "*.rb")
	for _, program := range programs {
		name := strings.TrimSuffix(filepath.Base(program), ".rb")
		p.choose("examples", name)
		p.awaitEnd("Finished.")
		lesson, _ := os.ReadFile(lessons + name + ".md")
		if got := p.text("#console"); !strings.Contains(string(lesson), "$ garv "+name+".rb\n"+got+"```") {
			t.Errorf("%s prints %q, unlike its lesson", name, got)
		}
	}
}

func TestPlaygroundKeepsEdits(t *testing.T) {
	site := serveSite(t)
	p := site.open(t, "#example=01-stack")
	p.agrees("width = 6", "42\n")
	p.write("#editor", "puts :first")
	if eval[bool](p, `stale.hidden || location.hash !== ""`) {
		t.Error("after an edit, the output and the address still pass for this program's")
	}
	p.do(chromedp.Reload())
	p.agrees("puts :first", "first\n")

	p.choose("examples", "02-frames")
	p.agrees("factorial", "6\n")
	p.write("#editor", "puts :second")
	eval[bool](p, `history.back(), true`)
	p.agrees("puts :first", "first\n")
	eval[bool](p, `history.forward(), true`)
	p.agrees("puts :second", "second\n")

	later := site.open(t, "")
	later.agrees("puts :second", "second\n")
	later.shows("#drafts option", "puts :second|puts :first")
	later.write("#editor", "puts :third")
	p.do(chromedp.Reload())
	p.agrees("puts :second", "second\n")
}

func TestPlaygroundLinks(t *testing.T) {
	site := serveSite(t)
	p := site.open(t, "#code=cHV0cyAx") // with no size
	p.agrees("puts 1", "1\n")
	p.write("#editor", "puts \"é</script>???>>>\"\nputs 12345678")
	p.click("#share")
	link := eval[string](p, `location.hash`)
	shared := site.open(t, link)
	shared.agrees("puts 12345678", "é</script>???>>>\n12345678\n")
	for _, damaged := range []string{link[:len(link)-4], link[:len(link)-7], link[:4], link[:strings.Index(link, "code=")+5], "#code=!"} {
		eval[string](shared, fmt.Sprintf(`location.hash = %q`, damaged))
		shared.awaitText("#status", "damaged or cut short")
		if left := shared.text("#editor .cm-content") + shared.text("#console"); left != "" {
			t.Errorf("%s leaves %q", damaged, left)
		}
		eval[bool](shared, `history.back(), true`)
		shared.awaitText("#console", "12345678")
	}
}

func TestPlaygroundRetriesItsDownload(t *testing.T) {
	site := serveSite(t)
	site.broken.Store(true)
	p := site.open(t, "")
	p.awaitEnd("did not load")
	site.broken.Store(false)
	p.click("#run")
	p.agrees("width = 6", "42\n")
}

func TestPlaygroundStops(t *testing.T) {
	p := serveSite(t).open(t, "")
	for _, source := range []string{"i = 0\nloop { puts i += 1 }", "puts 1\nwhile true do end"} {
		p.runProgram(source)
		p.awaitText("#notice", "10,000 steps")
		p.shows("#notice", "Record up to")
		p.click("#stop")
		p.awaitEnd("Stopped.")
		p.shows("#console", "1\n")
		p.click("#forward")
		p.shows("#position", "Step 2 of 10,000")
	}
	// These never reach the limit.
	for _, source := range []string{"puts 1\nsleep", "puts 1\n(1..).count(0)", "puts 1\nThread.new { (1..).count(0) }.join"} {
		p.runProgram(source)
		p.awaitText("#console", "1\n")
		p.click("#stop")
		p.awaitEnd("Stopped.")
		p.click("#forward")
		p.shows("#position", "Step 2 of")
	}
}

// An outcome is a program, with a part of its status and of its output.
type outcome struct{ source, status, output string }

// playInBerlin runs programs in a browser whose zone has summer time.
func playInBerlin(t *testing.T, outcomes []outcome) {
	site := serveSite(t)
	p := newTab(t, site.url)
	if _, err := chromedp.Call(p.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Europe/Berlin"}); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.Navigate(site.url))
	for _, c := range outcomes {
		p.runProgram(c.source)
		p.awaitEnd(c.status)
		p.shows("#console", c.output)
		if t.Failed() {
			t.Fatalf("that was for: %s", c.source)
		}
	}
}

func TestPlaygroundRunsPrograms(t *testing.T) {
	playInBerlin(t, []outcome{
		{`File.read("a")`, "Ended with SecurityError.", "files"},
		{`system("true")`, "Ended with NotImplementedError.", "system"},
		{`a + )`, "Ended with SyntaxError.", "main.rb:1"},
		{`abort "no"`, "Exited with status 1.", "no\n"},
		{`at_exit { puts 1 }; exit`, "Finished.", "1\n"},
		{`10_000.times { puts "#{"." * 50}#{it}" }; 1 / 0`, "Ended with ZeroDivisionError.", ".9999\nmain.rb:1:in 'Integer#/': divided by 0"},
		{`"é😀".each_byte { putc it }`, "Finished.", "é😀"},
		{`require "json"; sleep 0.01; p Thread.new { [gets].to_json }.value, [1].each.next`, "Finished.", "\"[null]\"\n1\n"},
		{`puts Time.new(2024, 7, 1, 12), Time.at(1_700_000_000).strftime("%R %Z")`, "Finished.", "2024-07-01 12:00:00 +0200\n23:13 CET\n"},
		{`require "logger"; Logger.new(STDOUT).info("hi")`, "Finished.", "INFO -- : hi\n"},
		{`require "benchmark"; t = Benchmark.measure { sleep 0.2 }; p t.real > t.total + 0.1`, "Finished.", "true\n"},
		{"p DATA.read\n__END__\né\n", "Finished.", "\"é\\n\"\n"},
	})
}

func TestPlaygroundSwitchesBusyThreads(t *testing.T) {
	playInBerlin(t, []outcome{
		{`done = false; Thread.new { sleep 0.05; done = true }; nil until done; p :done`, "Finished.", ":done\n"},
		{`Thread.new { loop { } }; sleep 0.05; p :woken`, "Finished.", ":woken\n"},
		{`require "timeout"; Timeout.timeout(0.1) { loop { } }`, "Ended with Timeout::Error.", "execution expired"},
	})
}

func TestPlaygroundRecurses(t *testing.T) {
	playInBerlin(t, []outcome{
		{`fib = Hash.new { |h, n| h[n] = n < 2 ? n : h[n - 1] + h[n - 2] }; p fib[1000] % 10**9, fib[5000] % 10**9`, "Finished.", "849228875\n382863125\n"},
		{`def f = f; f`, "Ended with SystemStackError.", "stack level too deep"},
		{`def f = [1].each_slice(1) { f }; f`, "Ended with SystemStackError.", "stack level too deep"},
		{`a = []; 5000.times { a = [a] }; p a.inspect.size, a == Marshal.load(Marshal.dump(a))`, "Finished.", "10002\ntrue\n"},
		{`p eval("[" * 2000 + "]" * 2000).size`, "Finished.", "1\n"},
	})
}

func TestPlaygroundManagesMemory(t *testing.T) {
	playInBerlin(t, []outcome{
		{`GC.start; p GC.count > 0`, "Finished.", "true\n"},
		{`s = ""; 100_000.times { s += "x" }; p s.size`, "Finished.", "100000\n"},
		{`a = []; loop { a << "x" * 100_000 }`, "Ended with NoMemoryError.", "failed to allocate memory"},
		{`begin; "x" * 2**30; rescue NoMemoryError; p :rescued; end`, "Finished.", ":rescued\n"},
	})
}

func TestPlaygroundEditor(t *testing.T) {
	p := serveSite(t).open(t, "")
	p.awaitEnd("Finished.")
	p.write("#editor", "class A")
	for _, line := range []string{"def f = 1", "def g(x = 1) # do", "case x", "when 1", "index if x", "end", "end", "end" + kb.ArrowLeft + kb.Home} {
		// chromedp would type its Enter even after the editor has handled the key.
		eval[bool](p, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true, cancelable: true}))`)
		p.do(chromedp.KeyEvent(line))
	}
	p.shows("#editor .cm-line", "class A|  def f = 1|  def g(x = 1) # do|    case x|    when 1|      index if x|    end|  end|end")
	p.shows("#editor .tok-keyword", "class|def|def|case")
	p.shows("#editor .cm-lineNumbers .cm-gutterElement", "1|2|3")
	p.shows("#position", "Step 1 of") // those keys were the editor's

	p.write("#editor", "x = '😀'\ny = [x, 2)\n")
	p.awaitText("#editor .problem", "Line 2: ")
	p.awaitText("#editor .cm-lintRange-error", ")")
	if got := p.text("#editor .cm-lintRange-error"); got != ")" {
		t.Errorf("the error is marked at %q", got)
	}
	p.picture("syntax-error", 1280, "dark")
	p.write("#editor", "p 1")
	p.await(`!document.querySelector("#editor .cm-lintRange-error") && !document.querySelector(".problem").textContent`)
}

func TestPlaygroundRunsBytecode(t *testing.T) {
	site := serveSite(t)
	p := site.open(t, "#example=bytecode")
	p.agrees(".method factorial", "120\n")
	p.shows("#source .current", "definemethod")
	p.picture("bytecode", 1280, "light")
	p.click("#share")
	site.open(t, eval[string](p, `location.hash`)).agrees(".method factorial", "120\n")

	p = site.open(t, "#example=bytecode")
	p.runProgram("putobject 1\nopt_plus\nleave\n")
	p.awaitEnd("Ended with SyntaxError.")
	p.shows("#console", "main.yarv:2: ")
	p.awaitText("#editor .cm-lintRange-error", "opt_plus")
}
