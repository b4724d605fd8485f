//go:build chipmunk && cgo

package sync_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestPlatformTeleportedAndPutToSleepLosesItsVelocity(t *testing.T) {
	backend, err := chipmunk.New()
	if err != nil {
		t.Fatal(err)
	}
	g := newGame(t, sync.Config{Physics: backend})
	platform, locals := g.w.Spawn(physics.Kinematic()), ecs.Write[transform.Transform](g.w)
	g.run(1)
	locals.Edit(platform).Position.X = 1
	g.run(1)
	locals.Edit(platform).Position.X = 9
	*ecs.Write[physics.Body](g.w).Edit(platform) = physics.Body{Type: physics.KinematicBody, Teleport: true, Asleep: true}
	g.run(2)
	want(t, "its velocity", ecs.Read[physics.Velocity](g.w).MustGet(platform), physics.Velocity{})
}
