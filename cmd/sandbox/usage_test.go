package main

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

func TestWrongUsageSaysWhatToDo(t *testing.T) {
	for args, advice := range map[string]string{
		"pyramid":                          "use -scene pyramid",
		"-headless pyramid":                "use -scene pyramid",
		"-scene field profile":             "the command comes before the flags",
		"version":                          "sandbox -version",
		"list -json":                       "takes no arguments",
		"-sleep false":                     "-sleep=false",
		"-frame 3":                         "unknown flag -frame; the flags are -compare, -cpuprofile, -frames,",
		"-n many":                          "sandbox -h",
		"-scene":                           "needs an argument",
		"-scene pyramide":                  "showcase, pyramid, tumbler",
		"-physics bullet":                  "this build has box2d, ",
		"-render vulkan":                   "opengl, soft, null",
		"-sync some":                       "dirty, full",
		"-frames -1":                       "0 or more",
		"profile -warmup -1":               "0 or more",
		"-workers -2":                      "from 1 to",
		"-size 800":                        "like 1280x720",
		"-size 0x600":                      "like 1280x720",
		"-size 99999x600":                  "from 1 to 16384",
		"-scene pyramid -n -1":             "from 0 to",
		"-scene field -n 10 -moving 11":    "from 0 to n, which is 10",
		"-json":                            "sandbox profile -json",
		"-render null -screenshot a.png":   "use -render soft",
		"profile -compare -sync full":      "leave one of the two out",
		"profile -compare -cpuprofile a":   "leave one of the two out",
		"-watch":                           "nothing to watch",
		"profile -watch":                   "leave it out",
		"-scripts=":                        "needs the name of a folder",
		"-save=":                           "needs the name of a file",
		"-save a -screenshot ./a":          "its own file",
		"-scene a.json -screenshot a.json": "would overwrite the scene",
	} {
		t.Run(args, func(t *testing.T) {
			got := sandbox(strings.Fields(args)...)
			if got.code != exitUsage || got.stdout != "" {
				t.Errorf("exit code %d and output %q, want 2 and none", got.code, got.stdout)
			}
			wantText(t, got.stderr, advice)
		})
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	misspelt := tempFile(t, "level.json")
	if err := os.WriteFile(misspelt, []byte(strings.Replace(readText(t, dropScene), "Collider", "Colider", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	for cause, args := range map[string][]string{
		"absent.json":        {"-scene", "absent.json"},
		"no folder nowhere":  {"-scripts", "nowhere"},
		"level.json:9:":      {"-scene", misspelt},
		"no folder absent":   {"-save", "absent/world.json"},
		"testdata is a fold": {"-screenshot", "testdata"},
	} {
		got := sandbox(append(args, "-headless", "-frames", "0")...)
		if got.code != exitFailure || got.stdout != "" {
			t.Errorf("%v: exit code %d and output %q, want 1 and none", args, got.code, got.stdout)
		}
		wantText(t, got.stderr, cause)
	}
}

func TestHelpListAndManualNameEverything(t *testing.T) {
	help, listing, manual := succeed(t, "-h").stdout, succeed(t, "list").stdout, ""
	for _, page := range []string{"sandbox", "demos", "profiling"} {
		manual += readText(t, "../../docs/"+page+".md")
	}
	new(flagValues).flagSet().VisitAll(func(f *flag.Flag) {
		wantText(t, help, "  -"+f.Name+" ")
		wantText(t, manual, "`-"+f.Name)
	})
	for _, s := range scenes.All() {
		wantText(t, listing, s.Name)
		wantText(t, manual, "`"+s.Name+"`")
	}
	wantText(t, listing, "box2d", "opengl", "soft", "null")
}

func TestListKeepsNamesApartFromSummaries(t *testing.T) {
	listing := succeed(t, "list").stdout
	for _, s := range scenes.All() {
		wantText(t, listing, "\n  "+s.Name+"  ", "  "+s.Summary)
	}
}

func TestAPanicIsOneLineAndExitCodeOne(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	original := physicsBackends
	t.Cleanup(func() { physicsBackends = original })
	physicsBackends = append(slices.Clip(original), physicsBackend{name: "broken", open: func() (physicsdriver.Backend, error) { panic("snap") }})

	got := sandbox("-headless", "-physics", "broken")
	if got.code != exitFailure || strings.Count(got.stderr, "\n") != 1 {
		t.Errorf("exit code %d\n%s", got.code, got.stderr)
	}
	wantText(t, got.stderr, "internal error: snap")
}

func TestAFailingSystemIsReportedOnceAndFailsTheRun(t *testing.T) {
	var stderr strings.Builder
	saved := tempFile(t, "world.json")
	o, err := parseOptions([]string{"-headless", "-size", "16x9", "-frames", "5", "-save", saved}, false, &stderr)
	if err != nil {
		t.Fatal(err)
	}
	o.scene = func(frame *sync.Frame) (*scene.Scene, error) {
		return nil, frame.Systems().Add(schedule.Serial("faulty", schedule.Fixed, func(*ecs.World, *schedule.Context) { panic(errors.New("snap")) }))
	}
	if err := play(t.Context(), o, &stderr); err == nil || !strings.Contains(err.Error(), "5 frames failed") {
		t.Errorf("the run ended with %v", err)
	}
	if strings.Count(stderr.String(), "snap") != 1 || strings.Contains(stderr.String(), "goroutine") {
		t.Errorf("standard error:\n%s", &stderr)
	}
	readWorld(t, saved)
}
