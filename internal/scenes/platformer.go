package scenes

import (
	"errors"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Platformer is a course of N stages, with slopes, one-way ledges, lifts, ferries and
// gems, for a character and a camera that follows it.
func Platformer() Scene {
	return Scene{
		Name:     "platformer",
		Summary:  "a playable course of n stages",
		Controls: "Left, Right or A, D: run. Space: jump. Down or S: drop.",
		Defaults: Params{N: 6, Seed: 1},
		MaxN:     maxStages,
		build: func(frame *sync.Frame, p Params) error {
			return buildGame(frame, p, "platformer", seat{
				name: "player", color: amber, hands: bothHands(), hint: "Arrows or A, D to run, Space to jump", heading: 1, height: 15,
			})
		},
	}
}

// Splitscreen is the course of [Platformer] for two, who start at its two ends. Each has
// half of the picture, and a layer for their own score and backdrop.
func Splitscreen() Scene {
	return Scene{
		Name:     "splitscreen",
		Summary:  "two players and two views on a course of n stages",
		Controls: "Left view: A, D, W, S. Right view: the arrows.",
		Defaults: Params{N: 3, Seed: 1},
		MaxN:     maxStages,
		build: func(frame *sync.Frame, p Params) error {
			const width = 0.497
			return buildGame(frame, p, "splitscreen", seat{
				name: "player 1", color: amber, hands: []hand{leftHand()}, hint: "A, D to run, W to jump",
				heading: 1, height: 17, viewport: render.Viewport{Width: width, Height: 1},
			}, seat{
				name: "player 2", color: foam, hands: []hand{rightHand()}, hint: "Left, Right to run, Up to jump",
				heading: -1, height: 17, viewport: render.Viewport{X: 1 - width, Width: width, Height: 1},
			})
		},
	}
}

const (
	maxStages = 300
	// gemReturn is the seconds after which a collected gem is back.
	gemReturn = 15.0
)

// seat is what differs between players.
type seat struct {
	name, hint      string
	color           uint32
	hands           []hand
	heading, height float64
	viewport        render.Viewport
}

type player struct {
	*hero
	view  *chaseView
	score int
}

type takenGem struct {
	gem    ecs.Entity
	backAt float64
}

// game is a resource, so that it goes back with the world.
type game struct {
	players []*player
	taken   []takenGem // oldest first
	now     float64
}

func buildGame(frame *sync.Frame, p Params, name string, seats ...seat) error {
	w := frame.World()
	g := ecs.WriteResource[game](w)
	level := spawnCourse(w, p)
	for i, s := range seats {
		h := spawnHero(level, s)
		g.players = append(g.players, &player{hero: h, view: spawnChaseView(level, h.entity, s, mainLayer<<i)})
	}
	for _, gem := range level.gems {
		ecs.SubscribeTo(w, gem, func(enter contact.Enter) { g.collect(w, gem, enter.OtherBody) })
	}
	systems := frame.Systems()
	return errors.Join(
		systems.Add(named(name+".platforms", sway(w, level.platforms))),
		systems.Add(named(name+".play", g.play(w))),
		systems.Add(named(name+".follow", g.follow())),
	)
}

func (g *game) collect(w *ecs.World, gem, by ecs.Entity) {
	for _, p := range g.players {
		if p.entity == by && w.Active(gem) {
			w.SetActive(gem, false)
			g.taken = append(g.taken, takenGem{gem, g.now + gemReturn})
			p.score++
			p.view.showScore(p.score)
		}
	}
}

func (g *game) play(w *ecs.World) schedule.System {
	keys := ecs.ReadResource[input.State](w).Peek()
	return schedule.Serial("", schedule.Fixed, func(w *ecs.World, c *schedule.Context) {
		g.now = c.Time.Elapsed
		for len(g.taken) > 0 && g.taken[0].backAt <= g.now {
			if gem := g.taken[0].gem; w.Alive(gem) {
				w.SetActive(gem, true)
			}
			g.taken = slices.Delete(g.taken, 0, 1)
		}
		for _, p := range g.players {
			if err := p.step(keys, c.Time.Delta); err != nil {
				w.Report(err)
			}
		}
		c.Count(len(g.players), 0, 0)
	})
}

// follow runs after physics, which is when the drawn poses are known.
func (g *game) follow() schedule.System {
	return schedule.System{Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
		drawn, places := transform.DrawnOf(s), ecs.Write[transform.Transform](s)
		return func(c *schedule.Context) {
			for _, p := range g.players {
				if places.Has(p.entity) {
					p.view.chase(places, drawn.Affine(p.entity).Apply(geom.Vec2{}))
				}
			}
			c.Count(len(g.players), 0, 0)
		}
	}}
}
