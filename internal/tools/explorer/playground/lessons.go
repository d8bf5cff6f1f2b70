package main

import (
	"encoding/base64"
	"encoding/json"
	"html/template"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/course"
)

// A lessonPage carries a recording of its program, so a reader who changes nothing never downloads the VM.
type lessonPage struct {
	page
	Path, Source, Program, Recording string
	NativeView                       string // the name of a page, if the lesson has one
	Parts                            []part
	Exercises                        []exercise
	Closing                          template.HTML
}

type part struct {
	Prose     template.HTML
	IsProgram bool
	Command   string
	Lines     []course.Line
	Live      bool // the browser can draw it again
}

type exercise struct {
	course.Exercise
	Key, JSON           string
	Prompt, Explanation template.HTML
	Goals               []template.HTML
	Language            string
}

func lessonFile(l course.Lesson) string { return lessonFolder + "/" + l.Name + ".md" }

// exerciseKey is what a browser keeps the reader's answer under.
func exerciseKey(l course.Lesson, e course.Exercise) string { return l.Name + " " + e.Title }

func toJSON(v any) string {
	text, _ := json.Marshal(v) // it is plain data
	return string(text)
}

func (s *site) exerciseKeys() string {
	keys := map[string][]string{}
	for _, l := range s.lessons {
		for _, e := range l.Exercises {
			keys[l.Name+".html"] = append(keys[l.Name+".html"], exerciseKey(l, e))
		}
	}
	return toJSON(keys)
}

func (s *site) writeLesson(base page, l course.Lesson) error {
	prose := func(source string) template.HTML { return s.prose(lessonFile(l), source) }
	run, _ := course.Record(l.Program)
	packed, err := explorer.Pack(&run.Recorder.Recording)
	if err != nil {
		return err
	}
	base.Title = l.Title
	p := lessonPage{page: base, Path: l.Program.Path, Source: l.Program.Source, Program: toJSON(l.Program),
		Recording: base64.StdEncoding.EncodeToString(packed), Closing: prose(l.Closing)}
	p.NativeView, err = s.writeNativeView(l)
	if err != nil {
		return err
	}
	for _, each := range l.Parts {
		whole, _ := run.Draw(each.Command)
		lines, live := course.Excerpt(each.Shown, whole)
		p.Parts = append(p.Parts, part{prose(each.Text), each.IsProgram, each.Command, lines, live})
	}
	for _, e := range l.Exercises {
		shown := exercise{Exercise: e, Key: exerciseKey(l, e), JSON: toJSON(e), Prompt: prose(e.Prompt), Explanation: prose(e.Explanation), Language: "ruby"}
		if strings.HasSuffix(e.Program.Path, ".yarv") {
			shown.Language = "yarv"
		}
		for _, goal := range e.Goals {
			shown.Goals = append(shown.Goals, prose(goal.Text))
		}
		p.Exercises = append(p.Exercises, shown)
	}
	return s.render(pageName(lessonFile(l)), "lesson.html", p)
}
