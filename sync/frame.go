package sync

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/internal/zeroes"
	"github.com/tandem2d/tandem/sync/internal/physicsdraw"
	"github.com/tandem2d/tandem/sync/profile"
)

const defaultMaxSteps = 8

// Config holds a frame's backends and options. Gravity and the step rate belong
// to the world: see [physics.Settings].
type Config struct {
	// Physics and Render become the frame's, and close with it. Nil means a backend that does nothing.
	// [Frame.SetPhysics] and [Frame.SetRender] replace them.
	Physics physicsdriver.Backend
	Render  renderdriver.Backend
	// Full starts the frame in full mode: see [Frame.SetFull].
	Full bool
	// Workers is how many goroutines may run systems, and share a large physics step. 0 means GOMAXPROCS.
	Workers int
	// MaxSteps caps the steps in one frame, so that a slow frame does not cause a
	// slower one; the time beyond it is dropped. 0 means 8.
	MaxSteps int
	// Audit is the slow debug mode in which Tick returns an error for any
	// component that was written without being marked. It also warns the world's error
	// handler of an edit to a zero that means a default, such as a Scale that is faded out.
	Audit bool
	// History is how many frames back [Frame.Restore] can go, up to 10,000. Each frame then
	// ends by saving what it has changed.
	History int
	// CheckRollback is the slow debug mode that, after each frame, goes back so many frames and runs
	// them again. If anything is written differently, Tick returns an [ErrDesync] that names the
	// step, the entity, the component and field, and the system. Systems then run one at a time.
	CheckRollback int
	// Profile, if set, is given the time and counts of every pass and system. Those then
	// run under pprof labels of their own, which replace any that the goroutine had.
	Profile *profile.Recorder
}

// Frame steps and draws one world. Call its methods from one goroutine, which
// with OpenGL is the one that has the context.
type Frame struct {
	world      *ecs.World
	workers    int
	systems    *schedule.Schedule
	transforms *transform.Propagator
	physics    physicsBridge
	render     renderBridge
	mirrors    []*mirror
	rows       [passCount]row
	profiler   *profiler // nil without a recorder

	physicsOverlay *physicsdraw.Overlay
	zeroes         *zeroes.Watcher // nil without Audit

	settings *physics.Settings
	time     *schedule.Time
	clock    clock
	inputs   inputs
	now      progress
	past     *past           // nil without a history
	checker  *checker        // nil without CheckRollback
	hasher   plumbing.Hasher // nil until a hash is asked for

	nextPhysics swapQueue[physicsdriver.Backend]
	nextRender  swapQueue[renderdriver.Backend]

	unsimulated           *ecs.Type // Body, while there is no physics backend and nobody has been told
	graphFault            string
	full, ticking, closed bool
	undrawn               bool // the world has been simulated since the last picture
}

type physicsBridge struct {
	seam.Physics[physicsdriver.Backend]
	public *physics.Bridge
}

type renderBridge struct {
	seam.Render[renderdriver.Backend]
	public *render.Bridge
}

// claim is the resource that says that a world has a frame.
type claim struct {
	ecs.Wiring
	taken     bool
	simulated float64 // where the last frame left off
}

// New returns the frame of a world, which can have one at a time.
func New(w *ecs.World, config Config) (*Frame, error) {
	claimed := ecs.WriteResource[claim](w)
	switch {
	case config.Workers < 0:
		return nil, fmt.Errorf("Config.Workers is %d; it must be 0 or more", config.Workers)
	case config.MaxSteps < 0:
		return nil, fmt.Errorf("Config.MaxSteps is %d; it must be 0 or more", config.MaxSteps)
	case config.History < 0 || config.History > maxHistory:
		return nil, fmt.Errorf("Config.History is %d; it must be from 0 to %d", config.History, maxHistory)
	case config.CheckRollback < 0 || config.CheckRollback > maxHistory:
		return nil, fmt.Errorf("Config.CheckRollback is %d; it must be from 0 to %d", config.CheckRollback, maxHistory)
	case claimed.taken:
		return nil, errors.New("the world already has a frame; close that one first")
	}
	f := &Frame{
		world:      w,
		workers:    cmp.Or(config.Workers, runtime.GOMAXPROCS(0)),
		transforms: transform.PropagatorOf(w),
		settings:   physics.SettingsOf(w),
		time:       ecs.WriteResource[schedule.Time](w),
		clock:      clock{controls: controls{scale: 1, interpolate: true}, maxSteps: cmp.Or(config.MaxSteps, defaultMaxSteps), simulated: claimed.simulated},
		inputs:     inputs{resource: ecs.WriteResource[input.State](w)},
	}
	for p := range passCount {
		f.rows[p] = row{name: p.name(), kind: p.kind()}
	}
	if config.Physics == nil {
		config.Physics, f.unsimulated = physicsdriver.Null{}, ecs.TypeOf[physics.Body](w)
	}
	if config.Render == nil {
		config.Render = renderdriver.Null{}
	}
	f.shareWorkers(config.Physics)
	f.physics.public, f.physics.Physics = physics.New(plumbing.Key{}, w, config.Physics)
	claimed.taken = true
	f.render.public, f.render.Render = render.New(plumbing.Key{}, w, config.Render)
	f.render.SetAudit(config.Audit)
	f.physicsOverlay = physicsdraw.Add(w, f.Render(), f.Physics().Backend)
	f.nextPhysics.present, f.nextRender.present = config.Physics, config.Render
	f.SetFull(config.Full)

	f.systems = schedule.New(w, schedule.Config{Workers: config.Workers, Audit: config.Audit})
	if config.Audit {
		f.zeroes = zeroes.Watch(w)
	}
	ecs.Internals(plumbing.Key{}, w).Exempt(reflect.TypeFor[input.State]()) // peers have their own
	if config.CheckRollback == 0 {
		f.keepHistory(config.History)
	} else {
		f.keepHistory(max(2*config.History, config.CheckRollback)) // a frame may then take two states
		f.checker = newChecker(f, config.CheckRollback)
	}
	if config.Profile != nil {
		f.attachProfile(config.Profile)
	}
	return f, nil
}

// World returns the frame's world.
func (f *Frame) World() *ecs.World { return f.world }

// Systems returns the schedule to which a game adds its systems.
func (f *Frame) Systems() *schedule.Schedule { return f.systems }

// Physics returns the physics bridge.
func (f *Frame) Physics() *physics.Bridge { return f.physics.public }

// Render returns the render bridge.
func (f *Frame) Render() *render.Bridge { return f.render.public }

// Profile returns [Config.Profile]. If there was none, it starts profiling into a new
// one, for which it must be called between frames.
func (f *Frame) Profile() *profile.Recorder {
	if f.profiler == nil {
		if f.ticking {
			panic("sync: Profile would start profiling inside a frame; call it from the main loop first, or set Config.Profile")
		}
		f.attachProfile(profile.NewRecorder())
	}
	return f.profiler.recorder
}

// Full reports whether the frame is in full mode.
func (f *Frame) Full() bool { return f.full }

// SetFull switches between dirty mode, in which each pass visits what changed,
// and full mode, in which it compares every row with what it last mirrored. Both
// give the same state and pictures to the bit, so full mode is a check on the
// dirty flags and shows what they save. Inside a frame it acts from the next one on.
func (f *Frame) SetFull(full bool) {
	f.full = full
	if f.ticking {
		f.now.switched = true
		return
	}
	f.transforms.SetFull(full)
	f.physics.SetFull(full)
	f.render.SetFull(full)
}

// Close detaches the scripts, removes the systems and closes the mirrors and both backends. The world
// lives on. Inside a frame that waits until the frame is over, and Tick returns any error.
func (f *Frame) Close() error {
	if f.closed {
		return nil
	}
	f.closed = true
	if f.ticking {
		return nil
	}
	return f.release()
}

func (f *Frame) release() error {
	if f.keepHistory(0); f.hasher != nil {
		last := lastSum(f.hasher.Sum())
		f.hasher.Close()
		f.hasher = last
	}
	if f.checker != nil {
		f.checker.tracer.Close()
	}
	script.DetachAll(f.world)
	f.systems.Close()
	f.zeroes.Close()
	err := f.closeMirrors()
	f.world.Deliver() // what they sent and reported on the way out
	*ecs.WriteResource[claim](f.world) = claim{simulated: f.clock.simulated}
	return errors.Join(err, f.nextPhysics.drop(), f.nextRender.drop(), f.physics.Close(), f.render.Close())
}

func (f *Frame) warnOfMissingPhysics() {
	if f.unsimulated != nil && f.unsimulated.InUse() {
		f.unsimulated = nil
		f.world.Report(errors.New("the world has bodies, but Config.Physics is nil, so they will not move; pass a backend such as box2d.New()"))
	}
}
