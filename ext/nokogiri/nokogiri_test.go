// These tests are of what CRuby has no counterpart for. The others are programs in spec/ext.
package nokogiri_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garv-vm/garv"
	_ "github.com/garv-vm/garv/ext/nokogiri"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newVM(t *testing.T, options ...garv.Option) *garv.VM {
	vm := must(garv.New(options...))
	t.Cleanup(func() { vm.Close() })
	must(vm.Load(t.Context(), "../../spec/ext/nokogiri_support.rb"))
	return vm
}

// expect checks that each source's inspect, or its exception's, contains a text.
func expect(t *testing.T, vm *garv.VM, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		var got string
		result, err := vm.Eval(t.Context(), "begin; ("+pairs[i]+").inspect; rescue Exception; $!.inspect; end")
		if err == nil {
			err = result.As(&got)
		}
		if err != nil || !strings.Contains(got, pairs[i+1]) {
			t.Errorf("%s\ngave %.200s (%v), not %s", pairs[i], got, err, pairs[i+1])
		}
	}
}

func TestExternalEntitiesAreNotFetched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private.dtd")
	if err := os.WriteFile(path, []byte(`<!ENTITY e "private">`), 0o600); err != nil {
		t.Fatal(err)
	}
	vm := newVM(t, garv.Allow(garv.Files))
	for _, doctype := range []string{`[<!ENTITY e SYSTEM "%s">]`, `SYSTEM "%s"`, `[<!ENTITY %% p SYSTEM "%s"> %%p;]`} {
		source := fmt.Sprintf("<!DOCTYPE a "+doctype+"><a>(&e;)</a>", path)
		expect(t, vm, fmt.Sprintf("xml(%q, RECOVER | NOENT | DTDLOAD).then { [_1.root.content, _1.errors.any?] }", source), `["()", true]`)
	}
}

func TestFilesNeedAGrant(t *testing.T) {
	const parse = `Nokogiri::XML::SAX::ParserContext.native_file("nokogiri.go", nil).parse_with(Recorder.new)`
	expect(t, newVM(t), parse, "SecurityError")
	expect(t, newVM(t, garv.Allow(garv.Files)), parse, "nil")
}

func TestLimits(t *testing.T) {
	vm := newVM(t)
	must(vm.Eval(t.Context(), `
		def laughs(more, body)
			entities = (1..15).map { "<!ENTITY e#{_1} '#{"&e#{_1 - 1};" * 10}'>" }.join
			"<!DOCTYPE a [<!ENTITY e0 'ha'>#{entities}#{more}]>#{body}"
		end`))
	expect(t, vm,
		`xml(laughs("", "<a>&e15;</a>"), 0)`, "amplification",
		`xml(laughs("", "<a b='&e15;'/>"), NOENT)`, "amplification",
		`xml(laughs("", "<a>&e15;</a>")).root.content.size < 2_000_000`, "true",
		`xml(laughs("<!ENTITY hidden '<!-- &e15;'>", "<a>(&hidden;)</a>")).root.content`, `"()"`,
		`xml("<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", 0)`, "loop",
		`xml("<a>" * 300, 0)`, "Excessive depth",
		`xml("<a #{(0..1000).map { "xmlns:p#{_1}='urn:p'" }.join(" ")}/>", 0)`, "More than 1000 namespace",
		`xml("<r>#{"<a xmlns='urn:p'/>" * 2000}</r>", 0).root.children.length`, "2000",
		`xml("<!DOCTYPE a [#{(0..1000).map { "<!ATTLIST a b#{_1} ID #IMPLIED>" }.join}]><a/>", 0)`, "More than 1000 attributes",
		`search(xml("<a/>"), "(" * 600 + "1" + ")" * 600)`, "Recursion limit",
		`deep = html5("<span>" * 60_000, max_tree_depth: -1); search(copy(deep.root), "count(.//span)")`, "60000",
		`as_html5(deep)`, "cannot write a tree",
	)
}

func TestMemoryCounts(t *testing.T) {
	vm := newVM(t, garv.MaxMemory(32<<20))
	if _, err := vm.Eval(t.Context(), `xml("<r>#{"<a/>" * 2_000_000}</r>")`); err == nil {
		t.Error("two million nodes fitted in 32 MB")
	}
}

func TestSearchCanBeStopped(t *testing.T) {
	vm := newVM(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, `search(xml("<r>#{"<a/>" * 1000}</r>"), "//a[//a[//a[//a]]]")`); err == nil {
		t.Error("the search was not stopped")
	}
}

func TestUnsupported(t *testing.T) {
	expect(t, newVM(t),
		`Nokogiri::XSLT::Stylesheet.parse_stylesheet_doc(xml("<a/>"))`, "NotImplementedError",
		`Nokogiri::XML::RelaxNG.from_document(xml("<a/>"))`, "NotImplementedError",
		`xml("<a/>", 1 << 4)`, "NotImplementedError",
	)
}

// Whatever the markup, every parser ends, and an XML document that is sound is the same after it is written and read.
func TestRandomMarkup(t *testing.T) {
	expect(t, newVM(t), `
		random = Random.new(1)
		bits = %w[<a> </a> <b> </b> <p> <table> <td> <select> <svg> <template> </template> <script> <frameset> <a/> &e; &amp; &# < > " '
			<!-- --> <![CDATA[ ]]> <?p ?> <!DOCTYPE x é] + ["<a b='", " ", "\0", "\r", "\xFF", "<n:a xmlns:n='urn:n'>", "</n:a>"]
		Array.new(3000) { Array.new(random.rand(1..12)) { bits.sample(random:) }.join }.reject do |markup|
			[as_html5(html5(markup, max_errors: 9)), write(html4(markup), HTML), xml(markup)]
			document = xml("<!DOCTYPE r [<!ENTITY e '<i/>'>]><r>#{markup}</r>")
			document.errors.any? || write(xml(write(document))) == write(document)
		end.empty?`, "true")
}
