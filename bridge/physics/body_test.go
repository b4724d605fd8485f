package physics_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
)

func TestBodyTypeText(t *testing.T) {
	for _, typ := range []physics.BodyType{physics.DynamicBody, physics.KinematicBody, physics.StaticBody, 9} {
		text, err := typ.MarshalText()
		back := physics.BodyType(200)
		if err != nil || back.UnmarshalText(text) != nil || back != typ {
			t.Errorf("%v came back from %q as %v", typ, text, back)
		}
	}
	if err := new(physics.BodyType).UnmarshalText([]byte("rigid")); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestSettingsAreSeededOnce(t *testing.T) {
	w := ecs.NewWorld()
	if got := *physics.SettingsOf(w); got != physics.DefaultSettings() {
		t.Errorf("a new world has %+v", got)
	}
	*physics.SettingsOf(w) = physics.Settings{}
	if got := *physics.SettingsOf(w); got != (physics.Settings{}) || got.Step() != 1.0/60 {
		t.Errorf("zero settings became %+v, with a step of %v", got, got.Step())
	}
}
