package audio

import "github.com/tandem2d/tandem/ecs/scene"

// Register lets scene files hold a [Source] as "AudioSource" and a [Listener] as "AudioListener".
func Register(r *scene.Registry) {
	scene.Register[Source](r, "AudioSource", "Audio")
	scene.Register[Listener](r, "AudioListener", "Audio")
}

// RegisterSettings lets scene files hold the [Settings] as the section "audio". It is apart
// from [Register], so that loading a saved game need not reset the player's volumes.
func RegisterSettings(r *scene.Registry) {
	scene.RegisterSection(r, "audio", defaultSettings(), SettingsOf)
}

// MarshalScene implements [scene.Marshaler].
func (b Bus) MarshalScene() (any, error) {
	return struct {
		Volume           *float64 // so that 0 is written
		Paused, RealTime bool
	}{&b.Volume, b.Paused, b.RealTime}, nil
}

// UnmarshalScene implements [scene.Unmarshaler]. What a file leaves out has its default, not zero.
func (b *Bus) UnmarshalScene(decode func(into any) error) error {
	type plainBus Bus // without this method
	*b = defaultBus()
	return decode((*plainBus)(b))
}
