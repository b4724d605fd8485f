package driver

// Null is a backend that accepts everything and holds nothing: no body moves and
// no probe finds a shape. With it, only the bridge's own work is left to measure.
type Null struct{}

var _ Backend = Null{}

// Info claims every capability, so that the bridge sends all that it has. Null is no
// [Rewinder], or a backend that embeds it would pass for one.
func (Null) Info() Info { return Info{Name: "null", Capabilities: allCapabilities} }

// Apply drops the batch.
func (Null) Apply(_ *Batch, out *Results) error {
	out.Reset()
	return nil
}

// Step reports no change.
func (Null) Step(_ float64, out *Results) error {
	out.Reset()
	return nil
}

// Query gives each probe no candidates.
func (Null) Query(probes []Probe, out *Candidates) error {
	out.Reset()
	for range probes {
		out.EndProbe()
	}
	return nil
}

// Inspect reports an empty world.
func (Null) Inspect(out *Snapshot) error {
	out.Reset()
	return nil
}

// Reset does nothing.
func (Null) Reset() error { return nil }

// Close does nothing.
func (Null) Close() error { return nil }
