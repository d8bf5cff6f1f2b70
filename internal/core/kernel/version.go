package kernel

import (
	"runtime"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The version of garv, and that of the Ruby which it implements.
const (
	Version     = "0.1.0"
	RubyVersion = "4.0.6"
	releaseDate = "2026-12-25"
)

// Copyright is RUBY_COPYRIGHT.
const Copyright = "garv - Copyright (C) 2026 The garv authors"

// Platform returns RUBY_PLATFORM.
func Platform() string {
	cpu := runtime.GOARCH
	switch {
	case cpu == "amd64":
		cpu = "x86_64"
	case cpu == "wasm":
		cpu = "wasm32"
	case cpu == "arm64" && runtime.GOOS == "linux":
		cpu = "aarch64"
	}
	return cpu + "-" + runtime.GOOS
}

// Description returns RUBY_DESCRIPTION, which -v prints.
func Description() string {
	return "garv " + Version + " (ruby " + RubyVersion + ", " + releaseDate + ") [" + Platform() + "]"
}

func installVersion(m *vm.VM) {
	ruby := m.DefineModule("Ruby")
	for _, constant := range []struct {
		name  string
		value Value
	}{
		{"VERSION", object.ASCIIStr(RubyVersion)},
		{"ENGINE", object.ASCIIStr("garv")},
		{"ENGINE_VERSION", object.ASCIIStr(Version)},
		{"PATCHLEVEL", object.Int(0)},
		{"PLATFORM", object.ASCIIStr(Platform())},
		{"RELEASE_DATE", object.ASCIIStr(releaseDate)},
		{"REVISION", object.ASCIIStr("v" + Version)},
		{"COPYRIGHT", object.ASCIIStr(Copyright)},
		{"DESCRIPTION", object.ASCIIStr(Description())},
	} {
		m.DefineConstant(ruby, constant.name, constant.value.Freeze())
		m.DefineConstant(m.Classes.Object, "RUBY_"+constant.name, constant.value)
	}
}
