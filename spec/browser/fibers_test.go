//go:build browser

package browser

import "testing"

func TestSteppingOverOtherFibers(t *testing.T) {
	for call, source := range map[string]string{
		"mid:resume": "Fiber.new { Fiber.yield 42 }.resume.itself",
		"mid:value":  "Thread.new { 6 * 7 }.value.itself",
		"mid:next":   "Enumerator.new { it << 42 }.next.itself",
	} {
		p := openPage(t, explore(t, "-e", source))
		p.stepTo("#listing .current", call)
		p.shows("#stack .chip.pushed", "42")
		p.shows("article.event-switch", "main thread pauses in")
		p.click("#over")
		p.shows("#listing .current", "mid:itself")

		p.click("#first")
		p.stepTo("#listing-title", "block in")
		p.click("#out")
		p.shows("#listing .current", "mid:itself")
	}
}

func TestSuspendedStacks(t *testing.T) {
	p := openPage(t, explore(t, lessons+"14-threads-and-fibers.rb"))
	p.shows("#lanes span", "main thread|fiber 1|thread 1")
	p.stepTo("#listing .current", "mid:yield")
	p.shows("#stack .chip.pushed", "nil")
	p.shows(".fiber:not(.running)", "main threadsuspendedFiber#resume<main>:7")
	p.pictures("fibers")

	p.click("#forward")
	p.shows(".fiber:not(.running) li", "Fiber.yield|block in Object#count_from:3|Kernel#loop|Object#count_from:3|block in <main>:6")
	p.click(".fiber:not(.running) li:nth-child(4) .link")
	p.shows("#listing .current", "mid:loop")
	p.shows("#chains .on-chain", "n = 1")

	p.stepTo("#step-title", "on fiber 1") // after the switch back, its callers still have their lines
	p.shows("#chains button.frame:enabled small", "block, at line 3|method, at line 3|block, at line 6")
	p.click("#over")
	p.stepTo("#listing .current", "mid:yield")
	p.shows("#stack", "it still waits when the program ends")

	p.stepTo("#step-title", "on thread 1")
	p.shows(".outlived", "<main> has its frame in main thread")
	p.shows(".fiber li", "Thread#value")
	p.click("#last")
	p.shows(".fiber > b", "main thread|fiber 1")
	p.lacks(".fiber > b", "thread 1")
}

func TestManyFibers(t *testing.T) {
	p := openPage(t, explore(t, "-e", "all = Array.new(20) { Fiber.new { Fiber.yield } }\nall.each(&:resume)\nall.each(&:resume)"))
	p.shows("#lanes", "16 others")
	p.stepTo("#source .current", "all.each")
	p.stepTo(".fibers", "and 15 that ran longer ago")
	p.shows(".fiber:not(.running) li", "Fiber.yield")
	p.picture("many-fibers", 1280, "light")
	p.click("#last")
	p.holds(`!document.querySelector(".fibers")`)
}
