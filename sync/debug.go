package sync

// ShowPhysics switches on or off the drawing of the colliders, joints and contacts
// that the physics backend holds. The render bridge's method of this name lists the colours.
func (f *Frame) ShowPhysics(on bool) {
	if on {
		f.render.ShowPhysics(f.physics.Backend)
	} else {
		f.render.ShowPhysics(nil)
	}
}
