package driver

// Rewinder is a backend that can go back to an earlier state, exactly. It counts only
// together with [CapRewind]: see [RewinderOf]. Any other backend is rebuilt instead.
//
// The states form a stack of limited depth. A state is all that later calls depend on:
// the world's settings, bodies, shapes and joints, contacts begun and not ended, warm starts,
// sleep timers, targets, and whatever a batch has left for the next step. Saving changes no result.
//
// Reset drops every state and keeps the depth. After an error from Apply or Step the states
// are as undefined as the world. So are both after an error from SaveState or RestoreState,
// unless the call was refused as described below.
type Rewinder interface {
	Backend

	// SetHistory drops every state, and sets the most that are kept from now on. With 0, as
	// in a new backend, there are none, and they cost nothing. It may be called at any time before Close.
	SetHistory(depth int)

	// SaveState pushes the present state, and drops the oldest one if the stack is full. It may
	// follow any call, Apply too. The first may cost as much as the world is large; the others
	// should cost what has changed since the last save or restore. With a depth of 0 it is refused.
	SaveState() (Copied, error)

	// RestoreState returns to the state that is so many before the newest, and drops those after
	// it. With 0 it undoes what has happened since the last save or restore. A state that is not
	// there is refused, and nothing changes.
	//
	// The backend does it all, and no batch is sent: what was created since is gone, and what was
	// destroyed or broke is back under its old id. No contact is reported as begun or ended. From
	// then on the same calls give the same bits in the same order as they would have after the save,
	// except that a probe may have other needless candidates.
	RestoreState(back int) (Copied, error)
}

// Copied is the work of a save or a restore, for the profile.
type Copied struct {
	// Records counts bodies, shapes, joints and contacts, and Bytes is their size.
	Records, Bytes int
}

// RewinderOf returns the backend as a [Rewinder] if it both declares [CapRewind] and has the methods.
// A wrapper that embeds a [Backend] passes on the capability alone, and so is rebuilt. One that
// embeds a Rewinder and has state of its own must restore that too, or leave the capability out.
func RewinderOf(backend Backend) (Rewinder, bool) {
	if rewinder, ok := backend.(Rewinder); ok && backend.Info().Capabilities.Has(CapRewind) {
		return rewinder, true
	}
	return nil, false
}
