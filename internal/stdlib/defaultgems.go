package stdlib

import (
	"slices"
	"strings"
)

// A defaultGem is a built-in library, under the name and version that RubyGems knows it by.
type defaultGem struct {
	name, version string
	// whole is set if the gem rests on a C extension. garv's library then stands in for every version of it.
	whole bool
}

var defaultGems = []defaultGem{
	{"base64", "0.3.0", false}, {"benchmark", "0.5.0", false}, {"bigdecimal", "4.0.1", true}, {"csv", "3.3.5", false},
	{"date", "3.5.1", true}, {"delegate", "0.6.1", false}, {"did_you_mean", "2.0.0", true}, {"digest", "3.2.1", true},
	{"english", "0.8.1", false}, {"erb", "6.0.1.1", false}, {"error_highlight", "0.7.2", true}, {"etc", "1.4.6", true},
	{"fcntl", "1.3.0", true}, {"fileutils", "1.8.0", false}, {"find", "0.2.0", false}, {"forwardable", "1.4.0", false},
	{"io-console", "0.8.2", true}, {"io-nonblock", "0.3.2", true}, {"io-wait", "0.4.0", true}, {"ipaddr", "1.2.8", false},
	{"json", "2.18.0", true}, {"logger", "1.7.0", false}, {"mutex_m", "0.3.0", false}, {"net-http", "0.9.1", false},
	{"net-protocol", "0.2.2", false}, {"observer", "0.1.2", false}, {"open-uri", "0.5.0", false}, {"open3", "0.2.1", false},
	{"openssl", "4.0.2", true}, {"optparse", "0.8.1", false}, {"ostruct", "0.6.3", false}, {"pathname", "0.4.0", true},
	{"pp", "0.6.3", false}, {"prettyprint", "0.2.0", false}, {"pstore", "0.2.1", false}, {"psych", "5.3.1", true},
	{"resolv", "0.7.0", false}, {"ruby2_keywords", "0.0.5", false}, {"securerandom", "0.4.1", false}, {"shellwords", "0.2.2", false},
	{"singleton", "0.3.0", false}, {"stringio", "3.2.0", true}, {"strscan", "3.1.6", true}, {"tempfile", "0.3.1", false},
	{"time", "0.4.2", false}, {"timeout", "0.6.0", false}, {"tmpdir", "0.3.1", false}, {"tsort", "0.2.0", false},
	{"uri", "1.1.1", false}, {"weakref", "0.1.4", false}, {"yaml", "0.4.0", false}, {"zlib", "3.2.3", true},
}

// wholeParts are the parts of CRuby's library that are no gems, and rest on C or on its own build.
var wholeParts = []string{"cgi/escape", "coverage", "monitor", "objspace", "pty", "rbconfig", "ripper", "socket"}

// feature returns the gem's main file, as it is required.
func (g defaultGem) feature() string {
	switch g.name {
	case "english":
		return "English"
	case "open-uri":
		return g.name
	}
	return strings.ReplaceAll(g.name, "-", "/")
}

func isPartOf(feature, library string) bool { return strings.HasPrefix(feature+"/", library+"/") }

func defaultGemOf(feature string) (defaultGem, bool) {
	if i := slices.IndexFunc(defaultGems, func(g defaultGem) bool { return isPartOf(feature, g.feature()) }); i >= 0 {
		return defaultGems[i], true
	}
	return defaultGem{}, false
}

// isWhole reports whether a feature belongs to a library whose Ruby half cannot run without CRuby's C half.
func isWhole(feature string) bool {
	gem, _ := defaultGemOf(feature)
	return gem.whole || slices.ContainsFunc(wholeParts, func(library string) bool { return isPartOf(feature, library) })
}
