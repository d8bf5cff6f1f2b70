// Package course is the lessons of docs/lessons as the site uses them: their
// figures, drawn again from a run, and their exercises, checked against one.
// docs/site.md says how a lesson is written.
package course

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
)

// A Lesson is a Markdown file, cut up, and the program beside it.
type Lesson struct {
	Name, Title string
	Program     session.Program
	Parts       []Part
	Exercises   []Exercise
	Closing     string // Markdown
}

// A Part is one of three things: Markdown, the lesson's program, or a command with what it prints.
type Part struct {
	Text           string
	IsProgram      bool
	Command, Shown string // the command is without its "$ garv "
}

var (
	fence    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```\n")
	heading  = regexp.MustCompile(`(?m)^### (.*)\n`)
	goalItem = regexp.MustCompile(`(?m)^- (.*?) *<!-- (.*) -->\n`)
	question = regexp.MustCompile(` *<!-- (.*) -->`)
)

// Load reads every lesson in a folder.
func Load(folder fs.FS) (lessons []Lesson, err error) {
	programs, _ := fs.Glob(folder, "*.rb") // the pattern is valid
	for _, program := range programs {
		lesson, err := load(folder, program)
		if err != nil {
			return nil, fmt.Errorf("the lesson of %s: %w", program, err)
		}
		lessons = append(lessons, lesson)
	}
	return lessons, nil
}

func load(folder fs.FS, program string) (l Lesson, err error) {
	read := func(name string) string {
		text, failure := fs.ReadFile(folder, name)
		if failure != nil {
			err = failure
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	l.Name, l.Program = strings.TrimSuffix(program, ".rb"), session.Program{Path: program, Source: read(program)}
	title, text, _ := strings.Cut(read(l.Name+".md"), "\n")
	if err != nil {
		return l, err
	}
	l.Title = strings.TrimPrefix(title, "# ")
	if at := strings.LastIndex(text, "\nNext: "); at >= 0 {
		text, l.Closing = text[:at], text[at:]
	}
	text, exercises, _ := strings.Cut(text, "\n## Exercises\n")
	l.cut(text)
	bodies := heading.Split(exercises, -1)[1:]
	for i, match := range heading.FindAllStringSubmatch(exercises, -1) {
		exercise, err := parseExercise(match[1], bodies[i])
		if err != nil {
			return l, fmt.Errorf("%q: %w", match[1], err)
		}
		l.Exercises = append(l.Exercises, exercise)
	}
	return l, nil
}

func (l *Lesson) cut(text string) {
	done := 0
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		language, body := text[at[2]:at[3]], text[at[4]:at[5]]
		part := Part{IsProgram: body == l.Program.Source}
		if transcript, ok := strings.CutPrefix(body, "$ garv "); ok && language == "console" {
			part.Command, part.Shown, _ = strings.Cut(transcript, "\n")
		}
		if part != (Part{}) {
			l.Parts, done = append(l.Parts, Part{Text: text[done:at[0]]}, part), at[1]
		}
	}
	l.Parts = append(l.Parts, Part{Text: text[done:]})
}

func parseExercise(title, text string) (Exercise, error) {
	task, solution, _ := strings.Cut(text, "<details><summary>Answer</summary>\n")
	program, answer := fence.FindStringSubmatch(task), fence.FindStringSubmatch(solution)
	if program == nil || answer == nil {
		return Exercise{}, fmt.Errorf("it needs a program and an answer")
	}
	e := Exercise{Title: title, Program: session.Program{Path: "exercise.rb", Source: program[2]}, Answer: answer[2]}
	if program[1] == "yarv" {
		e.Program.Path = "exercise.yarv"
	}
	e.Explanation, _, _ = strings.Cut(strings.Replace(solution, answer[0], "", 1), "</details>")
	task = strings.Replace(task, program[0], "", 1)
	for _, item := range goalItem.FindAllStringSubmatch(task, -1) {
		e.Goals = append(e.Goals, Goal{Text: item[1], Test: item[2]})
	}
	task = goalItem.ReplaceAllString(task, "")
	if match := question.FindStringSubmatch(task); match != nil {
		e.Question = match[1]
	}
	if (e.Question == "") == (e.Goals == nil) {
		return e, fmt.Errorf("it needs either a question or goals")
	}
	e.Prompt = question.ReplaceAllString(task, "")
	return e, nil
}
