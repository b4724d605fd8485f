package sandbox

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall/js"
)

// commandLine is the page's query string: ?profile&scene=field&json stands for profile -scene=field -json.
// Sites add parameters of their own to a link, so one that is no flag must not stop the game.
func commandLine(config Config) (args []string) {
	location := js.Global().Get("location")
	if !location.Truthy() { // as under Node.js
		return os.Args[1:]
	}
	p := newProgram(config, os.Stdout, os.Stderr)
	flags := new(options).flagSet(p)
	for part := range strings.SplitSeq(strings.TrimPrefix(location.Get("search").String(), "?"), "&") {
		if plain, err := url.QueryUnescape(part); err == nil {
			part = plain
		}
		switch name, _, _ := strings.Cut(part, "="); {
		case flags.Lookup(name) != nil:
			args = append(args, "-"+part)
		case part == "profile", part == "list", part == "help":
			args = slices.Insert(args, 0, part)
		case part != "":
			p.log.Printf("warning: %q in the address is no flag, and is ignored; ?help lists them", name)
		}
	}
	return args
}
