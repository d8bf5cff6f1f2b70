//go:build browser

// Package browser tests the explorer and the playground in chromium, and briefly in
// firefox-esr, which it finds on PATH. Run it with "make test-browser".
package browser

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/garv-vm/garv/internal/cli"
)

var screenshots = flag.String("screenshots", "", "save pictures of the pages in `DIR`")

// asGarv, when set, makes the test binary act as the garv command.
const asGarv = "GARV_SPEC_RUN"

var chromium context.Context

func TestMain(m *testing.M) {
	if os.Getenv(asGarv) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 { // chromium will not start otherwise
		options = append(options, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	chromium, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(chromium); err != nil {
		log.Fatal("starting chromium: ", err)
	}
	defer chromedp.Cancel(chromium)
	m.Run()
}

// explore returns the path of the page that garv explore writes.
func explore(t testing.TB, args ...string) string {
	t.Helper()
	page := filepath.Join(t.TempDir(), "page.html")
	self, _ := os.Executable()
	command := exec.Command(self, append([]string{"explore", "-o", page}, args...)...)
	command.Env = append(os.Environ(), asGarv+"=1", "LANG=C.UTF-8")
	if last := len(command.Args) - 1; strings.HasSuffix(command.Args[last], ".rb") {
		command.Dir, command.Args[last] = filepath.Split(command.Args[last])
	}
	output, _ := command.CombinedOutput() // some programs are meant to fail
	if _, err := os.Stat(page); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return page
}

// A tab fails its test on any console error, and on any request outside its origin.
type tab struct {
	testing.TB
	ctx context.Context
}

func newTab(t testing.TB, origin string) *tab {
	ctx, closeTab := chromedp.NewContext(chromium)
	p := &tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 800))
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	p.ctx = ctx
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == "error" || message.IsException()) {
				t.Errorf("in the console: %s", message)
			}
		}
	})
	watchers.Go(func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(event.Request.URL, origin) && !strings.HasPrefix(event.Request.URL, "data:") {
				t.Errorf("a request for %s", event.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		closeTab()
		watchers.Wait()
	})
	return p
}

func openPage(t testing.TB, path string) *tab {
	p := newTab(t, "file://"+path)
	p.do(chromedp.Navigate("file://" + path))
	p.await(`!explorer.hidden || !notice.hidden`)
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

// eval gives the result of a script. An element with an id is a global there.
func eval[T any](p *tab, script string) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return result
}

func (p *tab) await(condition string) {
	p.Helper()
	if !eval[bool](p, `new Promise((done) => {
		const limit = Date.now() + 90000, check = () => (`+condition+`) ? done(true) : Date.now() > limit ? done(false) : setTimeout(check, 5);
		check();
	})`) {
		p.Fatalf("it never came true that %s; the page says:\n%s", condition, p.text("body"))
	}
}

// text returns what the matching elements hold, joined by "|".
func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|")`, selector))
}

func (p *tab) shows(selector, want string) {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, want) {
		p.Errorf("at %s, %s shows %q, without %q", p.text("#position"), selector, got, want)
	}
}

func (p *tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// picture saves a screenshot, if those are asked for.
func (p *tab) picture(name string, width int64, scheme string) {
	p.Helper()
	if *screenshots == "" {
		return
	}
	p.do(chromedp.EmulateViewport(width, 800))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	if err != nil {
		p.Fatal(err)
	}
	eval[bool](p, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
	capture := chromedp.CaptureScreenshot()
	if width < 1000 { // the narrow layout is taller than its window
		capture = chromedp.FullScreenshot(100)
	}
	picture, err := chromedp.Run(p.ctx, capture)
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), picture, 0o644)
	}
	if err != nil {
		p.Fatal(err)
	}
}

// stepTo steps on until a selector shows a text.
func (p *tab) stepTo(selector, text string) {
	p.Helper()
	eval[bool](p, fmt.Sprintf(`{
		const seen = () => [...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q));
		while (!seen() && scrubber.value !== scrubber.max) forward.click();
		true;
	}`, selector, text))
	p.shows(selector, text)
}

func (p *tab) lacks(selector, unwanted string) {
	p.Helper()
	if got := p.text(selector); strings.Contains(got, unwanted) {
		p.Errorf("at %s, %s shows %q, with %q", p.text("#position"), selector, got, unwanted)
	}
}

func (p *tab) holds(condition string) {
	p.Helper()
	if !eval[bool](p, "Boolean("+condition+")") {
		p.Errorf("at %s, it is not so that %s", p.text("#position"), condition)
	}
}

// pictures saves the page wide and narrow, light and dark.
func (p *tab) pictures(name string) {
	p.Helper()
	for _, width := range []int64{420, 1280} {
		p.picture(name, width, "dark")
		p.picture(name, width, "light")
	}
}
