package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/internal/scenes"
)

const (
	// untilQuit is the number of frames when -frames is not given.
	untilQuit     = -1
	profileFrames = 300
	profileWarmup = 60
	maxSide       = 16384
	maxWorkers    = 1024
)

// flagValues is the command line as typed.
type flagValues struct {
	sceneName, physicsName, renderName, syncMode, sizeText string
	screenshot, save, cpuProfile, scripts                  string
	trace, html                                            string
	n, moving, workers, frames, warmup                     int
	seed                                                   int64
	sleep, headless, hud, watch, json, compare, version    bool
}

// options is the command line checked, with its defaults filled in and its names looked up.
type options struct {
	flagValues
	profiling bool
	scene     source
	physics   physicsBackend
	render    renderBackend
	size      image.Point
}

func (v *flagValues) flagSet() *flag.FlagSet {
	set := flag.NewFlagSet("sandbox", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&v.sceneName, "scene", scenes.All()[0].Name, "a built-in scene or a scene file, by `NAME|FILE` (default "+scenes.All()[0].Name+")")
	set.IntVar(&v.n, "n", 0, "make a built-in scene of size `N`")
	set.IntVar(&v.moving, "moving", 0, "keep `N` of it moving")
	set.Int64Var(&v.seed, "seed", 1, "seed its random numbers with `N` (default 1)")
	set.StringVar(&v.physicsName, "physics", "box2d", "the physics backend's `NAME` (default box2d)")
	set.StringVar(&v.renderName, "render", "", "the render backend's `NAME` (default opengl; headless soft; profile null)")
	set.StringVar(&v.syncMode, "sync", "dirty", "`dirty|full`: visit what changed, or compare every row (default dirty)")
	set.IntVar(&v.workers, "workers", 0, "run systems and large physics steps on `N` goroutines (default one for each core)")
	set.BoolVar(&v.sleep, "sleep", true, "-sleep=false keeps every body awake")
	set.BoolVar(&v.headless, "headless", false, "open no window")
	set.IntVar(&v.frames, "frames", untilQuit, "run `N` frames of one step each, unpaced, then exit; 0 only loads")
	set.StringVar(&v.sizeText, "size", "1280x720", "the picture's size in pixels, as `WxH` (default 1280x720)")
	set.BoolVar(&v.hud, "hud", true, "-hud=false draws no overlay")
	set.StringVar(&v.screenshot, "screenshot", "", "write the last frame to `F.png`")
	set.StringVar(&v.save, "save", "", "write the world to the scene file `F.json` on exit")
	set.StringVar(&v.scripts, "scripts", "", "compile and load the Go scripts in the folder `DIR`")
	set.BoolVar(&v.watch, "watch", false, "reload the scripts and the scene file when they are saved")
	set.BoolVar(&v.version, "version", false, "print the version, the platform and the backends of this build")

	set.IntVar(&v.warmup, "warmup", profileWarmup, fmt.Sprintf("run `N` uncounted frames first (default %d; -frames is %d)", profileWarmup, profileFrames))
	set.BoolVar(&v.json, "json", false, "print the report as JSON")
	set.BoolVar(&v.compare, "compare", false, "run in dirty and in full mode, and print them side by side")
	set.StringVar(&v.cpuProfile, "cpuprofile", "", "write a pprof profile of the counted frames to `F`")
	set.StringVar(&v.trace, "trace", "", "write a Perfetto trace of the counted frames to `F.json`")
	set.StringVar(&v.html, "html", "", "write the report as a page with plots to `F.html`")
	return set
}

func isProfileFlag(name string) bool {
	return slices.Contains([]string{"warmup", "json", "compare", "cpuprofile", "trace", "html"}, name)
}

func parseOptions(args []string, profiling bool, stderr io.Writer) (*options, error) {
	o := &options{profiling: profiling}
	given, err := o.parse(args)
	if err != nil {
		return nil, err
	}
	if o.version {
		return nil, errVersion
	}
	if err := o.checkRanges(given); err != nil {
		return nil, err
	}
	o.fillDefaults(given)
	if o.size, err = parseSize(o.sizeText); err != nil {
		return nil, err
	}
	if o.physics, err = findBackend(physicsBackends, "physics", o.physicsName); err != nil {
		return nil, err
	}
	if o.render, err = findBackend(renderBackends, "render", o.renderName); err != nil {
		return nil, err
	}
	if err := o.checkCombinations(given); err != nil {
		return nil, err
	}
	if o.scene, err = findSource(&o.flagValues, given, stderr); err != nil {
		return nil, err
	}
	return o, checkOutputs(&o.flagValues, given)
}

// parse returns the names of the flags that were given.
func (v *flagValues) parse(args []string) (given []string, err error) {
	set := v.flagSet()
	if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
		return nil, err
	} else if err != nil {
		name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
		if !unknown {
			return nil, usagef("%v; `sandbox -h` says what each flag takes", err)
		}
		var known []string
		set.VisitAll(func(f *flag.Flag) { known = append(known, "-"+f.Name) })
		return nil, usagef("unknown flag %s; the flags are %s", name, strings.Join(known, ", "))
	}
	if set.NArg() > 0 {
		return nil, strayArgument(set.Arg(0))
	}
	set.Visit(func(f *flag.Flag) { given = append(given, f.Name) })
	return given, nil
}

func strayArgument(arg string) error {
	switch arg {
	case "profile", "list":
		return usagef("the command comes before the flags: `sandbox %s ...`", arg)
	case "true", "false":
		return usagef("unexpected argument %q; give a switch its value with an equals sign, as in -sleep=%s", arg, arg)
	default:
		return usagef("unexpected argument %q; to run a scene, use -scene %s", arg, arg)
	}
}

func (v *flagValues) checkRanges(given []string) error {
	switch {
	case v.frames < 0 && slices.Contains(given, "frames"):
		return usagef("-frames is %d; it must be 0 or more", v.frames)
	case v.warmup < 0:
		return usagef("-warmup is %d; it must be 0 or more", v.warmup)
	case v.workers < 0 || v.workers > maxWorkers:
		return usagef("-workers is %d; it must be from 1 to %d, or 0 for one on each core", v.workers, maxWorkers)
	case v.syncMode != "dirty" && v.syncMode != "full":
		return usagef("unknown sync mode %q; the modes are dirty, full", v.syncMode)
	}
	return nil
}

func (o *options) fillDefaults(given []string) {
	if o.profiling {
		o.headless = true
		if o.frames == untilQuit {
			o.frames = profileFrames
		}
		if o.frames == 0 && !slices.Contains(given, "warmup") {
			o.warmup = 0
		}
	}
	switch {
	case slices.Contains(given, "render"):
	case o.profiling && o.screenshot == "":
		o.renderName = "null"
	case o.headless:
		o.renderName = "soft"
	default:
		o.renderName = "opengl"
	}
}

func (o *options) checkCombinations(given []string) error {
	if i := slices.IndexFunc(given, isProfileFlag); i >= 0 && !o.profiling {
		return usagef("-%s belongs to the profile command: `sandbox profile -%[1]s ...`", given[i])
	}
	if o.watch && o.profiling {
		return usagef("-watch would change what profile is measuring; leave it out")
	}
	if o.scripts == "" && slices.Contains(given, "scripts") {
		return usagef("-scripts needs the name of a folder")
	}
	if o.screenshot != "" && o.renderName == "null" {
		return usagef("-render null draws nothing for -screenshot to save; use -render soft or -render opengl")
	}
	for _, name := range []string{"sync", "cpuprofile", "trace"} {
		if o.compare && slices.Contains(given, name) {
			return usagef("-compare runs both sync modes and -%s is for one; leave one of the two out", name)
		}
	}
	return nil
}

func parseSize(text string) (image.Point, error) {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	x, errX := strconv.Atoi(width)
	y, errY := strconv.Atoi(height)
	if errX != nil || errY != nil || min(x, y) < 1 || max(x, y) > maxSide {
		return image.Point{}, usagef("-size is %q; it must be like 1280x720, with each side from 1 to %d", text, maxSide)
	}
	return image.Pt(x, y), nil
}
