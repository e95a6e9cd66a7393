package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// projectFlags holds the flags of every command that projects.
type projectFlags struct {
	// laws is nil unless --laws was given.
	laws, without []string
	params        map[string]float64
	threads       int
}

func addProjectFlags(flags *pflag.FlagSet) *projectFlags {
	p := &projectFlags{params: map[string]float64{}}
	flags.StringSliceVar(&p.laws, "laws", nil, "use only these laws or sets: `a,b`")
	flags.StringSliceVar(&p.without, "without", nil, "leave out these laws or sets: `a,b`")
	flags.Func("set", "change a param, in its declared unit: `name=value` (may be repeated)", p.setParams)
	addThreadsFlag(flags, &p.threads)
	return p
}

func (p *projectFlags) setParams(text string) error {
	for pair := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(pair, "=")
		v, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return errors.New("write a name and a number, as in k=6.5")
		}
		p.params[strings.TrimSpace(name)] = v
	}
	return nil
}

func addThreadsFlag(flags *pflag.FlagSet, threads *int) {
	const most = 4096
	flags.Func("threads", "use `N` cores (default all)", func(text string) (err error) {
		if *threads, err = strconv.Atoi(text); err != nil || *threads < 0 || *threads > most {
			return fmt.Errorf("write a whole number up to %d, or 0 for all cores", most)
		}
		return nil
	})
}

// choiceVar declares a flag that takes one of a few words. The first is the default.
func choiceVar(flags *pflag.FlagSet, value *string, name, usage string, choices ...string) {
	*value = choices[0]
	usage = fmt.Sprintf("%s: `%s` (default %s)", usage, strings.Join(choices, "|"), choices[0])
	flags.Func(name, usage, func(text string) error {
		if !slices.Contains(choices, text) {
			return fmt.Errorf("it takes %s%s", strings.Join(choices, ", "), didYouMean(text, choices))
		}
		*value = text
		return nil
	})
}
