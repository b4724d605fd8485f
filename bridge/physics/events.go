package physics

// Events is the last pass of a step, in which what the backend reported is sent
// to the world as events. Bodies and colliders themselves raise none.
func (b *Bridge) Events() Counts { return Counts{} }
