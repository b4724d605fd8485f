// Package history is how the owners of simulation state keep its past.
//
// The states form a stack of limited depth. Saving pushes the present state, and drops the
// oldest one if the stack is full. Restoring makes a saved state the present one, and drops
// those after it, so that it is then the newest. All owners of one frame move together.
package history

// Owner is a piece of a simulation that can go back. It is made for one depth, the most
// states that it keeps, and costs nothing until then or after Close.
type Owner interface {
	// Save pushes the present state. The first may cost as much as the state is large, and
	// the others cost what has changed since the last Save or Restore.
	Save() Counts
	// Restore returns to the state that is so many before the newest, which exists.
	// With 0 it undoes what has changed since the last Save or Restore.
	Restore(back int) Counts
	// Close frees the states.
	Close()
}

// Counts is the work of a save or a restore.
type Counts struct {
	// Visited is the records looked at, Copied those that were copied, and Bytes their size.
	Visited, Copied, Bytes int
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Visited += other.Visited
	c.Copied += other.Copied
	c.Bytes += other.Bytes
}
