package main

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// player stands in for the window, and holds a gamepad.
type player struct {
	*testing.T
	sandbox.Window
	*ecs.World
	use      func(*player)
	frame    func(time.Duration, *input.State, image.Point) error
	in       input.State
	speakers *memory.Backend
}

func (p *player) Run(frame func(time.Duration, *input.State, image.Point) error) error {
	p.frame = frame
	p.wait(1)
	p.use(p)
	return nil
}

func (*player) Show(*image.RGBA) error { return nil }
func (*player) SetTitle(string)        {}
func (*player) Idle(time.Duration)     {}
func (*player) Close()                 {}

// isolateSaves gives the game an empty folder in place of the developer's own.
func isolateSaves(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, dir)
	}
}

// play runs the program, and returns what it complained of.
func play(t *testing.T, use func(*player), args ...string) string {
	t.Helper()
	p, c := &player{T: t, Window: sandbox.WindowOf(ecs.NewWorld()), use: use, speakers: memory.New()}, config()
	setUp := c.Setup
	c.Setup = func(frame *sync.Frame) error { p.World = frame.World(); return setUp(frame) }
	c.OpenHost = func(window.Config) (sandbox.Host, error) { return p, nil }
	c.OpenAudio = func() (driver.Backend, error) { return p.speakers, nil }
	var out strings.Builder
	if code := sandbox.Run(c, append([]string{"-render", "null"}, args...), &out, &out); code != 0 {
		t.Fatalf("exit code %d\n%s", code, &out)
	}
	return out.String()
}

func (p *player) wait(frames int) {
	for range frames {
		if err := p.frame(time.Second/60, &p.in, image.Pt(320, 180)); err != nil {
			p.Fatal(err)
		}
		p.in.ClearEvents()
	}
}

func (p *player) tap(keys ...input.Key) {
	for _, key := range keys {
		p.in.Pad(0).Press(key)
		p.wait(1)
		p.in.Pad(0).Release(key)
		p.wait(1)
	}
}

func (p *player) progress() *Progress          { return ecs.WriteResource[Progress](p.World) }
func (p *player) menu() *Menu                  { return ecs.WriteResource[Menu](p.World) }
func (p *player) place(e ecs.Entity) geom.Vec2 { return transform.Resolve(p.World, e).Origin }
func (p *player) hero() geom.Vec2              { return p.place(p.Find("hero")) }
