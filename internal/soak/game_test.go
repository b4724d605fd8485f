//go:build cgo

package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/bridge/audio"
	audiodriver "github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	tandem "github.com/tandem2d/tandem/sync"
)

// options say which game to play.
type options struct {
	seed      uint64
	engine    string   // the one that it keeps coming back to
	renderers []string // it starts on the first
	history   int      // 0, or historyFrames for a game that goes back
	mode      mode
	busy      bool        // it edits tiles, sound and textures far more often, so that a short game comes to everything
	ticked    func(*game) // if set, it follows each frame
	plant     plant
}

// mode is how the frame syncs.
type mode uint8

const (
	changingMode mode = iota
	dirtyMode
	fullMode
)

const step = time.Second / 60

// plant is a defect for a check to find.
type plant struct {
	physics       func(*physicsdriver.Batch)
	step          func(dt float64) float64
	render        func(*renderdriver.Batch)
	submit, paint func(*game, *renderdriver.Pass) // before and after it is recorded
	audio         func(*audiodriver.Batch)
	unclosed      func(io.Closer) // gets the backends that should be closed
	frame         func(*game)
}

// game is a world that is edited at random, from every place where a game's code can run.
type game struct {
	ecs.Wiring // for the scripts that point to it
	options
	books
	travels
	album
	sounds
	w      *ecs.World
	frame  *tandem.Frame
	faults *faults
	stores

	registry     *scene.Registry
	files        fstest.MapFS // scenes and levels
	disk         *disk
	engines      []string
	contentEdits []edit

	frames   int // not counting those that are played again
	swapping bool
	waiting  bool // on a loading screen
	open     int  // backends that have not been closed
	tally    map[string]int
	failure  error
}

// books are what the game knows of its world, and so must go back with it.
type books struct {
	dice
	loaded  *scene.Scene
	project *level.Project // nil unless its level is loaded
	cast    []ecs.Entity   // those that may be edited; some may have died
	witness ecs.Entity     // the camera that is always on
	tags    int32          // how many have been given out
	size    image.Point

	singleStep bool            // this frame steps even if it is paused
	unpushed   bool            // there has been an edit since the last step or paused push
	stepped    bool            // since the last edit, swap or paused push
	aside      map[string]bool // the entities that the solver is reported to have lost
	perch      perchState
	touching   map[[2]ecs.Entity]bool
}

func (b books) cloneBooks() books {
	b.dice, b.cast, b.aside, b.touching = diceFrom(*b.source), slices.Clone(b.cast), maps.Clone(b.aside), maps.Clone(b.touching)
	return b
}

type stores struct {
	locals      ecs.Store[transform.Transform]
	bodies      ecs.Store[physics.Body]
	velocities  ecs.Store[physics.Velocity]
	colliders   ecs.Store[physics.Collider]
	joints      ecs.Store[physics.Joint]
	sprites     ecs.Store[render.Sprite]
	texts       ecs.Store[render.Text]
	lights      ecs.Store[render.Light]
	cameras     ecs.Store[render.Camera]
	waters      ecs.Store[render.Water]
	effects     ecs.Store[render.PostEffect]
	sparks      ecs.Store[Spark]
	layers      ecs.Store[tiles.Layer]
	tileSprites ecs.Store[tiles.Sprite]
	movers      ecs.Store[physics.Mover]
	sources     ecs.Store[audio.Source]
	listeners   ecs.Store[audio.Listener]
	animators   ecs.Store[anim.Animator]
	ySorts      ecs.Store[render.YSort]
	parallaxes  ecs.Store[render.Parallax]
	worlds      ecs.Reader[transform.World]
	textures    *render.Textures
	everyone    *ecs.Query
	views       render.Views
	drawn       transform.Drawn
	queries     physics.Queries
}

func storesOf(w *ecs.World) stores {
	everyone := ecs.NewQuery(w)
	everyone.IncludeInactive()
	return stores{
		ecs.Component[transform.Transform](w), ecs.Component[physics.Body](w), ecs.Component[physics.Velocity](w),
		ecs.Component[physics.Collider](w), ecs.Component[physics.Joint](w), ecs.Component[render.Sprite](w),
		ecs.Component[render.Text](w), ecs.Component[render.Light](w), ecs.Component[render.Camera](w),
		ecs.Component[render.Water](w), ecs.Component[render.PostEffect](w), ecs.Component[Spark](w),
		ecs.Component[tiles.Layer](w), ecs.Component[tiles.Sprite](w), ecs.Component[physics.Mover](w),
		ecs.Component[audio.Source](w), ecs.Component[audio.Listener](w), ecs.Component[anim.Animator](w),
		ecs.Component[render.YSort](w), ecs.Component[render.Parallax](w), ecs.Read[transform.World](w), render.TexturesOf(w),
		everyone, render.ViewsOf(w), transform.DrawnOf(w), physics.QueriesOf(w),
	}
}

func newGame(o options) *game {
	w := ecs.NewWorld()
	g := &game{
		options: o, w: w, stores: storesOf(w), swapping: true, engines: engineNames(),
		faults:   &faults{seed: o.seed, dice: map[string]dice{}, struck: map[string]int{}},
		registry: tandem.NewRegistry(), files: fstest.MapFS{}, tally: map[string]int{},
		books:   books{dice: newDice(o.seed, 0), size: image.Pt(64, 48), aside: map[string]bool{}, touching: map[[2]ecs.Entity]bool{}},
		travels: travels{fate: newDice(o.seed, 1)},
	}
	scene.Register[Spark](g.registry, "Spark", "Soak")
	scene.Register[Haze](g.registry, "Haze", "Soak")
	for _, register := range []func(*scene.Registry){tiles.Register, level.Register, audio.Register, anim.Register} {
		register(g.registry)
	}
	w.SetErrorHandler(g.hear)
	g.addTextures()
	g.contentEdits = slices.Concat(g.tileEdits(), g.soundEdits(), g.textureEdits(), g.spriteEdits())

	var err error
	g.frame, err = tandem.New(w, tandem.Config{
		Physics: g.newEngine(o.engine), Render: g.newRenderer(o.renderers[0]), Workers: 3, History: o.history, Full: o.mode == fullMode,
	})
	g.must(err)
	tiles.Attach(g.frame)
	g.addSound()
	g.must(anim.Define(w, sheetName, sheet))
	g.addSystems()
	g.addHooks()
	g.addDrawing()
	g.must(script.Register(w, g.scriptClass()))

	g.witness = w.Spawn(ecs.Name("witness"), transform.At(0.125, 0.25), render.Camera{Height: 24, Background: g.color(cameraMark)})
	ground := physics.Solid(geom.Chain(geom.V(-15, 10), geom.V(-12, -10), geom.V(12, -10), geom.V(15, 10)))
	ground.Group = g.tag()
	w.Spawn(ecs.Name("ground"), ground)
	return g
}

// must records the game's first failure.
func (g *game) must(err error) {
	if err != nil && g.failure == nil {
		g.failure = fmt.Errorf("seed %d, frame %d: %w", g.seed, g.frames, err)
	}
}

// tolerate fails on any error but those that the game brought on itself.
func (g *game) tolerate(err error) {
	switch joined, ok := err.(interface{ Unwrap() []error }); {
	case ok:
		for _, part := range joined.Unwrap() {
			g.tolerate(part)
		}
	case err == nil:
	case injected(err):
		g.tally["faults heard of"]++
	case errors.Is(err, errors.ErrUnsupported):
		g.tally["lacks reported"]++
	default:
		if caught, ok := errors.AsType[*ecs.PanicError](err); ok {
			err = fmt.Errorf("%w\n%s", err, caught.Stack)
		}
		g.must(err)
	}
}

// expectedReport matches the reports of bad values and files that have no type of their own.
var expectedReport = regexp.MustCompile(`^physics: Settings\.|^audio bus |^sound "|nothing hears it|is drawn as a placeholder|is drawn in magenta|Layer.Tilesets has only`)

// hear is the error handler.
func (g *game) hear(err error) {
	_, badField := errors.AsType[*ecs.FieldError](err)
	_, badSource := errors.AsType[*renderdriver.EffectError](err)
	switch who, _, lost := strings.Cut(err.Error(), " is out of the simulation until its"); {
	case lost && injected(err):
		g.must(fmt.Errorf("a fault of the backend's own was laid on an entity: %w", err))
	case lost:
		g.aside[who] = true
		g.tally["set aside"]++
	case badField, badSource, errors.Is(err, fs.ErrNotExist), expectedReport.MatchString(err.Error()):
		g.tally["bad values reported"]++
	default:
		g.tolerate(err)
	}
	g.faults.mayPanic("handler of errors")
}

// turn checks the last frame, and runs another.
func (g *game) turn() {
	g.check()
	g.play()
}

// play runs one frame.
func (g *game) play() {
	g.frames++
	g.recast()
	g.reap()
	g.setPerch()
	if len(holders(g, g.sources)) < 4 { // since many are silent
		g.addSource()
		g.edited()
	}
	g.edit(g.IntN(3))
	g.direct()
	if g.plant.frame != nil {
		g.plant.frame(g)
	}
	g.tick(pick(g.dice, step, step, step, step, 0, step/3, time.Duration(g.Int64N(int64(4*step))), pick(g.dice, step, -step, time.Hour)))
}

func (g *game) tick(elapsed time.Duration) {
	defer func() {
		if value := recover(); value != nil {
			g.must(fmt.Errorf("Tick panicked: %v\n%s", value, debug.Stack()))
		}
	}()
	if g.undrawn = g.hurrying; g.undrawn {
		g.tolerateRefusal(g.frame.Simulate(elapsed, nil))
	} else {
		g.tolerateRefusal(g.frame.Tick(elapsed, nil, g.size))
	}
	if g.ticked != nil {
		g.ticked(g)
	}
}

// check holds both mirrors against the components.
func (g *game) check() {
	if g.failure != nil {
		return
	}
	if !g.undrawn {
		g.must(g.checkPicture())
	}
	if g.unpushed {
		if g.oneIn(2) { // asking every time would never leave edits to wait for a later frame
			return
		}
		// Asking for the id of a body whose edits a query has seen is the way to push between frames.
		bait := g.w.Spawn(physics.Static())
		defer g.w.Destroy(bait)
		g.castRay(g.queries)
		g.bodies.Remove(bait)
		g.frame.Physics().BodyID(bait)
	}
	g.must(g.checkPhysics())
	g.tally["physics checks"]++
}

func (g *game) castRay(queries physics.Queries) {
	_, _, err := queries.Ray(geom.V(-20, 9), geom.V(20, -9), physics.Filter{})
	g.tolerate(err)
}

func (g *game) close() {
	g.disk.gate.Unlock()
	g.tolerate(g.frame.Close())
	if g.open != 0 {
		g.must(fmt.Errorf("%d more backends were made than closed", g.open))
	}
}

// direct does what concerns the whole frame.
func (g *game) direct() {
	f := g.frame
	g.singleStep = false
	if f.Paused() && g.oneIn(6) || !f.Paused() && g.oneIn(60) {
		f.SetPaused(!f.Paused())
	}
	if g.oneIn(12) {
		g.awaitFiles()
	}
	switch g.IntN(150) {
	case 0, 1:
		if g.mode == changingMode {
			f.SetFull(!f.Full())
		}
	case 2:
		f.SingleStep()
		g.singleStep = true
	case 3:
		g.must(f.SetTimeScale(pick(g.dice, 1, 1, 0.25, 3)))
	case 4:
		f.SetInterpolating(!g.oneIn(3))
	case 5:
		f.ShowPhysics(g.oneIn(3))
	case 6:
		g.size = image.Pt(48+g.IntN(32), 32+g.IntN(24))
	case 7:
		_, err := f.Render().Picture()
		g.tolerate(err)
	case 8:
		g.reload()
	case 9, 10:
		if g.swap(); g.oneIn(2) {
			g.undermine()
		}
	case 11:
		*physics.SettingsOf(g.w) = physics.Settings{
			Gravity: geom.V(g.between(-2, 2), pick(g.dice, -10, -10, -10, 0, g.badNumber())),
			Hz:      pick(g.dice, 60, 60, 30, 120, g.badAmount()), NeverSleep: g.oneIn(5),
		}
		g.edited()
	}
}

// swap asks for another backend. Away from its own engine it soon goes back.
func (g *game) swap() {
	switch {
	case !g.swapping:
		return
	case g.engine().Rewinder.Info().Name != g.options.engine:
		g.setEngine(g.options.engine)
	case g.oneIn(2):
		g.setEngine(pick(g.dice, append(g.engines, g.options.engine)...))
	default:
		g.tolerateRefusal(g.frame.SetRender(g.newRenderer(pick(g.dice, g.renderers...))))
		g.tally["renderer swaps"]++
	}
}

func (g *game) setEngine(name string) {
	if !g.oneIn(4) { // or else a bullet may stand in the way
		for _, e := range g.cast {
			if body, _ := g.bodies.Get(e); body.Bullet {
				g.bodies.Edit(e).Bullet = false
			}
		}
	}
	g.edited()
	g.tolerateRefusal(g.frame.SetPhysics(g.newEngine(name)))
	g.tally["physics swaps"]++
}

// tolerateRefusal also lets a solver refuse a world that blows up in its trial step.
func (g *game) tolerateRefusal(err error) {
	if err != nil && strings.Contains(err.Error(), "cannot change from") && strings.Contains(err.Error(), "the solver sent it") {
		g.tally["swaps refused"]++
		return
	}
	g.tolerate(err)
}

const sceneName = "soak.json"

// save returns the world as a file, once it has seen that loading that gives the same world.
func (g *game) save() []byte {
	var first, second bytes.Buffer
	g.must(g.registry.Save(g.w, &first, sceneName))
	other := ecs.NewWorld()
	other.SetErrorHandler(func(error) {}) // it does not know the script
	_, err := g.registry.Load(other, fstest.MapFS{sceneName: {Data: first.Bytes()}}, sceneName)
	g.must(err)
	g.must(g.registry.Save(other, &second, sceneName))
	if other.Len() != g.w.Len() || !bytes.Equal(first.Bytes(), second.Bytes()) {
		g.must(fmt.Errorf("a saved world of %d entities loads as another, of %d:\n%s", g.w.Len(), other.Len(), cmp.Diff(first.String(), second.String())))
	}
	return first.Bytes()
}

// reload replaces the world with its own save, and edits that before any step.
func (g *game) reload() {
	if g.oneIn(4) {
		g.undermine()
	}
	g.files[sceneName] = &fstest.MapFile{Data: g.save()}
	g.cast = nil
	for _, e := range g.oldestFirst() {
		g.w.Destroy(e)
	}
	if g.loaded != nil {
		g.must(g.loaded.Reload())
	} else {
		var err error
		g.loaded, err = g.registry.Load(g.w, g.files, sceneName)
		g.must(err)
	}
	g.witness = g.w.Find("witness")
	g.recast()
	g.edited()
	g.tally["reloads"]++
	if paused := g.frame.Paused(); g.oneIn(2) { // so that the backend has the world as it was loaded
		g.frame.SetPaused(true)
		g.tick(0)
		g.frame.SetPaused(paused)
	}
	g.undermine()
	g.edit(g.IntN(4))
}

// recast lets all that has no name be edited, what a level brought too.
func (g *game) recast() {
	g.cast = slices.DeleteFunc(g.oldestFirst(), func(e ecs.Entity) bool { return g.w.Name(e) != "" })
}

func (g *game) resolve(e ecs.Entity) transform.World { return transform.Resolve(g.w, e) }

func (g *game) oldestFirst() []ecs.Entity {
	return slices.SortedFunc(g.everyone.Entities(), ecs.Entity.Compare)
}

func (g *game) witnessView() render.View {
	view, _ := g.views.Of(g.witness)
	return view
}
