//go:build browser

package browser

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// Firefox has no protocol that chromedp speaks, so a page of the test's own
// works the explorer in a frame, and posts what it has seen.
const smokePage = `<!doctype html><iframe src="page.html#step=3" width="1280" height="800"></iframe><script type="module">
const frame = document.querySelector("iframe"), seen = [];
const $ = (selector) => frame.contentDocument.querySelector(selector);
const until = async (test) => { while (!test()) await new Promise((done) => setTimeout(done, 20)); };
const stepTo = (selector, text) => {
  while (!$(selector)?.textContent.includes(text) && $("#scrubber").value !== $("#scrubber").max) $("#forward").click();
};
try {
  await until(() => $("#position")?.textContent.startsWith("Step 3 "));
  frame.contentWindow.onerror = (message) => seen.push(message);
  stepTo("#step-title", "on fiber 1");
  seen.push($(".fiber li").textContent);
  $("#out").click();
  seen.push($("#source .current .ruby-constant").textContent, $("#chains .chip[data-object]").textContent);
  $("#heap-tab").click();
  seen.push($("#heap .arrows path").getTotalLength() > 0);
  $("#shapes-tab").click();
  seen.push($("#shapes .found b").textContent);
  $("#classes-tab").click();
  frame.contentDocument.body.dispatchEvent(new frame.contentWindow.KeyboardEvent("keydown", { key: "End", bubbles: true }));
  seen.push($(".ancestors .link").textContent, $("#output").textContent.trim(), frame.contentWindow.location.hash.replace(/\d+/, "N"));
} catch (error) {
  seen.push(error);
}
fetch("seen", { method: "POST", body: seen.join("|") });
</script>`

// onlyLoopback sends whatever Firefox would fetch for itself to the test's server, as its proxy.
func onlyLoopback(port string) string {
	return `user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", ` + port + `);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", ` + port + `);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`
}

func TestFirefoxRunsThePage(t *testing.T) {
	page := explore(t, "-e", "list = []\nFiber.new { @all = list << 1 }.resume\np list")
	inFirefox(t, page, smokePage, "Fiber#resume|Fiber|list = [1]|true|shape [@all]|#<Class:main>|[1]|#step=N&view=classes")
}

const siteSmokePage = `<!doctype html><iframe src="./#example=bytecode" width="1280" height="800"></iframe><script type="module">
const frame = document.querySelector("iframe"), seen = [];
const $ = (selector) => frame.contentDocument.querySelector(selector);
const until = async (test) => { while (!test()) await new Promise((done) => setTimeout(done, 20)); };
const ended = () => until(() => $("#stop")?.disabled && /\.$/.test($("#status").textContent));
const start = async (source) => {
  frame.contentWindow.location.hash = "code=" + btoa(source).replaceAll("+", "-");
  await until(() => $(".cm-content").textContent === source);
};
try {
  await ended();
  seen.push($("#console").textContent.trim(), $(".tok-keyword").textContent);
  for (const source of [
    "h = Hash.new { |_, n| n == 0 ? 0 : h[n - 1] + 1 }; p h[3000]",
    "def f = [1].each_slice(1) { f }; begin; f; rescue SystemStackError; p :deep; end",
    "require 'timeout'; Timeout.timeout(0.1) { loop { } } rescue p :late",
  ]) {
    await start(source);
    await ended();
    seen.push($("#console").textContent.trim() || $("#status").textContent);
  }
  await start("p 1; (1..).count(0)");
  await until(() => $("#console").textContent);
  $("#stop").click();
  await ended();
  seen.push($("#status").textContent, $("#explorer").hidden);
  await start("[1)");
  await until(() => $(".cm-lintRange-error"));

  frame.src = "docs/lessons/01-stack.html";
  await until(() => $("#stage")?.contentDocument?.querySelector("#position")?.textContent);
  $(".exercise input").value = "main 2 9 4";
  $(".exercise .run").click();
  await until(() => $(".exercise output").className);
  seen.push($(".exercise output").textContent);
} catch (error) {
  seen.push(error);
}
fetch("seen", { method: "POST", body: seen.join("|") });
</script>`

func TestFirefoxRunsTheSite(t *testing.T) {
	folder, err := siteFolder()
	if err != nil {
		t.Fatal(err)
	}
	inFirefox(t, filepath.Join(folder, "index.html"), siteSmokePage, "120|definemethod|3000|:deep|:late|Stopped.|false|Right.")
}

// inFirefox serves the folder of page, and opens smoke, which must post want.
func inFirefox(t *testing.T, page, smoke, want string) {
	seen := make(chan string, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /smoke.html", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, smoke) })
	routes.Handle("GET /", http.FileServer(http.Dir(filepath.Dir(page))))
	routes.HandleFunc("POST /seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- string(body)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(onlyLoopback(server.URL[len("http://127.0.0.1:"):])), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	firefox := exec.CommandContext(ctx, "firefox-esr", "--headless", "--no-remote", "--profile", profile, server.URL+"/smoke.html")
	firefox.Env, firefox.SysProcAttr = append(os.Environ(), "HOME="+profile), &syscall.SysProcAttr{Setpgid: true}
	firefox.Cancel = func() error { return syscall.Kill(-firefox.Process.Pid, syscall.SIGKILL) } // with its content processes
	defer firefox.Wait()
	defer cancel()
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case got := <-seen:
		if got != want {
			t.Errorf("Firefox has seen %q, not %q", got, want)
		}
	case <-ctx.Done():
		t.Error("the page never opened in Firefox")
	}
}
