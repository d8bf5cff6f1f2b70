package main

import (
	"bytes"
	"errors"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/internal/tools/explorer/jit"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/course"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
)

// writeNativeView writes the page of garv explore --jit for a lesson that tells the reader to
// make it, and returns its name. A browser has no native tier, so the run is made here.
func (s *site) writeNativeView(l course.Lesson) (name string, err error) {
	if !slices.ContainsFunc(l.Parts, func(p course.Part) bool { return strings.Contains(p.Text, "garv explore --jit "+l.Program.Path) }) {
		return "", nil
	}
	if backend.Host() == nil || !backend.Works() {
		log.Printf("%s gets no view of its machine code: there is no native tier on this machine", l.Name)
		return "", nil
	}
	t := session.New(l.Program, 0, io.Discard, io.Discard).Main
	history := jit.History{Threshold: native.DefaultThreshold, MaxUnits: 300}
	history.Start(t.VM)
	program, err := t.Compile([]byte(l.Program.Source), compiler.Options{Path: l.Program.Path})
	if err == nil {
		_, err = t.Run(program.ISeq, nil)
	}
	if err != nil {
		return "", err
	}
	var page bytes.Buffer
	name = l.Name + "-native.html"
	return name, errors.Join(history.Write(&page, l.Program.Path), s.write(lessonFolder+"/"+name, page.Bytes()))
}
