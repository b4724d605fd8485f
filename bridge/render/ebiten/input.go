package ebiten

import (
	"runtime"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

const (
	// Ebitengine drops the system's key repeats, so the last key pressed repeats at this pace.
	repeatDelay, repeatInterval = 400 * time.Millisecond, 33 * time.Millisecond
	// pixelsPerNotch is how far a browser scrolls for one notch of a wheel. Ebitengine passes its pixels on.
	pixelsPerNotch = 100
)

// Input turns Ebitengine's input into an [input.State], for a game that keeps its own loop. The zero value is ready to use.
type Input struct {
	state    input.State
	hadFocus bool
	captured bool
	cursor   geom.Vec2 // as reported, which for a captured one is anywhere
	repeat   repeater
	pads     pads

	text           []rune
	touches, ended []ebiten.TouchID
}

// Read returns the keys, text, mouse, touches, gamepads and focus, with the events of this tick. Call it
// once in each Update. Positions are in pixels of the screen that Layout asks for. The next call overwrites the result.
func (in *Input) Read() *input.State {
	in.state.ClearEvents()
	in.gather()
	return &in.state
}

// SetDeadZone is [input.State.SetDeadZone] for the pads that it reads.
func (in *Input) SetDeadZone(radius float64) error { return in.state.SetDeadZone(radius) }

// gather adds this tick's events to those that the state has.
func (in *Input) gather() {
	// A window starts without the focus, which would pause a game at its start.
	focused := ebiten.IsFocused()
	if in.hadFocus = in.hadFocus || focused; in.hadFocus {
		in.state.SetFocused(focused)
	}
	in.gatherKeys()
	in.gatherMouse()
	in.gatherTouches()
	in.pads.gather(&in.state)
}

func (in *Input) gatherKeys() {
	now := time.Now()
	for _, k := range keys {
		pressed := inpututil.IsKeyJustPressed(k.theirs)
		if pressed {
			in.repeat = repeater{k.ours, now.Add(repeatDelay)}
		}
		// Ebitengine counts a modifier as held for the tick of its release, and so does this.
		feed(&in.state, k.ours, pressed, inpututil.KeyPressDuration(k.theirs) > 0)
	}
	in.repeat.feed(&in.state, now)
	in.text = ebiten.AppendInputChars(in.text[:0])
	in.state.Type(in.text...)
}

// feed keeps a tap that began and ended within one tick, and a release and a new press.
func feed(state *input.State, key input.Key, pressed, down bool) {
	if pressed || down && !state.Down(key) {
		state.Release(key)
		state.Press(key)
	}
	if !down {
		state.Release(key)
	}
}

type repeater struct {
	key input.Key
	due time.Time
}

func (r *repeater) feed(state *input.State, now time.Time) {
	if state.Down(r.key) && !now.Before(r.due) {
		state.Press(r.key)
		r.due = now.Add(repeatInterval)
	}
}

func (in *Input) gatherMouse() {
	for button, key := range [...]input.Key{
		ebiten.MouseButtonLeft: input.MouseLeft, ebiten.MouseButtonMiddle: input.MouseMiddle, ebiten.MouseButtonRight: input.MouseRight,
		ebiten.MouseButton3: input.MouseBack, ebiten.MouseButton4: input.MouseForward,
	} {
		button := ebiten.MouseButton(button)
		feed(&in.state, key, inpututil.IsMouseButtonJustPressed(button), inpututil.MouseButtonPressDuration(button) > 0)
	}
	wheel := geom.V(ebiten.Wheel())
	if runtime.GOOS == "js" {
		wheel = wheel.Mul(1.0 / pixelsPerNotch)
	}
	in.state.AddScroll(wheel)

	at, captured := geom.V(ebiten.CursorPositionF()), ebiten.CursorMode() == ebiten.CursorModeCaptured
	switch motion := in.state.Motion(); {
	case !at.Finite():
		return
	case !captured:
		if in.state.MoveCursor(at); in.captured { // being let go is no motion
			in.state.AddMotion(motion.Sub(in.state.Motion()))
		}
	case in.captured:
		in.state.AddMotion(at.Sub(in.cursor))
	}
	in.cursor, in.captured = at, captured
}

func (in *Input) gatherTouches() {
	in.ended, in.touches = in.touches, ebiten.AppendTouchIDs(in.ended[:0])
	for _, id := range in.ended {
		if !slices.Contains(in.touches, id) {
			in.state.EndTouch(int(id))
		}
	}
	for _, id := range in.touches {
		in.state.MoveTouch(int(id), geom.V(ebiten.TouchPositionF(id)))
	}
}
