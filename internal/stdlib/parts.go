package stdlib

import (
	"slices"
	"strings"
)

// parts are files of CRuby's libraries that programs may require, and whose
// contents garv keeps elsewhere. Requiring "psych/omap" loads "psych".
var parts = map[string]string{
	"csv":             `core_ext/array core_ext/string fields_converter input_record_separator parser row table version writer`,
	"erb":             `def_method version`,
	"error_highlight": `base core_ext formatter version`,
	"json":            `common ext ext/generator ext/generator/state ext/parser version`,
	"psych": `class_loader core_ext exception handler nodes parser scalar_scanner visitors
		handlers/document_stream handlers/recorder json/ruby_events json/stream json/tree_builder
		json/yaml_events nodes/alias nodes/document nodes/mapping nodes/node nodes/scalar nodes/sequence nodes/stream omap set
		streaming syntax_error tree_builder versions visitors/depth_first visitors/emitter visitors/json_tree visitors/visitor`,
}

// partSource returns the source that stands for such a file, or nil.
func partSource(name string) []byte {
	library, part, _ := strings.Cut(name, "/")
	if !slices.Contains(strings.Fields(parts[library]), part) {
		return nil
	}
	return []byte(`require "` + library + `"`)
}
