//go:build browser

package browser

import (
	"os"
	"path/filepath"
	"testing"
)

func TestACallerSeesMutation(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def add(list) = list << 1\ndef deep(n, list) = n == 0 ? add(list) : deep(n - 1, list)\nitems = []\nbox = { all: items }\ndeep(20, items)"))
	p.stepTo("#listing .current", "opt_ltlt")
	p.shows("article.event-mutation", "[] → [1]")
	p.shows("#chains", "items = []")
	p.click("#forward")
	for _, want := range []string{"list = [1]", "items = [1]", "box = {all: [1]}"} {
		p.shows("#chains .pushed", want)
	}
	p.click("#back")
	p.shows("#chains", "items = []")
}

func TestMutationByGoCodeIsSeen(t *testing.T) {
	p := openPage(t, explore(t, "-e", `require "stringio"
		def work(rows, io, scope) = (rows.each(&:clear); io << "b"; scope.local_variable_set(:n, 2); :done)
		row, text, n = [1], +"", 1
		work([row], StringIO.new(text), binding)`))
	p.stepTo("#listing .current", ":done")
	for _, want := range []string{"row = []", `text = "b"`, "n = 2"} {
		p.shows("#chains", want)
	}
}

func TestTheHeap(t *testing.T) {
	p := openPage(t, explore(t, lessons+"15-objects-and-shapes.rb"))
	p.stepTo("#listing .current", "opt_ltlt")
	p.click("#chains .chip[data-object]")
	p.shows(".object.chosen", "Array")
	p.shows(".object.chosen .shared", "shared by 3 of these slots")
	p.click("#forward")
	p.shows(".object.mutated", "just changed[0]#")
	p.stepTo("#source .current", "puts points")
	p.shows(".object .aside", "shape [@x @y @label]|shape [@x @y]")
	p.holds(`document.querySelectorAll("#heap .arrows g").length === 5`)
	p.pictures("heap")

	p.click(".object .aside .link")
	p.shows("#shapes .walk b", "shape []|shape [@x]|shape [@x @y]|shape [@x @y @label]")
	p.shows(".branch", "+ @yin slot 1 · the last shape of 1 object")
	p.pictures("shapes")
	p.click("#shapes .walk li:nth-child(2) .link")
	p.shows("#source .current", "@y = y")
}

func TestCyclesAndLargeHeapsDraw(t *testing.T) {
	p := openPage(t, explore(t, "-e", `Node = Struct.new(:value, :next)
		ring = Node.new(1); ring.next = Node.new("two", ring)
		count = 0; tick = -> { count += 1 }
		wide = Array.new(9) { Array.new(9, &:to_s) }
		complex = Object.new; 300.times { complex.instance_variable_set("@v#{it}", it) }`))
	p.click("#heap-tab")
	p.stepTo("#source .current", "wide =")
	p.shows(".object", "next#")
	p.shows(".object", "#<Proc block in <main>:3>")
	p.picture("ring", 1280, "light")
	p.click("#last")
	p.shows("#heap", "no shape: too complex")
	p.shows("#heap", "Only the nearest objects are drawn")
	p.picture("large", 1280, "light")
	p.click("#shapes-tab")
	p.shows("#shapes .found", "no shape")
}

func TestAProcLeadsToItsEnvironment(t *testing.T) {
	p := openPage(t, explore(t, "-e", "def counter = (seen = []; -> { seen << 1 })\ntick = counter\ntick.call\ntick.call"))
	p.click("#heap-tab")
	p.click("#last")
	p.shows(".holder", "Object#counteroutlives its frameseen#")
	p.shows(".object", "Array[0]1[1]1")
	p.holds(`document.querySelector("#heap .arrows .frame")`)
	p.picture("closure", 1280, "light")
}

func TestAncestorsAndMethodTables(t *testing.T) {
	p := openPage(t, explore(t, "-e", `module Loud; def speak = super.upcase; end
		class Animal; attr_reader :name; def speak = "hi"; private def rest = 0; end
		class Dog < Animal; prepend Loud; def self.make = new; end
		Dog.make.speak
		Animal.remove_method(:rest)
		Animal.new.speak`))
	p.click("#classes-tab")
	p.stepTo("#listing .current", "definesmethod")
	p.shows("#classes .found", "#<Class:Dog> singleton classmakeISEQpublic-e:3")
	p.stepTo("#listing .current", "mid:speak")
	p.shows(".ancestors > li > p .link", "Loud|Dog|Animal|Object|Kernel|BasicObject")
	p.shows("#classes .found", "Loud modulespeakISEQ")
	p.shows(".methods tr", "nameIVARpublic@name|speakISEQpublic-e:2|restISEQprivate")
	p.pictures("classes")
	p.click(".ancestors > li:last-child summary")
	p.await(`document.querySelector(".ancestors > li:last-child").textContent.includes("instance_evalCFUNC")`)
	p.stepTo("#source .current", "Animal.new")
	p.stepTo("#listing .current", "mid:speak")
	p.lacks(".methods", "rest")
}

func TestObjectsStayText(t *testing.T) {
	const markup = `<img src=x>`
	p := openPage(t, explore(t, "-e", `m = "`+markup+`"; h = { m => m.to_sym }; Object.define_method(m) { }; Thread.new { Thread.current.name = m; 1.itself }.join`))
	p.click("#last")
	p.shows("#lanes", markup)
	for _, pane := range []string{"#chains", "#heap", "#classes"} {
		p.click(pane + "-tab")
		p.shows(pane, markup)
		p.holds(`!document.querySelector("img")`)
	}
}

func TestSourceInOtherEncodings(t *testing.T) {
	for name, source := range map[string]string{
		"café": "# coding: iso-8859-1\ncaf\xe9 = '\xe9'; print caf\xe9",
		"表":    "# coding: shift_jis\n\x95\x5c = '\x95\x5c'; print \x95\x5c",
	} {
		program := filepath.Join(t.TempDir(), "a.rb")
		if err := os.WriteFile(program, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		p := openPage(t, explore(t, program))
		p.stepTo("#listing .current", "mid:print")
		p.shows("#source mark", "print "+name)
		p.shows("#chains", name+" = ")
		p.lacks("main", "\ufffd")
	}
}
