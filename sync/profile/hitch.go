package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// Hitch is one frame that took at least twice as long as usual, and 2 ms longer. What is usual
// follows the last 16 frames, so a game that becomes slower for good has three hitches and then slow rows.
type Hitch struct {
	// Frame counts from 0 at the last Reset.
	Frame    int           `json:"frame"`
	Duration time.Duration `json:"duration_ns"`
	// Usual is the mean of the frames that were no hitches.
	Usual time.Duration `json:"usual_ns"`
	// Causes says in a few words each what happened in it that usually does not, such as "5,000 bodies created".
	//
	// A count is named if it is twice the usual, and reaches 1 for textures decoded, files read, shaders
	// compiled, backends rebuilt and tables grown beyond 1,024 rows; 2 for steps; 50 for bodies and 200 for
	// entities created or destroyed; or 1 MB allocated. So are 100 queries or 1,000 visits by a row
	// that holds a quarter of the extra time. A garbage collection is always named.
	Causes []string `json:"causes"`
	// Passes holds the rows that did anything in it, starting with the one furthest over its usual time. It is never empty.
	Passes []HitchPass `json:"passes"`
}

// HitchPass is one row's part in a [Hitch].
type HitchPass struct {
	Name     string        `json:"name"`
	Kind     Kind          `json:"kind"`
	Duration time.Duration `json:"duration_ns"`
	Usual    time.Duration `json:"usual_ns"`
	Visited  int           `json:"visited"`
	Sent     int           `json:"sent"`
	Bytes    int           `json:"bytes"`
}

// eventWords has, for each event, the fewest that can cause a hitch, and how to say one and many.
var eventWords = [plumbing.EventCount]struct {
	least     int
	one, many string
}{
	plumbing.TextureDecoded:  {1, "a texture decoded", "textures decoded"},
	plumbing.FileOpened:      {1, "a file read", "files read"},
	plumbing.ShaderCompiled:  {1, "a shader compiled", "shaders compiled"},
	plumbing.BackendRebuilt:  {1, "a backend rebuilt", "backends rebuilt"},
	plumbing.BodyCreated:     {50, "", "bodies created"},
	plumbing.BodyDestroyed:   {50, "", "bodies destroyed"},
	plumbing.EntitySpawned:   {200, "", "entities spawned"},
	plumbing.EntityDestroyed: {200, "", "entities destroyed"},
	plumbing.TableGrown:      {1, "a table grown", "tables grown"},
	plumbing.StepRun:         {2, "", "steps run"},
}

// The least of these that can cause a hitch.
const (
	manyRows  = 1000
	manyBytes = 1e6
)

func unusual(n, least int, usual float64) bool { return n >= least && float64(n) >= 2*usual }

func (r *Recorder) hitchesAt(places []int) []Hitch {
	hitches := make([]Hitch, len(places))
	for i, place := range places {
		hitches[i] = r.hitchAt(place)
	}
	return hitches
}

func (r *Recorder) hitchAt(place int) Hitch {
	frame, p := &r.slow.kept[place], &r.periods[run]
	h := Hitch{Frame: frame.number, Duration: frame.took, Usual: p.usual(), Causes: frame.unusualEvents(&p.steady)}
	var usualBytes int
	for row := range r.allRows {
		did, usual := &row.kept[place], r.usual(run, row)
		usualBytes += usual.allocs.Bytes
		if did.time > 0 || did.Counts != (Counts{}) {
			h.Passes = append(h.Passes, HitchPass{row.name, row.kind, did.time, usual.time, did.Visited, did.Sent, did.Bytes})
		}
		if did.time-usual.time < (h.Duration-h.Usual)/4 {
			continue
		}
		if row.rowKey == queryKey && unusual(did.Sent, minQueries, float64(usual.Sent)) {
			h.Causes = append(h.Causes, grouped(did.Sent)+" queries asked")
		} else if unusual(did.Visited, manyRows, float64(usual.Visited)) {
			h.Causes = append(h.Causes, fmt.Sprintf("%s rows visited by %s", grouped(did.Visited), row.name))
		}
	}
	slices.SortStableFunc(h.Passes, func(a, b HitchPass) int { return cmp.Compare(b.Duration-b.Usual, a.Duration-a.Usual) })
	if unusual(frame.allocs.Bytes, manyBytes, float64(usualBytes)) {
		h.Causes = append(h.Causes, byteSize(float64(frame.allocs.Bytes))+" allocated")
	}
	if frame.collected {
		h.Causes = append(h.Causes, "a garbage collection")
	}
	return h
}

func (f *slowFrame) unusualEvents(steady *steadySums) []string {
	causes := []string{}
	for event, happened := range f.events {
		words := eventWords[event]
		if !unusual(happened.Count, words.least, float64(steady.events[event])/float64(max(steady.frames, 1))) {
			continue
		}
		cause, others := words.one, ""
		if happened.Count > 1 {
			cause, others = grouped(happened.Count)+" "+words.many, " and others"
		}
		if happened.Name != "" {
			cause += " (" + happened.Name + others + ")"
		}
		causes = append(causes, cause)
	}
	return causes
}

// where names the rows that account for the extra time.
func (h *Hitch) where() string {
	const most = 3
	var parts []string
	for i, pass := range h.Passes[:min(len(h.Passes), most)] {
		if i == 0 || pass.Duration-pass.Usual >= (h.Duration-h.Usual)/10 {
			parts = append(parts, fmt.Sprintf("%s in %s", short(pass.Duration), pass.Name))
		}
	}
	return strings.Join(parts, ", ")
}

// why is a sentence on the causes.
func (h *Hitch) why() string {
	if len(h.Causes) == 0 {
		return "Nothing that is counted was unusual."
	}
	return "Unusual: " + strings.Join(h.Causes, ", ") + "."
}

func (h *Hitch) advice() string {
	if len(h.Causes) == 0 {
		return "Look for what that row does only now and then, and spread it over frames. If the hitches fall on any row, other programs are taking the processor."
	}
	return "Load and spawn ahead of time, or a little in each frame. If the frame was a loading screen, call Recorder.Reset after it."
}
