//go:build browser

package browser

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var builtSite = flag.String("site", "", "test the site in `DIR`, instead of building site/")

// siteFolder builds the site once. That is quick when little has changed.
var siteFolder = sync.OnceValues(func() (string, error) {
	if *builtSite != "" {
		return *builtSite, nil
	}
	build := exec.Command("go", "run", "./internal/tools/explorer/playground", "-o", "site")
	build.Dir = "../.."
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return filepath.Abs("../../site")
})

// A site is served from a folder, and has an origin of its own: it shares no storage with another test's.
type site struct {
	url       string
	downloads atomic.Int32 // of the VM
	broken    atomic.Bool  // the VM's download is cut short
}

func serveSite(t *testing.T) *site {
	folder, err := siteFolder()
	if err != nil {
		t.Fatal(err)
	}
	s, files := &site{}, http.StripPrefix("/folder", http.FileServer(http.Dir(folder)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/folder/garv.wasm" {
			s.downloads.Add(1)
			if s.broken.Load() {
				w.Header().Set("Cache-Control", "max-age=3600")
				fmt.Fprint(w, "\x00asm\x01")
				return
			}
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/folder/"
	return s
}

func (s *site) open(t *testing.T, path string) *tab {
	p := newTab(t, s.url)
	p.do(chromedp.Navigate(s.url + path))
	return p
}

// write replaces the text of the editor inside an element, as pasting does.
func (p *tab) write(parent, source string) {
	p.Helper()
	eval[bool](p, fmt.Sprintf(`document.querySelector(%q).focus(), true`, parent+" .cm-content"))
	p.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierCtrl)))
	eval[bool](p, fmt.Sprintf(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %q);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	}`, source))
}

// awaitText waits until the first matching element holds some text.
func (p *tab) awaitText(selector, want string) {
	p.Helper()
	p.await(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q)`, selector, want))
}

// fitsPhone fails if the page must be scrolled sideways on a narrow screen.
func (p *tab) fitsPhone() {
	p.Helper()
	p.do(chromedp.EmulateViewport(375, 700))
	if width := eval[int](p, `document.documentElement.scrollWidth`); width > 375 {
		p.Errorf("the page is %d pixels wide on a screen of 375", width)
	}
}
