package sync

// ShowPhysics switches on or off the drawing of the colliders, joints and contacts
// that the physics backend holds, and of the shapes of the tiles in view.
//
// Colliders are grey if static, violet if kinematic, orange if dynamic and awake,
// blue if asleep, and yellow if sensors. Joints are teal, and contacts are red dots
// with their normals. Bodies are at their simulated poses, up to a step ahead of
// their sprites. It costs as much as the physical world is large.
func (f *Frame) ShowPhysics(on bool) { f.physicsOverlay.Show(on) }
