package sync_test

import (
	"iter"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func TestEveryHookOfABridgeCanCancelItself(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New()})
	var calls [6]int
	var hooks [6]*ecs.Subscription
	once := func(i int) {
		calls[i]++
		hooks[i].Cancel()
	}
	hooks = [...]*ecs.Subscription{
		g.Physics().OnPush(func(iter.Seq[ecs.Entity]) { once(0) }),
		g.Physics().OnWriteBack(func(iter.Seq[ecs.Entity]) { once(1) }),
		g.Render().OnPush(func(iter.Seq[ecs.Entity]) { once(2) }),
		g.Render().OnView(func(*render.View) { once(3) }),
		g.Render().OnGraph(func(*render.Graph) { once(4) }),
		g.Render().OnDraw(func(*render.Canvas) { once(5) }),
	}
	for range 3 {
		g.w.Spawn(physics.Dynamic(), render.Sprite{})
		g.run(1)
	}
	want(t, "the calls", calls, [...]int{1, 1, 1, 1, 1, 1})
}
