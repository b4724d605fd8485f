// Package storage holds the containers of tables that follow the size of the world. None
// of them copies or clears more in one frame than the frame's changes pay for, and each
// gives back what has gone unused for [Patience] frames.
//
//   - A table by small ids: [Array], with ids from [IDs].
//   - One that somebody needs in a single piece: [Flat], or a [Resizer] for a device's.
//   - Lists that are as long as one frame's work: a [Gauge] says when to [Shed] them.
//   - What is too small to give back, such as a bit for each id: [Bits], or a slice that is [Lengthened].
//
// The owner is the clock: it calls Trim or Ebbed once a frame. No id and no order
// depends on those calls, so results do not follow the frame rate.
package storage

// Patience is how many frames memory must go unused before it is given back, so that
// a count that swings allocates nothing. It is back within twice as many.
const Patience = 256
