package course

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
)

// An Exercise has the reader either predict a measure of its program, or change that program until it meets some goals.
// No answer is compared with the one in the lesson: a run decides.
type Exercise struct {
	Program  session.Program `json:"program"`
	Question string          `json:"question,omitempty"` // a measure
	Goals    []Goal          `json:"goals,omitempty"`

	Title, Prompt, Answer, Explanation string `json:"-"`
}

// A Goal is a sentence, and the test of it: a measure, then ==, >= or <=, then a value.
type Goal struct {
	Text string `json:"-"`
	Test string `json:"test"`
}

// A Finding is how a run has done by a question or a goal.
type Finding struct {
	Met bool   `json:"met"`
	Got string `json:"got"`
	At  int    `json:"at"` // the step that shows it, from 0
}

// Attempt returns the program to run for an answer.
func (e *Exercise) Attempt(answer string) session.Program {
	if e.Question != "" {
		return e.Program
	}
	return session.Program{Path: e.Program.Path, Source: answer}
}

var comparison = regexp.MustCompile(`^(.*) (==|>=|<=) (.*)$`)

// Check judges an answer by a run of its [Exercise.Attempt]. There is a finding for each goal, or one for the question.
func (e *Exercise) Check(answer string, run Run) (findings []Finding) {
	if e.Question != "" {
		got, at := run.measure(e.Question)
		return []Finding{{same(answer, got), got, at}}
	}
	for _, goal := range e.Goals {
		test := comparison.FindStringSubmatch(goal.Test)
		got, at := run.measure(test[1])
		findings = append(findings, Finding{holds(got, test[2], test[3]), got, at})
	}
	return findings
}

func holds(got, operator, want string) bool {
	if operator == "==" {
		return slices.Equal(strings.Fields(got), strings.Fields(want))
	}
	n, err := strconv.Atoi(got)
	bound, _ := strconv.Atoi(want)
	return err == nil && (operator == ">=" && n >= bound || operator == "<=" && n <= bound)
}

var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\[\]]|[^\s,\[\]]+`)

// same forgives a prediction its spacing, its commas, a list's own brackets and a number's leading zeros.
func same(answer, truth string) bool {
	if n, err := strconv.Atoi(strings.TrimSpace(answer)); err == nil {
		answer = strconv.Itoa(n)
	}
	want := token.FindAllString(truth, -1)
	return slices.Equal(token.FindAllString(answer, -1), want) || slices.Equal(token.FindAllString("["+answer+"]", -1), want)
}
