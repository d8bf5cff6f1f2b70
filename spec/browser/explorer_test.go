//go:build browser

package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const lessons = "../../docs/lessons/"

func TestSteppingBothWays(t *testing.T) {
	p := openPage(t, explore(t, lessons+"01-stack.rb"))
	p.shows("#position", "Step 1 of 12")
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 5)))
	p.shows("#listing .current", "opt_plus")
	p.shows("#source mark", "width + 1")
	p.shows("#stack .column .chip", "1|6|6|7|6")
	p.shows("#chains", "width = 6")
	before := p.text("main")

	p.do(chromedp.KeyEvent(kb.End))
	p.shows("#output", "42")
	p.shows("#chains", "area = 42")
	for range 6 {
		p.click("#back")
	}
	if after := p.text("main"); after != before {
		t.Errorf("going forwards, step 6 is\n%s\nbut going back it is\n%s", before, after)
	}
	p.click("#line")
	p.shows("#source .current", "puts area")
	p.click("#source .row:nth-child(2)")
	p.shows("#position", "Step 1 of")
	p.click("#listing .row:nth-child(7)")
	p.shows("#position", "Step 7 of")
	p.click("#first")
	p.click("#scrubber")
	p.shows("#source .current", "area = ")
}

func TestLookingIntoACaller(t *testing.T) {
	p := openPage(t, explore(t, lessons+"05-blocks.rb"))
	p.click("#events .event-hop")
	p.shows("#chains .frame > b", "block in Object#total|Array#each|Object#total|<main>")
	p.shows("#chains .wanted", "sum = 0")
	p.picture("blocks", 1280, "light")
	p.picture("blocks", 800, "dark")
	p.click("#chains button.frame:enabled:not(.focus)")
	p.shows("#listing .current", "mid:each")
	p.click("#out")
	p.shows("#source mark", "sum")
}

// Each case presses the button of an event until a selector shows a text.
func TestMechanisms(t *testing.T) {
	type sight struct{ event, selector, text string }
	for program, sights := range map[string][]sight{
		"../machine/optional_entry_points.rb": {{"entry", ".entries .wanted", "2 given"}, {"entry", ".slot", "rest = [3]"}},
		"../machine/block_arguments.rb":       {{"block", "article.event-block", "is asked for to_proc"}, {"block", "article.event-block", "&:swapcase"}},
		"../machine/definition_targets.rb":    {{"hop", ".caption", "instance_eval, self is now #<Note"}, {"hop", ".caption", "class_eval"}},
		lessons + "10-cref.rb":                {{"singleton", ".cref.moving", "#<Class:#<Note>>is made in this step"}},
		"../machine/eval_and_binding.rb":      {{"capture", ".env.moving", "secret = 11"}, {"hop", ".outlived", "leak"}},
		"../machine/method_entries.rb":        {{"call", ".walk .found", "BMETHOD"}, {"call", ".walk .found", "ATTRSET"}, {"call", ".walk", "Childnot hereBaseISEQ"}},
		"../machine/refinements.rb":           {{"refinement", ".walk", "StringREFINED entry#<refinement:String@Loud>"}},
		"../machine/instruction_sequence.rb":  {{"call", ".walk .found", "RubyVM::InstructionSequence"}},
		lessons + "04-keywords.rb":            {{"call", ".binding", "width: 7"}},
		lessons + "07-closures.rb":            {{"hop", ".arrows .hop", "hop 1"}},
		lessons + "08-catch-tables.rb":        {{"catch", ".verdict", "Passed: it does not cover"}, {"catch", ".verdict.taken", "takes the break"}},
		lessons + "13-caches.rb":              {{"miss", ".history", "1 hit"}, {"miss", ".history", "invalidated at 13-caches.rb:13"}},
	} {
		name := strings.TrimSuffix(filepath.Base(program), ".rb")
		t.Run(name, func(t *testing.T) {
			p := openPage(t, explore(t, program))
			for i, s := range sights {
				eval[bool](p, fmt.Sprintf(`{
					const seen = () => [...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q));
					for (let n = 0; n < 300 && !seen(); n++) document.querySelector("#events .event-%s").click();
					seen();
				}`, s.selector, s.text, s.event))
				p.shows(s.selector, s.text)
				p.picture(fmt.Sprint(name, i), 1280, []string{"light", "dark"}[i%2])
			}
			p.picture(name, 800, "light")
		})
	}
}

func TestAMissLeadsToItsCause(t *testing.T) {
	p := openPage(t, explore(t, "-e", "A = 1\ndef a = A\na\nObject.send(:remove_const, :A)\nA = 2\na"))
	p.do(chromedp.KeyEvent(kb.End + kb.ArrowLeft + kb.ArrowLeft))
	p.shows(".history", "changed at -e:4")
	p.click(".history td:last-child .link")
	p.shows("#source .current", "remove_const")
}

func TestACacheKeepsToItsInstruction(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def to_proc = :size.to_proc\n[].map(&self)"))
	p.click("#last")
	p.shows("#listing .row:has(.badge)", "mid:map")
}

func TestEveryStepDraws(t *testing.T) {
	p := openPage(t, explore(t, "-e", `
		def deep(n, ...) = n == 0 ? [1].each { Fiber.yield } : deep(n - 1, ...)
		fiber = Fiber.new { deep(12, 1, k: 2) }
		2.times { fiber.resume }
		Array.new(3) { Thread.new { 3.times { puts catch(:done) { throw :done } } } }.each(&:join)
		{ a: [1, 2] }.each { |key, (first, second)| eval("key", binding, "made.rb", -4) }
		failure = Class.new(StandardError) { def message = @message ||= "late" }
		Thread.new { raise failure }.join rescue nil
		require "json"
		JSON.pretty_generate([1])`))
	p.shows("#position", "Step 1 of")
	for _, tab := range []string{"#chains-tab", "#heap-tab", "#shapes-tab", "#classes-tab"} {
		p.click(tab)
		if steps := eval[int](p, `{ first.click(); let n = 1; for (; scrubber.value !== scrubber.max; n++) forward.click(); n }`); steps < 200 {
			t.Errorf("only %d steps", steps)
		}
	}
	p.holds(`!document.querySelector(".fibers")?.textContent.includes("thread 4")`)
}

func TestAProgramsTextStaysText(t *testing.T) {
	const markup = `</script><img src=x onerror="alert(1)">`
	program := filepath.Join(t.TempDir(), "<b>'&.rb")
	source := "\ufeffé = '😀" + markup + "\x1b[2J\u202e'; puts é\r\nraise é"
	if err := os.WriteFile(program, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	p := openPage(t, explore(t, program))
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, 4)))
	if got := p.text("#source mark"); got != "puts é" {
		t.Errorf("the call is marked as %q", got)
	}
	for _, selector := range []string{"#source", "#output", "#notice"} {
		p.shows(selector, markup+`␛[2J\u{202e}`)
	}
	p.shows("h1", "<b>'&.rb")
	if n := eval[int](p, `document.querySelectorAll("img, h1 b").length`); n != 0 {
		t.Errorf("the program has made %d elements", n)
	}
}

func TestPagesOfRunsThatEndEarly(t *testing.T) {
	openPage(t, explore(t, "-e", "a + )")).shows("#notice", "SyntaxError")
	p := openPage(t, explore(t, "--max-steps=7", "-e", "99.times { it }"))
	p.shows("#notice", "limit after 7 steps")
	p.click("#last")
	p.shows("#position", "Step 7 of 7")
}

const longProgram = `
class Point
  attr_reader :x, :y
  def initialize(x, y) = (@x, @y = x, y)
  def +(other) = Point.new(x + other.x, y + other.y)
end
def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
random, sum, seen = Random.new(1), Point.new(0.0, 0.0), {}
2000.times do |i|
  sum += Point.new(random.rand, random.rand)
  seen["key #{i}"] = fib(i % 5)
  Integer("x#{i}") rescue puts "#{i}: #{sum.x}"
end`

// BenchmarkLongPage measures a page of 100,000 steps. Each time runs until the browser has painted.
func BenchmarkLongPage(b *testing.B) {
	path := explore(b, "-e", longProgram)
	info, _ := os.Stat(path)
	p := newTab(b, "file://"+path)
	const painted = `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`
	var opening, stepping, slowest float64
	for b.Loop() {
		p.do(chromedp.Navigate("file://" + path))
		p.await(`!explorer.hidden`)
		opening += eval[float64](p, painted+`.then(() => performance.now())`)
		p.shows("#position", "of 100,000")
		times := eval[[]float64](p, `(async () => {
			const times = [];
			for (let i = 0; i < 100; i++) {
				const start = performance.now();
				if (i % 10 === 0) { scrubber.value = i * 1111; scrubber.dispatchEvent(new Event("input")); }
				else (i % 10 < 7 ? forward : back).click();
				await `+painted+`;
				times.push(performance.now() - start);
			}
			return times.sort((a, b) => a - b);
		})()`)
		stepping, slowest = stepping+times[50], slowest+times[94]
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(info.Size())/1e6, "MB")
	b.ReportMetric(opening/float64(b.N), "open-ms")
	b.ReportMetric(stepping/float64(b.N), "median-step-ms")
	b.ReportMetric(slowest/float64(b.N), "p95-step-ms")
}
