//go:build browser

package browser

import "testing"

func TestARaiseHasNoResult(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def deep(n) = n == 0 ? 1 / 0 : deep(n - 1)\nx = (1 % 0 rescue :saved)\ny = (deep(40) rescue :saved)\nloop { break :broken }"))
	for _, insn := range []string{"opt_mod", "mid:deep"} {
		p.stepTo("#listing .current", insn)
		p.shows("#stack", "no result: an exception is raised")
	}
	p.click("#events .event-catch")
	p.shows("article.event-catch", "41 frames are popped")
	p.shows(".verdict.taken", "rescue")
	p.picture("deep-raise", 1280, "light")
	p.stepTo("#listing .current", "mid:loop")
	p.shows("#stack .chip.pushed", ":broken")
}

func TestARescueThatDoesNotMatch(t *testing.T) {
	p := openPage(t, explore(t, "-e", "begin\n  begin; 1 / 0; rescue IOError; end\nrescue ZeroDivisionError\nend"))
	p.stepTo("#listing .current", "opt_div")
	p.shows(".verdict", "No match: ")
	p.lacks("#step", "takes")
	p.stepTo("article.event-rescue", "is thrown again")
	p.shows(".verdict.taken", "takes the exception")
}

func TestEachDefNamesItsOwner(t *testing.T) {
	p := openPage(t, explore(t, "-e", "class A\n  def self.x = 1\n  def y = 1\nend\nobj = A.new\ndef obj.z = 1"))
	p.click("#events .event-define")
	p.shows("article.event-define", "x goes into #<Class:A>")
	p.shows(".box.cref", "does not get this def")
	p.click("#events .event-define")
	p.shows("article.event-define", "y goes into A,")
	p.click("#events .event-define")
	p.shows("article.event-define", "z goes into #<Class:#<A>>")
}

func TestCacheCards(t *testing.T) {
	p := openPage(t, explore(t, "-e", "class A; def m = 1; end\nclass B < A; def m = super; end\n2.times { B.new.m }\nmodule L; refine(A) { def n = 1 }; end\nusing L\n2.times { A.new.n }"))
	p.stepTo("article.event-cache", "The cache for super hits on B#m")
	p.shows(".history", "1 miss")
	p.stepTo("article.event-cache", "The cache for n hits")
	p.shows("article.event-call", "The inline cache held the REFINED entry")
}

func TestTheEPChainStandsInOrder(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def m\n  a = 1\n  [1].each { b = 2; -> { -> { a + b } }.call.call }\nend\nm\nc = 1\nproc { proc { proc { c } }.call }.call.call"))
	p.stepTo("#listing .current", "opt_plus")
	p.shows(".on-chain small b", "level 0 · |level 1 · |level 2 · |level 3 · ")
	p = openPage(t, explore(t, "-e", "def make = (a = 1; proc { [1].each { a } })\nmake.call"))
	p.stepTo("#listing .current", "getlocal a@0, 2")
	p.shows(".on-chain small b", "level 0 · |level 1 · |level 2 · ")
}

func TestAbortIsShown(t *testing.T) {
	p := openPage(t, explore(t, "-e", "'é'.each_byte { putc it }\nabort 'no more'"))
	p.shows("#notice", "no more (SystemExit), status 1")
	p.click("#last")
	p.shows("#output", "éno more")
	openPage(t, explore(t, "-e", "exit")).holds(`notice.hidden`)
}
