package course

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
)

func lessons(t *testing.T) []Lesson {
	all, err := Load(os.DirFS("../../../../../docs/lessons"))
	if err != nil || len(all) == 0 {
		t.Fatalf("%d lessons: %v", len(all), err)
	}
	return all
}

func solves(e *Exercise, answer string) (bool, any) {
	run, ending := Record(e.Attempt(answer))
	if ending.Failed {
		return false, run.Output
	}
	findings := e.Check(answer, run)
	return !slices.ContainsFunc(findings, func(f Finding) bool { return !f.Met }), findings
}

func TestEachAnswerSolvesItsExercise(t *testing.T) {
	for _, lesson := range lessons(t) {
		if len(lesson.Exercises) < 2 {
			t.Errorf("%s has %d exercises", lesson.Name, len(lesson.Exercises))
		}
		titles := map[string]bool{}
		for _, e := range lesson.Exercises {
			if ok, why := solves(&e, e.Answer); !ok {
				t.Errorf("%s, %s: the answer fails with %v", lesson.Name, e.Title, why)
			}
			if ok, _ := solves(&e, e.Program.Source); ok {
				t.Errorf("%s, %s: there is nothing to do", lesson.Name, e.Title)
			}
			if titles[e.Title] {
				t.Errorf("%s has %q twice, and a browser keeps answers by title", lesson.Name, e.Title)
			}
			titles[e.Title] = true
		}
	}
}

func TestFiguresAreDrawnAsTheLessonsShowThem(t *testing.T) {
	for _, lesson := range lessons(t) {
		if !slices.ContainsFunc(lesson.Parts, func(p Part) bool { return p.IsProgram }) {
			t.Errorf("%s does not show its program", lesson.Name)
		}
		run, _ := Record(lesson.Program)
		for _, part := range lesson.Parts {
			whole, drawn := run.Draw(part.Command)
			if _, ok := Excerpt(part.Shown, whole); drawn && !ok {
				t.Errorf("garv %s is drawn as %v", part.Command, whole)
			}
		}
	}
}

func TestALineOfAListingLeadsToItsStep(t *testing.T) {
	run, _ := Record(session.Program{Path: "a.rb", Source: "begin\n  raise 'x'\nrescue\n  1.abs\nend\n2.abs if false == true\n"})
	lines, _ := run.Draw("--dump=insns a.rb")
	var got []string
	for _, line := range lines {
		if !strings.Contains(line.Text, "mid:abs") {
			continue
		}
		if line.Step == 0 {
			got = append(got, "never run")
		} else {
			got = append(got, run.Recorder.Codes[run.Recorder.Steps[line.Step-1].Code].ISeq.Label)
		}
	}
	if want := []string{"rescue in <main>", "never run"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPredictionsAreForgivenOnlyTheirForm(t *testing.T) {
	for _, c := range []struct {
		answer, truth string
		want          bool
	}{
		{"main 2,9", "[main, 2, 9]", true},
		{"[1,2], 3", "[[1, 2], 3]", true},
		{" 0008", "8", true},
		{"7, 8", "7\n8\n", true},
		{"1, 2, 3", "[[1, 2], 3]", false},
		{"29", "[2, 9]", false},
		{`"a b"`, `"a, b"`, false},
		{"", "0", false},
	} {
		if same(c.answer, c.truth) != c.want {
			t.Errorf("same(%q, %q) is not %v", c.answer, c.truth, c.want)
		}
	}
}

func TestAnExerciseThatCannotBeCheckedIsRefused(t *testing.T) {
	_, err := Load(fstest.MapFS{
		"a.rb": {},
		"a.md": {Data: []byte("# A\r\n\r\n## Exercises\r\n### Guess\r\n```ruby\r\n```\r\n<details><summary>Answer</summary>\r\n```\r\n```\r\n")},
	})
	if err == nil || !strings.Contains(err.Error(), `"Guess": it needs either a question or goals`) {
		t.Errorf("got %v", err)
	}
}
