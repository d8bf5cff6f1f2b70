//go:build browser

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestSourceIsColoured(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def a(b) = b /2 # c\nputs \"#{a 4}!\""))
	p.shows("#source .ruby-keyword", "def|#{|}")
	p.shows("#source .ruby-numeral", "2|4")
	p.shows("#source .ruby-comment", "# c")
}

func TestAnyInstructionExplainsItself(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def unused(list)\n  p(*list, k: 1)\nend\nx = 1\nputs x if x > 1"))
	p.click("#listing .row:nth-child(3) .ask")
	p.shows("#step", "setlocal_WC_0 pops a value into a local variable")
	p.shows("#position", "Step 1 of")

	p.click("#listing .row:nth-last-child(4)")
	p.shows("#step", "It does not run in this recording")
	p.shows(".terms dt", "calldata|mid|argc|FCALL|ARGS_SIMPLE")

	p.click("#source .row:nth-child(2)") // of a method that is never called
	p.shows("#listing-title", "unused")
	p.click("#listing .row:nth-last-child(2) .ask")
	p.shows(".terms", "ARGS_SPLATthe last positional argument is an array to spread")
	p.pictures("help")
	p.click("#forward")
	p.shows("#step-title", "What this step does")
}

func TestTheKeyboardAlone(t *testing.T) {
	p := openPage(t, explore(t, lessons+"05-blocks.rb"))
	p.stepTo("#listing .current", "mid:total")
	p.do(chromedp.KeyEvent("O"))
	p.shows("#listing .current", "mid:puts")
	p.click("#events .event-hop")
	p.do(chromedp.KeyEvent("U"))
	p.shows("#source mark", "sum")
	p.shows("#listing-title", "total")

	p.do(chromedp.KeyEvent(kb.Home))
	for range 10 {
		if !eval[bool](p, `document.activeElement.matches("#source .row")`) {
			p.do(chromedp.KeyEvent(kb.Tab))
		}
	}
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	p.shows("#source .current", "sum = 0")
	p.do(chromedp.KeyEvent(kb.Tab + kb.ArrowDown + kb.ArrowDown))
	p.shows("#step-title", "About 0003 in total")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.shows("#listing .current:focus", "0003")
}

func TestAPhoneShowsTheLineWithItsExplanation(t *testing.T) {
	p := openPage(t, explore(t, lessons+"10-cref.rb"))
	p.do(chromedp.EmulateViewport(420, 700))
	p.click("#events .event-define")
	for _, selector := range []string{"#forward", "#source .current", "#listing .current", "#step .summary", "#step article"} {
		p.holds(`((box) => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector("` + selector + `").getBoundingClientRect())`)
	}
	// Nothing lies off to the side, where the arrow keys, which step, could not scroll to.
	for _, pane := range []string{"chains", "heap", "shapes", "classes"} {
		p.click("#" + pane + "-tab")
		p.holds(`[document.documentElement, ` + pane + `].every((e) => e.scrollWidth <= e.clientWidth)`)
	}
}

func TestAReloadKeepsTheStep(t *testing.T) {
	p := openPage(t, explore(t, "-e", "99.times { it }"))
	p.click("#heap-tab")
	eval[bool](p, `for (let n = 0; n < 150; n++) forward.click(); true`) // more often than the address may change
	p.await(`location.hash === "#step=151&view=heap"`)
	p.do(chromedp.Reload())
	p.await(`!explorer.hidden && position.textContent.startsWith("Step 151 ") && !heap.hidden`)
	eval[bool](p, `location.hash = "#step=1e9&view=constructor"; true`)
	p.await(`scrubber.value === scrubber.max`)
}
