//go:build browser

package browser

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// awaitStage waits until an element of the lesson's explorer holds some text.
func (p *tab) awaitStage(selector, want string) {
	p.Helper()
	p.await(fmt.Sprintf(`stage.contentDocument?.querySelector(%q)?.textContent.includes(%q)`, selector, want))
}

func TestLessonFiguresAreLive(t *testing.T) {
	site := serveSite(t)
	p := site.open(t, "docs/lessons/01-stack.html")
	p.awaitStage("#position", "Step 1 of 12")
	const listing, trace = `pre[data-command^="--dump"]`, `pre[data-command^="trace"]`
	p.click(trace + " > :nth-child(5)")
	p.awaitStage("#listing .current", "opt_plus")
	p.click(listing + ` [data-step="7"]`)
	p.awaitStage("#listing .current", "opt_mult")
	p.picture("lesson", 1440, "light")
	p.picture("lesson", 1280, "dark")
	if n := site.downloads.Load(); n != 0 {
		t.Errorf("reading has downloaded the VM %d times", n)
	}

	p.write("#program", "\nside = 5\nputs side - 2, '<b>'\n")
	p.click("#program .run")
	p.awaitText("#program output", "Finished.")
	p.shows(`pre[data-command="01-stack.rb"]`, "3\n<b>\n")
	p.shows(listing, "side@0")
	p.shows(trace, "[main, 5, 2]")
	p.awaitStage("#source", "side = 5")
	p.do(chromedp.Reload())
	p.awaitText(trace, "[main, 5, 2]")
	p.click("#program .reset")
	p.shows(trace, "[6, 6, 1]")
	p.awaitStage("#source", "width = 6")

	p.picture("lesson", 390, "light")
	p.fitsPhone()
	p.click("#program .explore")
	p.await(`stage.checkVisibility({visibilityProperty: true})`)
	p.click("#leave")
	p.await(`!stage.checkVisibility({visibilityProperty: true})`)
	p.click("#program a")
	p.do(chromedp.WaitVisible(chromedp.CSS("#workbench")))
	p.agrees("width = 6", "42\n")
}

func TestExercisesCheckThemselves(t *testing.T) {
	site := serveSite(t)
	p := site.open(t, "docs/lessons/01-stack.html")
	const predict, bytecode = `[data-title="Predict the stack"]`, `[data-title="Write square in bytecode"]`
	p.click(predict + " input")
	p.do(chromedp.KeyEvent("main 2 9" + kb.Enter))
	p.awaitText(predict+" output", "Not quite")
	p.do(chromedp.KeyEvent(" 4" + kb.Enter))
	p.awaitText(predict+" output", "Right.")
	p.click(predict + " .explore")
	p.awaitStage("#listing .current", "opt_minus")

	answer := p.text(bytecode + " details pre")
	for _, attempt := range []struct{ source, verdict, selector, detail string }{
		{strings.Replace(answer, "dup", "nop", 1), "SyntaxError", ".console", "exercise.yarv:12: "},
		{strings.Replace(answer, "dup", "again: jump again", 1), "too many steps", ".goals", "squares"},
		{strings.Replace(answer, "opt_mult", "opt_plus", 1), "Not yet.", ".goals .failed", "[14, -6, 1.0]"},
		{answer, "Solved.", ".console", "49\n"},
	} {
		p.write(bytecode, attempt.source)
		p.click(bytecode + " .run")
		p.awaitText(bytecode+" output", attempt.verdict)
		p.shows(bytecode+" "+attempt.selector, attempt.detail)
	}
	p.do(chromedp.Reload())
	p.awaitText(bytecode+".solved .cm-content", "opt_mult")

	p = site.open(t, "docs/lessons/13-caches.html")
	const miss = `[data-title="Make this cache miss"]`
	p.click(miss + " .run")
	p.awaitText(miss+" .goals .failed", "The run gives: 1")
	p.picture("exercise", 1280, "light")
	p.picture("exercise", 390, "dark")
	p.write(miss, "3.times { shape = Object.new; def shape.area = 4; puts shape.send(:itself).area }")
	p.click(miss + " .run")
	p.awaitText(miss+" .goals .failed", "one call site")
	p.write(miss, "3.times { shape = Class.new { def area = 4 }.new; puts shape.area }") // not the lesson's own answer
	p.click(miss + " .run")
	p.awaitText(miss+" output", "Solved.")

	p = site.open(t, "docs/lessons/README.html")
	p.awaitText("main ol", "The stack and locals 2 of 2 solved")
	p.shows("main ol", "1 of 3 solved")
	p.picture("course", 1280, "light")
}

func TestTheLessonOnTheJITShowsMachineCode(t *testing.T) {
	p := serveSite(t).open(t, "docs/lessons/16-jit.html")
	p.await(`native.checkVisibility() && native.contentDocument.querySelector(".row") && native.contentDocument.body.innerText.includes("total")`)
	p.picture("lesson-jit", 1440, "light")
	p.click("#program .explore")
	p.await(`stage.checkVisibility() && !native.checkVisibility()`)
	p.awaitStage("#position", "Step 1 of 10,000")
	p.picture("lesson-jit-steps", 1440, "dark")
	p.click("#show-native")
	p.await(`native.checkVisibility() && !stage.checkVisibility()`)
}

func TestEveryLinkInTheSiteLeadsSomewhere(t *testing.T) {
	folder, err := siteFolder()
	if err != nil {
		t.Fatal(err)
	}
	files, link, links := os.DirFS(folder), regexp.MustCompile(`<\w[^<>]* (?:href|src)="([^":#]+)(#[^"]*)?"`), 0
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".html" {
			return err
		}
		page, err := fs.ReadFile(files, name)
		for _, match := range link.FindAllStringSubmatch(string(page), -1) {
			links++
			target, err := fs.ReadFile(files, path.Join(path.Dir(name), match[1]))
			if err != nil || match[2] != "" && !strings.Contains(string(target), ` id="`+match[2][1:]+`"`) {
				t.Errorf("%s links to %s%s", name, match[1], match[2])
			}
		}
		return err
	})
	if err != nil || links == 0 {
		t.Errorf("%d links: %v", links, err)
	}
}
