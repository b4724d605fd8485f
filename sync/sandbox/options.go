package sandbox

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/sync/replay"
)

const (
	// untilQuit is the number of frames when -frames is not given.
	untilQuit     = -1
	profileFrames = 300
	profileWarmup = 60
	maxSide       = 16384
	maxWorkers    = 1024
	maxRollback   = 1000
)

// options is the command line, checked and with its defaults filled in.
type options struct {
	scene, physics, render, sync, sizeText, level string
	screenshot, save, scripts                     string
	cpuProfile, trace, html, baseline             string
	record, replay                                string
	n, moving, workers, frames, warmup, rollback  int
	seed                                          int64
	sleep, headless, hud, watch                   bool
	fullscreen, mute                              bool
	json, compare, version                        bool

	given     map[string]bool // the flags that were typed
	profiling bool
	size      image.Point
	// info is what a recording says of this run.
	info replay.Info
	// recording is the file of -replay, and replayStepped says that it was made under -frames.
	recording     *replay.Player
	replayStepped bool
	// unattended leaves out the HUD's hints. They take clicks, so a replay has those of its recording.
	unattended bool
}

// paced reports whether frames follow real time.
func (o *options) paced() bool {
	return o.frames == untilQuit || o.replay != "" && !o.given["frames"] && !o.replayStepped
}

func (o *options) flagSet(p *program) *flag.FlagSet {
	scene, physics := "", p.physics[0].name
	if len(p.config.Scenes) > 0 {
		scene = p.config.Scenes[0].Name
	}
	set := flag.NewFlagSet(p.config.Name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&o.scene, "scene", scene, "a built-in scene, a scene file or a Tiled or LDtk map, by `NAME|FILE` (default "+cmp.Or(scene, "none")+")")
	set.StringVar(&o.level, "level", "", "load only the level `NAME` of a map's project or world")
	set.IntVar(&o.n, "n", 0, "make a built-in scene of size `N`")
	set.IntVar(&o.moving, "moving", 0, "keep `N` of it moving")
	set.Int64Var(&o.seed, "seed", 1, "seed its random numbers with `N` (default 1)")
	set.StringVar(&o.physics, "physics", physics, "the physics backend's `NAME` (default "+physics+")")
	set.StringVar(&o.render, "render", "", fmt.Sprintf("the render backend's `NAME` (default %s; headless %s; profile null)",
		p.renderers[0].name, offScreenDefault(p)))
	set.StringVar(&o.sync, "sync", "dirty", "`dirty|full`: visit what changed, or compare every row (default dirty)")
	set.IntVar(&o.workers, "workers", 0, "run systems and large physics steps on `N` goroutines (default one for each core)")
	set.BoolVar(&o.sleep, "sleep", true, "-sleep=false keeps every body awake")
	set.BoolVar(&o.headless, "headless", false, "open no window")
	set.BoolVar(&o.fullscreen, "fullscreen", false, "start with the window filling the monitor")
	set.BoolVar(&o.mute, "mute", false, "play no sound")
	set.IntVar(&o.frames, "frames", untilQuit, "run `N` frames of one step each, unpaced, then exit; 0 only loads")
	set.StringVar(&o.sizeText, "size", "1280x720", "the picture's size in pixels, as `WxH`, or map for a map's own (default 1280x720)")
	set.BoolVar(&o.hud, "hud", true, "-hud=false draws no overlay")
	set.StringVar(&o.screenshot, "screenshot", "", "write the last frame to `F.png`")
	set.StringVar(&o.save, "save", "", "write the world to the scene file `F.json` on exit")
	set.StringVar(&o.scripts, "scripts", "", "compile and load the Go scripts in the folder `DIR`")
	set.BoolVar(&o.watch, "watch", false, "reload the scripts, the scene file and its images when they are saved")
	set.StringVar(&o.record, "record", "", "write each frame's time and input to the recording `F`")
	set.StringVar(&o.replay, "replay", "", "play the recording `F` with its own scene, flags and scripts, which it compiles; fail at the first step that differs")
	set.IntVar(&o.rollback, "rollback", 0, "after every frame, go back `N` frames and run them again; fail if any state differs")
	set.BoolVar(&o.version, "version", false, "print the version, the platform and the backends of this build")

	set.IntVar(&o.warmup, "warmup", profileWarmup, fmt.Sprintf("run `N` uncounted frames first (default %d; -frames is %d)", profileWarmup, profileFrames))
	set.BoolVar(&o.json, "json", false, "print the report as JSON")
	set.BoolVar(&o.compare, "compare", false, "run in dirty and in full mode, and print them side by side")
	set.StringVar(&o.cpuProfile, "cpuprofile", "", "write a pprof profile of the counted frames to `F`")
	set.StringVar(&o.trace, "trace", "", "write a Perfetto trace of the counted frames to `F.json`")
	set.StringVar(&o.html, "html", "", "write the report as a page with plots to `F.html`")
	set.StringVar(&o.baseline, "baseline", "", "fail if a count has grown since the -json report `F.json`")
	return set
}

func isProfileFlag(name string) bool {
	return slices.Contains([]string{"warmup", "json", "compare", "cpuprofile", "trace", "html", "baseline"}, name)
}

func parseOptions(p *program, args []string, profiling bool) (*options, error) {
	o := &options{profiling: profiling, given: map[string]bool{}}
	set := o.flagSet(p)
	err := o.parse(p, set, args)
	if err != nil {
		return nil, err
	}
	if o.version {
		return nil, errVersion
	}
	if err := o.checkRanges(); err != nil {
		return nil, err
	}
	if o.replay != "" {
		if err := o.adoptRecording(p, set); err != nil {
			return nil, err
		}
	}
	o.fillDefaults(p)
	if recording := cmp.Or(o.record, o.replay); recording != "" {
		o.noteFlags(p, set, filepath.Dir(recording))
	}
	if o.sizeText != wholeMap {
		o.size, err = parseSize(o.sizeText)
	}
	return o, cmp.Or(err, o.checkCombinations(p.config.Name), o.checkMapFlags())
}

func (o *options) parse(p *program, set *flag.FlagSet, args []string) error {
	if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
		return err
	} else if err != nil {
		name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
		if !unknown {
			return usagef("%v; `%s -h` says what each flag takes", err, p.config.Name)
		}
		var known []string
		set.VisitAll(func(f *flag.Flag) { known = append(known, "-"+f.Name) })
		return usagef("unknown flag %s; the flags are %s", name, strings.Join(known, ", "))
	}
	if set.NArg() > 0 {
		return strayArgument(p.config.Name, set.Arg(0))
	}
	set.Visit(func(f *flag.Flag) { o.given[f.Name] = true })
	return nil
}

func strayArgument(program, arg string) error {
	switch arg {
	case "profile", "list":
		return usagef("the command comes before the flags: `%s %s ...`", program, arg)
	case "true", "false":
		return usagef("unexpected argument %q; give a switch its value with an equals sign, as in -sleep=%s", arg, arg)
	default:
		return usagef("unexpected argument %q; to run a scene, use -scene %s", arg, arg)
	}
}

func (o *options) checkRanges() error {
	switch {
	case o.frames < 0 && o.given["frames"]:
		return usagef("-frames is %d; it must be 0 or more", o.frames)
	case o.warmup < 0:
		return usagef("-warmup is %d; it must be 0 or more", o.warmup)
	case o.workers < 0 || o.workers > maxWorkers:
		return usagef("-workers is %d; it must be from 1 to %d, or 0 for one on each core", o.workers, maxWorkers)
	case o.rollback < 0 || o.rollback > maxRollback:
		return usagef("-rollback is %d; it must be from 0 to %d", o.rollback, maxRollback)
	case o.replay == "" && o.given["replay"]:
		return usagef("-replay needs the name of a file")
	case o.replay != "" && o.given["record"]:
		return usagef("-record would only copy what -replay plays; leave one of the two out")
	case o.watch && (o.replay != "" || o.record != ""):
		return usagef("-watch changes a run in ways that a recording does not hold; leave it out")
	case o.sync != "dirty" && o.sync != "full":
		return usagef("unknown sync mode %q; the modes are dirty, full", o.sync)
	}
	return nil
}

func (o *options) fillDefaults(p *program) {
	if o.profiling {
		o.headless = true
		if o.frames == untilQuit {
			o.frames = profileFrames
		}
		if o.frames == 0 && !o.given["warmup"] {
			o.warmup = 0
		}
	}
	if o.replay == "" {
		o.unattended = o.headless
	}
	switch {
	case o.given["render"]:
	case o.profiling && o.screenshot == "":
		o.render = null
	case o.headless:
		o.render = offScreenDefault(p)
	default:
		o.render = p.renderers[0].name
	}
}

func offScreenDefault(p *program) string { return names(p.renderers, false)[0] }

func (o *options) checkCombinations(program string) error {
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if isProfileFlag(name) && !o.profiling {
			return usagef("-%s belongs to the profile command: `%s profile -%[1]s ...`", name, program)
		}
	}
	if o.scene == "" {
		return usagef("there is no scene to run; name one with -scene")
	}
	if o.baseline == "" && o.given["baseline"] {
		return usagef("-baseline needs the name of a file")
	}
	if o.fullscreen && o.headless {
		return usagef("-fullscreen needs a window, and this run is off screen; leave it out")
	}
	if o.watch && o.profiling {
		return usagef("-watch would change what profile is measuring; leave it out")
	}
	if o.scripts == "" && o.given["scripts"] {
		return usagef("-scripts needs the name of a folder")
	}
	if o.screenshot != "" && o.render == null {
		return usagef("-render null draws nothing for -screenshot to save; use -render soft or -render opengl")
	}
	for _, name := range []string{"sync", "cpuprofile", "trace", "baseline", "record"} {
		if o.compare && o.given[name] {
			return usagef("-compare runs both sync modes and -%s is for one; leave one of the two out", name)
		}
	}
	return nil
}

func (o *options) checkMapFlags() error {
	const kinds = "a file that ends in .tmx, .tmj, .world or .ldtk"
	switch {
	case isMap(o.save):
		return usagef("-save writes a scene file, which would replace the map %s; give it another name, which ends in .json", o.save)
	case o.level == "" && o.sizeText != wholeMap, isMap(o.scene): // in this order, since isMap may read the file
	case o.level != "":
		return usagef("-level is for a map; give -scene %s", kinds)
	case o.sizeText == wholeMap:
		return usagef("-size map is for a map; give -scene %s", kinds)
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
