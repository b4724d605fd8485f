package box2d

import "github.com/tandem2d/tandem/bridge/physics/driver"

// Query implements [driver.Backend].
func (b *Backend) Query(probes []driver.Probe, out *driver.Candidates) (err error) {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	defer func() {
		// Unlike contain, this writes nothing that another query reads.
		if cause := recover(); cause != nil {
			err = panicError("Query", cause)
		}
	}()
	for i := range probes {
		b.world.Probe(&probes[i], out)
		out.EndProbe()
	}
	return nil
}
