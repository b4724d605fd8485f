package plumbing

// Event is something that may make one frame much slower than those around it.
type Event uint8

// The events, in the order in which a hitch lists them.
const (
	TextureDecoded Event = iota
	FileOpened
	ShaderCompiled
	BackendRebuilt
	BodyCreated
	BodyDestroyed
	EntitySpawned
	EntityDestroyed
	TableGrown
	StepRun
	EventCount
)

// SmallTable is the most rows of a table whose growth is no event.
const SmallTable = 1024

// Events holds how often each event happened in a frame, and the name of its first subject.
type Events [EventCount]struct {
	Count int
	Name  string
}

// Note counts an event so many times. The name may be empty.
func (e *Events) Note(event Event, times int, name string) {
	if e[event].Count == 0 {
		e[event].Name = name
	}
	e[event].Count += times
}
