package anim

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// Animator is the component that plays a clip, by setting the Texture and Region of
// its entity's sprite. Make one with [Play], since a Speed of 0 stands still.
type Animator struct {
	// Sheet is a name given to [Define], or else the path of a JSON file from Aseprite.
	Sheet string `scene:",path"`
	// Clip names one of the sheet's clips. With none, nothing plays, unless the sheet
	// has a clip of no name, as an export without tags does.
	Clip string
	// Speed multiplies time: 1 is as drawn, 0 holds the frame, and below 0 plays backwards.
	Speed float64

	// Frame counts the clip's frames from 0. For [PingPong] it counts on through the way back.
	Frame int
	// Time is the seconds since the start of Frame. Set either to seek.
	Time float64 `unit:"s"`
	// Finished says that a clip of mode [Once] stands at its end, or backwards at its start.
	Finished bool
	// Started says that a step has begun the clip that Current names. Leave both to the
	// animator: by them a loaded game carries on, and a Clip that is assigned starts afresh.
	Started bool
	Current string
}

// Play returns an animator that plays a clip of a sheet, at its own speed.
func Play(sheet, clip string) Animator { return Animator{Sheet: sheet, Clip: clip, Speed: 1} }

// Play starts another clip. The present one carries on, or stays finished, so it can be called in every frame.
func (a *Animator) Play(clip string) {
	if clip != a.Clip {
		a.Clip = clip
		a.Restart()
	}
}

// Restart plays the clip again from its start, or backwards from its end.
func (a *Animator) Restart() { *a = Animator{Sheet: a.Sheet, Clip: a.Clip, Speed: a.Speed} }

// Declare implements [ecs.Declarer]. The default has a Speed of 1, and a Sprite comes with it.
func (Animator) Declare(t *ecs.Type) {
	t.SetDefault(Play("", ""))
	t.Require(ecs.TypeOf[render.Sprite](t.World()))
	t.Derive(ecs.TypeOf[playing](t.World()))
	schedule.SetDefaultSystem(t, schedule.System{Name: "anim.advance", Phase: schedule.Fixed, Setup: advancing})
	// A clip that is chosen after the last step, or during a pause, shows in that very picture.
	schedule.SetDefaultSystem(t, schedule.System{Name: "anim.show", Phase: schedule.Mirror, Setup: showing})
}

// Register lets scene files hold an [Animator].
func Register(r *scene.Registry) { scene.Register[Animator](r, "Animator", "Rendering") }

// Event is sent to an entity when its animator enters a frame that [Clip.Events] names.
type Event struct{ Clip, Name string }

// Looped is sent to an entity each time that its clip starts over.
type Looped struct{ Clip string }

// Finished is sent to an entity when a clip of mode [Once] has shown its last frame for all its duration.
type Finished struct{ Clip string }
