package physics

// Events is the last pass of a step, in which what the backend reported is sent
// to the world as events.
func (b *Bridge) Events() Counts { return Counts{} }

// forgetContacts must follow every Reset of the backend.
func (b *Bridge) forgetContacts() {}
