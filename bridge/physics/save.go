package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// bodyStatus is the component that holds what a save must know of a body, and its other
// components cannot say. It comes and goes with [Body].
type bodyStatus struct {
	// targetVelocity is the Velocity that a kinematic target has given it, if any.
	targetVelocity Velocity
	// woken says that an edit has woken it, which Asleep shows only after the next step.
	woken bool
}

// AdjustSaves is for Tandem's own packages; not part of the API. It has a registry that
// knows the physics components save them such that the simulation can carry on from the file.
func AdjustSaves(key plumbing.Key, r *scene.Registry) {
	scene.Observe(key, r,
		func(w *ecs.World, loaded []ecs.Entity) { ecs.WriteResource[baselines](w).addLoaded(w, loaded) },
		func(w *ecs.World) { ecs.WriteResource[baselines](w).findDisturbed(transientIn(w)) })
	scene.BeforeSave(r, saveLostBody)
	scene.BeforeSave(r, saveReaction)
	scene.BeforeSave(r, saveTurns)
	scene.BeforeSave(r, saveAwake)
	scene.BeforeSave(r, saveStopped)
}

// transientIn returns a test for whether a save leaves an entity out.
func transientIn(w *ecs.World) func(ecs.Entity) bool {
	transients := ecs.Read[scene.Transient](w)
	return func(e ecs.Entity) bool { return !transients.InParents(e).IsZero() }
}

// saveLostBody saves Rest.Paired only for a joint whose A is gone or transient. A file holds
// that A as null, which alone would tie B to the world.
func saveLostBody(w *ecs.World, _ ecs.Entity, j *Joint) {
	if !j.A.IsZero() && j.Type != MouseJoint {
		j.Rest.Paired = !w.Alive(j.A) || transientIn(w)(j.A)
	}
}

// saveReaction saves the load of a joint that is acting.
func saveReaction(w *ecs.World, e ecs.Entity, j *Joint) {
	if reaction := ecs.Read[Reaction](w).MustGet(e); reaction.startsSolver() {
		j.Rest.Reaction = reaction
	}
}

// saveTurns puts in Rest.Angle the whole turns that a joint would otherwise be out by after a load.
func saveTurns(w *ecs.World, e ecs.Entity, j *Joint) {
	m := ecs.ReadResource[baselines](w).Peek().mirror
	if m == nil {
		return
	}
	if r := m.joints.PeekOf(e); r != nil && r.inBackend && r.synced.A == j.A && r.synced.B == j.B && j.Rest.Known {
		first := m.colliders.endOf(j.first())
		j.Rest.Angle += first.handedness() * m.joints.unrecoverableTurns(r)
	}
}

// saveAwake keeps a sleeper that an edit has woken, or is about to, from being loaded asleep in mid-air.
func saveAwake(w *ecs.World, e ecs.Entity, body *Body) {
	motion, _ := ecs.Read[transform.Motion](w).Get(e)
	simulated := motion.Mode != transform.MotionInherited
	woken := simulated && (ecs.ReadResource[allWoken](w).Get().yes || ecs.Read[bodyStatus](w).MustGet(e).woken)
	if woken || ecs.ReadResource[baselines](w).Peek().saveAwake[e] {
		body.Asleep = false
	}
}

// saveStopped drops the velocity that a target gave a kinematic body. The file has it at
// that target, from where it would drift for ever.
func saveStopped(w *ecs.World, e ecs.Entity, velocity *Velocity) {
	if status, ok := ecs.Read[bodyStatus](w).Get(e); ok && *velocity == status.targetVelocity {
		*velocity = Velocity{}
	}
}
