package script_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
)

type switcher struct {
	script.Base
	update func(ecs.Entity)
}

func (s *switcher) Update(float64) { s.update(s.Entity()) }

func TestAPassRunsWhatIsSwitchedOnWhenItsTurnComes(t *testing.T) {
	const perClass = 60
	s, random := newStage(t, schedule.Config{}), rand.New(rand.NewPCG(1, 2))
	var entities []ecs.Entity
	var on [2 * perClass]bool
	next, calls := 0, 0
	flip := func() {
		i := random.IntN(len(on))
		on[i] = random.IntN(3) == 0
		s.SetActive(entities[i], on[i])
	}
	skipTo := func(e ecs.Entity) {
		for ; next < len(on) && entities[next] != e; next++ {
			want(t, fmt.Sprint("script ", next, " is on, and was passed over"), on[next], false)
		}
	}
	for _, name := range []string{"A", "B"} {
		s.register(script.NewClass(name, func() *switcher {
			return &switcher{update: func(e ecs.Entity) {
				skipTo(e)
				want(t, "it is on, and in order", next < len(on) && on[next], true)
				next, calls = next+1, calls+1
				flip()
				flip()
			}}
		}))
		for range perClass {
			on[len(entities)], entities = true, append(entities, s.Spawn(script.Use(name)))
		}
	}
	for range 50 {
		flip()
		next = 0
		s.frame()
		skipTo(ecs.Entity{})
	}
	want(t, "many ran", calls > 1000, true)
}
