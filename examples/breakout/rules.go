package main

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

const startLives = 3

// Phase is how far a match has come.
type Phase int

const (
	Serving Phase = iota
	Playing
	Won
	Lost
)

// Match is the resource that the scripts share.
type Match struct {
	Phase        Phase
	Score, Lives int
}

// Rules is the script that takes a match from phase to phase.
type Rules struct {
	script.Base
	match         *Match
	bricks, balls *ecs.Query
	held          ecs.Entity
	quit          func()
}

func (r *Rules) Ready() {
	r.bricks, r.balls = ecs.NewQuery(r.World()), ecs.NewQuery(r.World())
	ecs.With[Brick](r.bricks)
	r.balls.WithTag("ball")
	r.held = r.World().Find("held ball")
	r.restart()
}

func (r *Rules) Update(float64) {
	in, m := r.Input(), r.match
	action := in.Pressed(input.KeySpace) || in.Pressed(input.MouseLeft)
	switch {
	case in.Pressed(input.KeyEscape):
		r.quit()
	case in.Pressed(input.KeyR), action && (m.Phase == Won || m.Phase == Lost):
		r.restart()
	case m.Phase == Serving && action:
		r.serve()
	case m.Phase == Playing && r.bricks.Count() == 0:
		m.Phase = Won
		r.World().DestroyAll(r.balls)
	case m.Phase == Playing && r.balls.Count() == 0:
		m.Lives--
		r.nextBall()
	}
}

func (r *Rules) restart() {
	r.World().DestroyAll(r.bricks)
	r.World().DestroyAll(r.balls)
	*r.match = Match{Lives: startLives}
	spawnBricks(r.World())
	r.nextBall()
}

func (r *Rules) nextBall() {
	if r.match.Lives == 0 {
		r.match.Phase = Lost
		return
	}
	r.match.Phase = Serving
	r.World().SetActive(r.held, true)
}

func (r *Rules) serve() {
	w := r.World()
	r.match.Phase = Playing
	w.Instantiate(ballPrefab, transform.Position(ecs.Read[transform.World](w).MustGet(r.held).Origin))
	w.SetActive(r.held, false)
}
