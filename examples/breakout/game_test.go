package main

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// A player plays the game without a window, through its input alone.
type player struct {
	*testing.T
	frame *sync.Frame
	w     *ecs.World
	match *Match
	in    input.State
	size  image.Point
	quit  bool
}

func newPlayer(t *testing.T) *player {
	p := &player{T: t, size: image.Pt(80, 60)}
	frame, err := newGame(soft.New(), func() { p.quit = true })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := frame.Close(); err != nil {
			t.Error(err)
		}
	})
	w := frame.World()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	p.frame, p.w, p.match = frame, w, ecs.WriteResource[Match](w)
	p.tick()
	return p
}

func (p *player) tick() {
	if err := p.frame.Tick(time.Second/60, &p.in, p.size); err != nil {
		p.Fatal(err)
	}
	p.in.ClearEvents()
}

func (p *player) tap(key input.Key) {
	p.in.Press(key)
	p.in.Release(key)
	p.tick()
}

// playUntil serves whenever it can, and calls steer in each frame of a rally.
func (p *player) playUntil(want Phase, steer func()) {
	for range 10 * 60 * 60 {
		switch p.match.Phase {
		case want:
			return
		case Serving:
			p.tap(input.KeySpace)
		case Playing:
			steer()
			p.tick()
		default:
			p.Fatalf("the match ended as %+v", *p.match)
		}
	}
	p.Fatalf("after ten minutes the match is %+v", *p.match)
}

func (p *player) position(name string) geom.Vec2 {
	at, _ := ecs.Read[transform.Transform](p.w).Get(p.w.Find(name))
	return at.Position
}

func (p *player) view() render.View {
	view, _ := render.ViewsOf(p.w).At(geom.V(1, 1))
	return view
}

func (p *player) wantFreshMatch() {
	p.Helper()
	bricks, balls := len(p.w.FindAll("brick")), len(p.w.FindAll("ball"))
	if *p.match != (Match{Lives: startLives}) || bricks != columns*len(rowColors) || balls != 0 {
		p.Errorf("after a restart: %+v, %d bricks, %d balls", *p.match, bricks, balls)
	}
}

func TestAutopilotWins(t *testing.T) {
	p, random := newPlayer(t), rand.New(rand.NewPCG(1, 2))
	p.playUntil(Won, func() {
		ball := p.position("ball")
		aim := 2*random.Float64() - 1 // a fixed aim can repeat one rally for ever
		p.in.MoveCursor(p.view().WorldToScreen(geom.V(ball.X-aim, 0)))

		if v, ok := ecs.Read[physics.Velocity](p.w).Get(p.w.Find("ball")); ok && math.Abs(v.Linear.Len()-ballSpeed) > 0.01 {
			t.Errorf("the ball at %v flies at %v", ball, v.Linear)
		}
	})
	if want := (Match{Won, 1500, startLives}); *p.match != want {
		t.Errorf("the match is %+v, want %+v", *p.match, want)
	}
	p.tap(input.MouseLeft)
	p.wantFreshMatch()
}

func TestIdlePlayerLoses(t *testing.T) {
	p := newPlayer(t)
	p.playUntil(Lost, func() {})
	if p.match.Lives != 0 {
		t.Errorf("lost with %d lives", p.match.Lives)
	}
	p.tap(input.KeySpace)
	p.wantFreshMatch()
}

func TestRestartInARally(t *testing.T) {
	p := newPlayer(t)
	p.tap(input.KeySpace)
	for i := 0; i < 120 && p.match.Score == 0; i++ {
		p.tick()
	}
	p.tap(input.KeyR)
	p.wantFreshMatch()
}

func TestKeysMoveThePaddleToTheWall(t *testing.T) {
	p := newPlayer(t)
	p.in.Press(input.KeyRight)
	for range 60 {
		p.tick()
	}
	if x := p.position("paddle").X; math.Abs(x+paddleWidth/2-halfWidth) > 1e-6 {
		t.Errorf("the paddle stopped at %v", x)
	}
}

func TestPictureShowsTheScore(t *testing.T) {
	p := newPlayer(t)
	p.size = image.Pt(400, 300)
	aboveCourt := func() []byte {
		p.tick()
		picture, err := p.frame.Render().Picture()
		if err != nil {
			t.Fatal(err)
		}
		return picture.Pix[:picture.PixOffset(0, int(p.view().WorldToScreen(geom.V(0, halfHeight)).Y))]
	}
	before := aboveCourt()
	p.tap(input.KeySpace)
	if !bytes.Equal(before, aboveCourt()) {
		t.Error("the HUD changed before the score did")
	}
	for range 60 {
		p.tick()
	}
	if p.match.Score == 0 || p.match.Lives != startLives || bytes.Equal(before, aboveCourt()) {
		t.Errorf("the HUD does not show %+v", *p.match)
	}
}

func TestCourtFitsAnyWindow(t *testing.T) {
	p := newPlayer(t)
	for _, p.size = range []image.Point{{300, 100}, {100, 300}} {
		p.tick()
		if size := p.view().Size(); size.X < 2*halfWidth || size.Y < 2*halfHeight {
			t.Errorf("a window of %v shows %v m", p.size, size)
		}
	}
}

func TestEscapeQuits(t *testing.T) {
	p := newPlayer(t)
	before := p.quit
	if p.tap(input.KeyEscape); before || !p.quit {
		t.Errorf("quitting is %v before Escape and %v after", before, p.quit)
	}
}
