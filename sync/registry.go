package sync

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
)

// NewRegistry returns a scene registry that knows every built-in component and
// the "physics" section. Register a game's own components on it.
func NewRegistry() *scene.Registry {
	r := scene.NewRegistry()
	scene.RegisterSection(r, "physics", physics.DefaultSettings(), physics.SettingsOf)

	scene.Register[physics.Body](r, "Body", "Physics")
	scene.Register[physics.Collider](r, "Collider", "Physics")
	scene.Register[physics.Velocity](r, "Velocity", "Physics")
	scene.Register[physics.GravityScale](r, "GravityScale", "Physics")
	scene.Register[physics.ConstantForce](r, "ConstantForce", "Physics")
	scene.Register[physics.Joint](r, "Joint", "Physics")
	scene.Register[physics.Mover](r, "Mover", "Physics")
	scene.BeforeSave(r, noteLostBody)
	scene.BeforeSave(r, saveAwake)
	scene.BeforeSave(r, saveHalted)

	scene.Register[render.Sprite](r, "Sprite", "Rendering")
	scene.Register[render.Text](r, "Text", "Rendering")
	scene.Register[render.Camera](r, "Camera", "Rendering")
	scene.Register[render.Light](r, "Light", "Rendering")
	scene.Register[render.Ambient](r, "Ambient", "Rendering")
	scene.Register[render.NoCasting](r, "NoCasting", "Rendering")
	scene.Register[render.NoLighting](r, "NoLighting", "Rendering")
	scene.Register[render.Water](r, "Water", "Rendering")
	scene.Register[render.PostEffect](r, "PostEffect", "Rendering")
	scene.Register[render.Viewer](r, "Viewer", "Rendering")
	return r
}

// noteLostBody saves Rest.Paired only for a joint whose A is gone. A file holds that A
// as null, which alone would tie B to the world.
func noteLostBody(w *ecs.World, _ ecs.Entity, j *physics.Joint) {
	if !j.A.IsZero() && j.Type != physics.MouseJoint {
		j.Rest.Paired = !w.Alive(j.A)
	}
}

// saveAwake wakes a sleeper that an edit has disturbed since the last step. The
// backend knows to wake it, but one filled from the file would leave it in mid-air.
func saveAwake(w *ecs.World, e ecs.Entity, body *physics.Body) {
	if bridge := ecs.ReadResource[claim](w).Get().physics; bridge != nil && bridge.Disturbed(e) {
		body.Asleep = false
	}
}

// saveHalted drops the velocity that a target gave a kinematic body. The file has it at
// that target, from where it would drift for ever.
func saveHalted(w *ecs.World, e ecs.Entity, velocity *physics.Velocity) {
	if bridge := ecs.ReadResource[claim](w).Get().physics; bridge != nil && bridge.Driven(e) {
		*velocity = physics.Velocity{}
	}
}
