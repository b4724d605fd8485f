package script

import (
	"sync/atomic"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// The systems that run scripts, for [schedule.System.Before] and After to name.
// Each class has a row of its own in the profile, "script." and its name.
const (
	UpdateSystem       = "scripts.update"
	FixedUpdateSystem  = "scripts.fixed"
	AfterPhysicsSystem = "scripts.after"
	DrawSystem         = "scripts.draw"
)

// pass is the job of calling one hook on one class's instances.
type pass struct {
	instances []*instance
	hook      hook
	dt        float64
	faulted   atomic.Bool
	share     func(lo, hi int, _ *ecs.Commands) // runShare, made once
}

func (r *runtime) declareSystems(t *ecs.Type) {
	r.pass.share = r.pass.runShare
	declare := func(name string, phase schedule.Phase, h hook) {
		system := schedule.Serial(name, phase, func(_ *ecs.World, c *schedule.Context) { r.run(c, phase, h) })
		system.Modes = schedule.Play
		if phase == schedule.PrePhysics {
			system.Modes |= schedule.Edit // an editor wants to hear of bad data too
		}
		schedule.SetDefaultSystem(t, system)
	}
	declare(UpdateSystem, schedule.PrePhysics, updateHook)
	declare(FixedUpdateSystem, schedule.Fixed, fixedUpdateHook)
	declare(AfterPhysicsSystem, schedule.PostPhysics, updateHook)
	declare(DrawSystem, schedule.Mirror, drawHook)
}

func (r *runtime) run(c *schedule.Context, phase schedule.Phase, h hook) {
	r.catchUp()
	classes := r.classes
	for _, class := range classes {
		class.roster.tidy()
	}
	if r.dormant() {
		return
	}
	for _, class := range classes {
		if !class.runsIn(phase, h) || class.roster.due == 0 {
			continue
		}
		p := &r.pass
		p.instances, p.hook, p.dt = class.roster.all[:class.roster.due], h, c.Time.Delta
		c.Section(class.row)
		c.Count(class.roster.due-min(class.roster.gone, class.roster.due), 0, 0)
		if class.parallel && h != drawHook {
			p.runParallel(c)
		} else {
			p.runSerial()
		}
		p.instances = nil
	}
}

func (c *class) runsIn(phase schedule.Phase, h hook) bool {
	return c.hooks[h] && (h != updateHook || c.afterPhysics == (phase == schedule.PostPhysics))
}

func (p *pass) runSerial() {
	for _, in := range p.instances {
		if in.running() {
			in.call(p.hook, p.dt)
		}
	}
}

// runParallel needs no buffer for moves: an instance writes only its own entity's
// rows, which no other can see before the pass is over, and marking is atomic.
func (p *pass) runParallel(c *schedule.Context) {
	c.SpreadRange(len(p.instances), p.share)
	if p.faulted.Swap(false) {
		for _, in := range p.instances {
			in.reportFault()
		}
	}
}

func (p *pass) runShare(lo, hi int, _ *ecs.Commands) {
	for _, in := range p.instances[lo:hi] {
		if in.running() {
			if in.try(p.hook, p.dt); in.fault != nil {
				p.faulted.Store(true)
			}
		}
	}
}
