package tracer

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
)

// DefineFlags adds the options of garv trace that set t's form and filters.
func (t *Tracer) DefineFlags(flags *flag.FlagSet) {
	flags.BoolVar(&t.JSON, "json", false, "write JSON Lines")
	flags.StringVar(&t.Method, "method", "", "show only the method `NAME` and its blocks")
	flags.Func("line", "show only `LINE`, or a range such as 3-9", func(value string) (err error) {
		first, last, isRange := strings.Cut(value, "-")
		t.FirstLine, err = strconv.Atoi(first)
		if err == nil && isRange {
			t.LastLine, err = strconv.Atoi(last)
		} else {
			t.LastLine = t.FirstLine
		}
		return err
	})
	kinds := append([]string{Insn}, recording.Kinds...)
	flags.Func("events", "show only these `KINDS`, of "+strings.Join(kinds, ","), func(value string) error {
		t.Events = strings.Split(value, ",")
		if i := slices.IndexFunc(t.Events, func(kind string) bool { return !slices.Contains(kinds, kind) }); i >= 0 {
			return fmt.Errorf("no event is called %q", t.Events[i])
		}
		return nil
	})
}
