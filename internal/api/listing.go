package main

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	header = "What Tandem promises. Written by `make api`; do not edit.\n" +
		"A field _ stands for unexported ones: struct{} if they can be compared with ==, func() if not.\n"
	// sandbox is the one section that is not Go: it has a line for each command and flag.
	sandbox = "cmd/sandbox"
)

type listing []section

// section is what one folder of the module promises.
type section struct{ folder, text string }

func list(root string) (listing, error) {
	module, public, err := loadPublic(root)
	if err != nil {
		return nil, err
	}
	usage, err := sandboxUsage(root)
	return append(declare(module, public), section{sandbox, strings.Join(usage, "\n") + "\n"}), err
}

func (l listing) String() string {
	var text strings.Builder
	text.WriteString(header)
	for _, s := range l {
		fmt.Fprintf(&text, "\n-- %s --\n%s", s.folder, s.text)
	}
	return text.String()
}

func parseListing(text string) (l listing) {
	for _, part := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n-- ")[1:] {
		folder, text, _ := strings.Cut(part, " --\n")
		l = append(l, section{folder, text})
	}
	return l
}

var (
	commandInHelp = regexp.MustCompile(`^  (sandbox [a-z]+)`)
	flagInHelp    = regexp.MustCompile(`^  (-\S+)( \S)?`)
)

// sandboxUsage reads the commands and flags from the sandbox's help.
func sandboxUsage(root string) (usage []string, err error) {
	help, err := runGo(root, "run", "./"+sandbox, "-h")
	command := "sandbox"
	for line := range strings.Lines(help) {
		switch name, flag := commandInHelp.FindStringSubmatch(line), flagInHelp.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "Flags of "):
			command = "sandbox " + strings.Fields(line)[2]
		case name != nil:
			usage = append(usage, name[1])
		case flag != nil && flag[2] != "":
			usage = append(usage, command+" "+flag[1]+" VALUE")
		case flag != nil:
			usage = append(usage, command+" "+flag[1])
		}
	}
	return usage, err
}
