package inspector

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/audio"
)

func TestASoundSourceIsShownAndEdited(t *testing.T) {
	d := newDesk(t)
	d.world.Amend(d.crate, audio.Loop("hum.wav"))
	d.tick()
	want(t, "the pitch", d.shown("Source.Pitch"), "1")
	d.retype("Source.Volume", "0")
	want(t, "the source", get[audio.Source](d), audio.Loop("hum.wav").WithVolume(0))
}
