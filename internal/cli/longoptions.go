package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
)

func versionBanner() string { return kernel.Description() + "\n" }

func (o *options) long(arg string) (err error) {
	if known, err := o.tuning.read(arg); known {
		return err
	}
	name, value, _ := strings.Cut(arg, "=")
	for _, prefix := range []string{"--enable", "--disable"} {
		if feature, ok := strings.CutPrefix(arg, prefix+"-"); ok {
			name, value = prefix, feature
		}
	}
	switch name {
	case "--help", "--version", "--copyright", "--dump", "--yydebug":
		if o.fromEnvironment {
			return fmt.Errorf("invalid switch in RUBYOPT: %s", arg)
		}
	case "--enable", "--disable", "--encoding", "--external-encoding", "--internal-encoding", "--backtrace-limit":
		if value, err = o.argument(name, value); err != nil {
			return err
		}
	}
	switch name {
	case "--help":
		o.help = true
	case "--version":
		o.banner, o.stopEarly = versionBanner(), true
	case "--copyright":
		o.banner, o.stopEarly = kernel.Copyright+"\n", true
	case "--verbose":
		o.verbose, o.needsScript = new(object.True), true
	case "--debug":
		return o.flag('d')
	case "--dump":
		if o.dump, o.check = value == "insns", value == "syntax"; !o.dump && !o.check {
			return fmt.Errorf("--dump takes insns or syntax")
		}
	case "--enable", "--disable":
		o.setFeatures(name, value)
	case "--encoding":
		return o.setEncodings(name, value)
	case "--external-encoding":
		return setEncoding(&o.external, "default_external", value)
	case "--internal-encoding":
		return setEncoding(&o.internal, "default_internal", value)
	case "--backtrace-limit":
		limit, err := strconv.Atoi(value)
		if o.backtraceLimit = &limit; err != nil || limit < -1 {
			return fmt.Errorf("wrong limit for backtrace length")
		}
	case "--debug-frozen-string-literal":
		o.debugLiterals = true
	case "--yjit", "--zjit", "--parser": // these choose among parts of CRuby
	default:
		if !strings.HasPrefix(name, "--yjit-") && !strings.HasPrefix(name, "--zjit-") {
			return fmt.Errorf("invalid option %s  (-h will show valid options)", arg)
		}
	}
	return nil
}

// setFeatures reads the list after --enable or --disable. A name may be cut short.
func (o *options) setFeatures(name, list string) {
	known := []string{"gems", "error_highlight", "did_you_mean", "syntax_suggest", "rubyopt", "frozen_string_literal", "jit", "yjit", "zjit"}
	if o.features == nil {
		o.features = map[string]bool{}
	}
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		wanted, found := strings.ToLower(strings.ReplaceAll(word, "-", "_")), false
		for _, feature := range known {
			if wanted == "all" || strings.HasPrefix(feature, wanted) {
				o.features[feature], found = name == "--enable", true
			}
		}
		if !found {
			complain("warning: unknown argument for %s: '%s'", name, word)
		}
	}
}

// disabled reports whether a feature that is usually on has been turned off.
func (o *options) disabled(feature string) bool {
	on, given := o.features[feature]
	return given && !on
}

// readEnvironment adds the switches of RUBYOPT. Where the command line has set the same thing, that stands.
func (o *options) readEnvironment() error {
	words := strings.Fields(os.Getenv("RUBYOPT"))
	if len(words) == 0 || o.disabled("rubyopt") {
		return nil
	}
	if !strings.HasPrefix(words[0], "-") {
		words[0] = "-" + words[0]
	}
	extra := options{fromEnvironment: true, tuning: o.tuning}
	if err := extra.parse(words); err != nil {
		return err
	}
	o.loadPath, o.requires = slices.Concat(o.loadPath, extra.loadPath), slices.Concat(o.requires, extra.requires)
	o.external, o.internal, o.source = cmp.Or(o.external, extra.external), cmp.Or(o.internal, extra.internal), cmp.Or(o.source, extra.source)
	o.verbose, o.backtraceLimit = cmp.Or(o.verbose, extra.verbose), cmp.Or(o.backtraceLimit, extra.backtraceLimit)
	o.debugLiterals = o.debugLiterals || extra.debugLiterals
	o.banner, o.debug, o.tuning = cmp.Or(o.banner, extra.banner), o.debug || extra.debug, extra.tuning
	o.warningsOn |= extra.warningsOn &^ o.warningsOf
	o.warningsOf |= extra.warningsOf
	for feature, on := range extra.features {
		if _, given := o.features[feature]; !given {
			o.setFeatures(map[bool]string{true: "--enable", false: "--disable"}[on], feature)
		}
	}
	return nil
}
