package sandbox

import (
	"errors"
	"flag"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/input"
)

func TestAChoiceMovesOnPastARefusal(t *testing.T) {
	var c choice[string]
	for _, name := range []string{"first", "unfit", "last"} {
		c.table = append(c.table, backend[string]{name: name, open: func() (string, error) { return name, nil }})
	}
	var got []string
	for range 4 {
		err := c.next(func(name string) error { return map[string]error{"unfit": errors.ErrUnsupported}[name] })
		if got = append(got, c.current().name); err != nil {
			got = append(got, "refused")
		}
	}
	if want := []string{"first", "refused", "last", "first", "first", "refused"}; !slices.Equal(got, want) {
		t.Errorf("four presses gave %v, want %v", got, want)
	}
}

func TestWithoutAHostThereIsNoOpenGL(t *testing.T) {
	if got := names(rendererTable(&Config{}), false); !slices.Equal(got, []string{"soft", "null"}) {
		t.Errorf("the renderers are %v", got)
	}
}

func manual(t *testing.T, pages ...string) (text string) {
	t.Helper()
	for _, page := range pages {
		data, err := os.ReadFile("../../docs/" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		text += string(data)
	}
	return text
}

func TestEveryFlagIsInTheHelpAndTheManual(t *testing.T) {
	var help strings.Builder
	p, text := newProgram(Config{}, &help, io.Discard), manual(t, "sandbox", "profiling")
	if err := p.writeHelp(); err != nil {
		t.Fatal(err)
	}
	new(options).flagSet(p).VisitAll(func(f *flag.Flag) {
		if !strings.Contains(help.String(), "  -"+f.Name+" ") || !strings.Contains(text, "`-"+f.Name) {
			t.Errorf("the help or the manual lacks -%s", f.Name)
		}
	})
}

func TestEveryKeyIsBoundOnceAndDocumented(t *testing.T) {
	text := strings.ReplaceAll(manual(t, "sandbox", "inspecting"), "`` ` ``", "```")
	taken := []input.Key{input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown, input.KeyW, input.KeyA, input.KeyS, input.KeyD, input.KeySpace}
	s := &session{config: &Config{}, options: &options{}, problems: &problems{}}
	for _, group := range newPlayer(t.Context(), s).tools.Keys() {
		for _, b := range group.Bindings {
			if b.Key != 0 && slices.Contains(taken, b.Key) {
				t.Errorf("%v is taken", b.Key)
			}
			if taken = append(taken, b.Key); !strings.Contains(text, "| `"+b.Label()+"` |") {
				t.Errorf("the manual has no row for %s", b.Label())
			}
		}
	}
}

func TestProgressIsRewrittenInPlaceAndErased(t *testing.T) {
	var terminal strings.Builder
	line := progressLine{terminal: &terminal}
	line.show("profiling", 15, 60)
	line.erase()
	if want := "profiling [#####...............] 15/60\x1b[K\r\x1b[K"; terminal.String() != want {
		t.Errorf("the terminal got %q, want %q", &terminal, want)
	}
}

func TestVersionOfEachKindOfBuild(t *testing.T) {
	const revision, pseudo = "0123456789abcdef0123", "v0.0.0-20260102030405-0123456789ab"
	for _, c := range []struct{ version, revision, modified, want string }{
		{"v1.2.0", "", "", "v1.2.0"},
		{"v1.2.0", revision, "false", "v1.2.0, revision 0123456789ab"},
		{pseudo + "+dirty", revision, "true", pseudo + "+dirty"},
		{"(devel)", revision, "true", "(unversioned), revision 0123456789ab+dirty"},
		{"", "", "", "(unversioned)"},
	} {
		got := versionOf(&debug.BuildInfo{
			Main:     debug.Module{Version: c.version},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		})
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
