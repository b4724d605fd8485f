package sandbox_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestWrongUsageSaysWhatToDo(t *testing.T) {
	for args, advice := range map[string]string{
		"pyramid":                          "use -scene pyramid",
		"-headless pyramid":                "use -scene pyramid",
		"-scene field profile":             "the command comes before the flags",
		"version":                          "sandbox -version",
		"list -json":                       "takes no arguments",
		"-sleep false":                     "-sleep=false",
		"-frame 3":                         "unknown flag -frame; the flags are -baseline, -compare, -cpuprofile, -frames,",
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
		"profile -compare -baseline a":     "leave one of the two out",
		"profile -baseline a -html a":      "would overwrite the baseline",
		"-watch":                           "nothing to watch",
		"profile -watch":                   "leave it out",
		"-scripts=":                        "needs the name of a folder",
		"-save=":                           "needs the name of a file",
		"-save a -screenshot ./a":          "its own file",
		"-scene a.json -screenshot a.json": "would overwrite the scene",
	} {
		t.Run(args, func(t *testing.T) {
			got := runSandbox(strings.Fields(args)...)
			if got.code != exitUsage || got.stdout != "" {
				t.Errorf("exit code %d and output %q, want 2 and none", got.code, got.stdout)
			}
			wantText(t, got.stderr, advice)
		})
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	misspelt := tempFile(t, "level.json")
	put(t, misspelt, strings.Replace(readText(t, dropScene), "Collider", "Colider", 1))
	for cause, args := range map[string][]string{
		"absent.json":        {"-scene", "absent.json"},
		"no folder nowhere":  {"-scripts", "nowhere"},
		"level.json:9:":      {"-scene", misspelt},
		"no folder absent":   {"-save", "absent/world.json"},
		"testdata is a fold": {"-screenshot", "testdata"},
	} {
		got := runSandbox(append(args, "-headless", "-frames", "0")...)
		if got.code != exitFailure || got.stdout != "" {
			t.Errorf("%v: exit code %d and output %q, want 1 and none", args, got.code, got.stdout)
		}
		wantText(t, got.stderr, cause)
	}
}

func TestListAndManualNameEveryScene(t *testing.T) {
	listing, manual := succeed(t, "list").stdout, readText(t, "../../docs/demos.md")
	for _, s := range scenes.All() {
		wantText(t, listing, s.Name)
		wantText(t, manual, "`"+s.Name+"`")
	}
	wantText(t, listing, "box2d", "opengl", "soft", "null")
}

func TestVersionSaysWhatTheBuildIs(t *testing.T) {
	got := succeed(t, "-version", "-scene", "absent").stdout
	wantText(t, got, "Tandem sandbox ", runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH, strings.Join(sandbox.Engines(), ", ")+"\n", "soft, null\n")
}

func TestMistakesInTheConfigAreNamed(t *testing.T) {
	build := func(*sync.Frame, sandbox.Params) error { return nil }
	for cause, config := range map[string]sandbox.Config{
		`Config.Scenes[0] "a" needs`:      {Scenes: []sandbox.Scene{{Name: "a"}}},
		`Config.Scenes[1] "a" needs`:      {Scenes: []sandbox.Scene{{Name: "a", Build: build}, {Name: "a", Build: build}}},
		`Config.Physics[0] "box3d" needs`: {Physics: []sandbox.Physics{{Name: "box3d"}}},
		`Config.Renderers[1] "soft"`:      {Renderers: []sandbox.Renderer{{Name: "soft"}, {Name: "soft"}}},
		"game: there is no scene to run":  {Name: "game"},
	} {
		got := runWith(config, "-headless", "-frames", "0")
		if wantText(t, got.stderr, cause); got.code == exitSuccess {
			t.Errorf("it succeeded, though %s", cause)
		}
	}
}

func TestListKeepsNamesApartFromSummaries(t *testing.T) {
	listing := succeed(t, "list").stdout
	for _, s := range scenes.All() {
		wantText(t, listing, "\n  "+s.Name+"  ", "  "+s.Summary)
	}
}

func TestAPanicIsOneLineAndExitCodeOne(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	broken := sandbox.Physics{Name: "broken", Open: func() (physicsdriver.Backend, error) { panic("snap") }}
	got := runWith(sandbox.Config{Physics: []sandbox.Physics{broken}}, "-headless", "-scene", dropScene)
	if got.code != exitFailure || strings.Count(got.stderr, "\n") != 1 {
		t.Errorf("exit code %d\n%s", got.code, got.stderr)
	}
	wantText(t, got.stderr, "panic: snap")
}

func TestAFailingSystemIsReportedOnceAndFailsTheRun(t *testing.T) {
	saved := tempFile(t, "world.json")
	config := sandbox.Config{Setup: func(frame *sync.Frame) error {
		return frame.Systems().Add(schedule.Serial("faulty", schedule.Fixed, func(*ecs.World, *schedule.Context) { panic(errors.New("snap")) }))
	}}
	got := runWith(config, "-scene", dropScene, "-headless", "-size", "16x9", "-frames", "5", "-save", saved)
	if got.code != exitFailure || strings.Count(got.stderr, "snap") != 1 || strings.Contains(got.stderr, "goroutine") {
		t.Errorf("exit code %d\n%s", got.code, got.stderr)
	}
	wantText(t, got.stderr, "5 frames failed")
	readWorld(t, saved)
}
