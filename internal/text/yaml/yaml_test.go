package yaml

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// content returns the events of a text without their styles and positions.
func content(p *Parser) (events []Event, err error) {
	err = p.Parse(func(e *Event) error {
		events = append(events, Event{Kind: e.Kind, Value: e.Value, Anchor: e.Anchor})
		return nil
	})
	return events, err
}

func TestDepthIsLimited(t *testing.T) {
	for depth, refused := range map[int]bool{MaxDepth: false, MaxDepth + 1: true} {
		_, err := content(NewTextParser([]byte(strings.Repeat("- ", depth))))
		if (err != nil) != refused {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

// FuzzRoundTrip checks that a text reads the same in one piece and byte by byte, and again once it has been written out.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{
		"a: [+, -, x]\nb:\n- é\n- ? k\n  : v\n", "%YAML 1.2\n--- &n !t\n{a, [c]: *n}\n...\n--- |+\n\n", "\uFEFF- 'it''s\r\n  so'# note",
		"- >\n a b c d e f g h i j k\n\n  c\n- \"x\\\n  y\\u00e9 \\L\"", "a: b: c", "\"open",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := content(NewTextParser([]byte(text)))
		got, slowErr := content(NewParser(iotest.OneByteReader(strings.NewReader(text))))
		if !slices.Equal(got, want) || (err == nil) != (slowErr == nil) {
			t.Fatalf("byte by byte: %v, %v; want %v, %v", got, slowErr, want, err)
		}
		if err != nil {
			return
		}
		emitter := Emitter{Width: 12}
		var written []byte
		err = NewTextParser([]byte(text)).Parse(func(e *Event) error {
			out, err := emitter.Emit(*e)
			written = append(written, out...)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		if got, err = content(NewTextParser(written)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("written as %q: %v, %v; want %v", written, got, err, want)
		}
	})
}
