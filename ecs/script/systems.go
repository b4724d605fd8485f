package script

import (
	"container/heap"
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
	number    uint64 // counts the runs of the systems; an instance that one spawns joins from the next
	instances []*instance
	woken     byAge // switched on during a serial pass, in time for their turn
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
	if t := r.internals.Tracer(); t != nil {
		t.Note("a script that was attached, switched or detached")
	}
	p, dormant := &r.pass, r.dormant()
	p.number++
	for _, class := range r.classes {
		class.roster.tidy()
		if dormant || !class.runsIn(phase, h) || len(class.roster.listed) == 0 {
			continue
		}
		p.instances, p.hook, p.dt = class.roster.listed, h, c.Time.Delta
		c.Section(class.row)
		c.Count(len(p.instances), 0, 0)
		if class.parallel && h != drawHook {
			p.runParallel(c)
		} else {
			p.runSerial(&class.roster)
		}
		for i := 0; i < len(p.instances) && r.tracked(); i++ {
			if in := p.instances[i]; in.running() { // one that has stopped was noted then
				r.touch(in.entity)
			}
		}
		r.note(hookNames[h], class)
		p.instances = nil
	}
}

func (c *class) runsIn(phase schedule.Phase, h hook) bool {
	return c.hooks[h] && (h != updateHook || c.afterPhysics == (phase == schedule.PostPhysics))
}

func (p *pass) due(in *instance) bool { return in.running() && in.born != p.number }

func (p *pass) runSerial(r *roster) {
	for rest, met := p.instances, 0; len(rest)+len(p.woken) > 0; {
		var in *instance
		if len(rest) == 0 || len(p.woken) > 0 && olderFirst(p.woken[0], rest[0]) < 0 {
			in = heap.Pop(&p.woken).(*instance)
		} else {
			in, rest = rest[0], rest[1:]
		}
		if p.due(in) {
			in.call(p.hook, p.dt)
		}
		for ; met < len(r.joined); met++ {
			if other := r.joined[met]; other.born != p.number && olderFirst(in, other) < 0 {
				heap.Push(&p.woken, other)
			}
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
		if p.due(in) {
			if in.try(p.hook, p.dt); in.fault != nil {
				p.faulted.Store(true)
			}
		}
	}
}
