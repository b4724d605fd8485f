package profile

import (
	"fmt"
	"math"
	"time"
)

// FindingKind names a known reason for a slow frame.
//
// A frame is slow from 2 ms up. A row dominates if it is the slowest or takes a quarter of the frame.
// Rows are weighed without the hitches, so one load does not pass for a slow row. In a quick frame,
// a row with a quarter of it gets a finding too if a lesser trouble would otherwise come first.
//
// [IdleWrites] and [Churn] are sampled in the first four frames and then every thirteenth, by comparing
// up to 32 marked rows of each type before and after each system. One burst is not a finding.
type FindingKind string

const (
	// DroppedSteps is a game that has fallen behind real time. Its cost is the game time lost.
	DroppedSteps FindingKind = "dropped-steps"
	// SolverBound is a frame of which the physics engine's step takes over 60%, if the frame is
	// slow or the step takes over a quarter of the time that it simulates.
	SolverBound FindingKind = "solver-bound"
	// IdleWrites is a system that leaves 50 or more rows a frame unchanged, and at least half of
	// those that it marks. Its cost is their share of the rows that go through the changes.
	IdleWrites FindingKind = "idle-writes"
	// Churn is a component that is both added and removed 20 or more times a frame. A move is priced at 100 ns.
	Churn FindingKind = "churn"
	// FullAsFast is a world of 500 or more entities, of which render.push visits 90%, so that the dirty
	// flags save little. It yields to SolverBound and IdleWrites. Its cost includes transform.propagate.
	FullAsFast FindingKind = "full-as-fast"
	// QueryBound is a slow frame that rays, casts, overlaps and movers dominate, or any frame of
	// which 100 or more of them take a quarter.
	QueryBound FindingKind = "query-bound"
	// Allocation is a row that allocates 100 objects or 64 kB in frame after frame. It is priced at
	// 100 ns an object and 1 ns a byte, up to the row's time.
	Allocation FindingKind = "allocation"
	// Hitching is a run with a [Hitch] of 8 ms or more over the usual. Its cost is what all hitches add to the mean.
	Hitching FindingKind = "hitching"
	// SlowRow is a row that dominates a slow frame, if the other findings explain under half of it.
	SlowRow FindingKind = "slow-row"
)

// Finding is one reason why a frame is slower than it could be, in plain words.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Cost is the time at stake in a mean frame, which is at least 1% of it.
	Cost time.Duration `json:"cost_ns"`
	// Pass names the row that holds most of that time, where it is known.
	Pass string `json:"pass,omitempty"`
	// System and Component name the culprit, where there is one.
	System    string `json:"system,omitempty"`
	Component string `json:"component,omitempty"`
	// Problem says what was seen, and Advice what to do.
	Problem string `json:"problem"`
	Advice  string `json:"advice"`
}

func (r *Recorder) word(diagnoses []diagnosis) []Finding {
	findings := make([]Finding, len(diagnoses))
	for i := range diagnoses {
		d := &diagnoses[i]
		findings[i] = Finding{Kind: d.kind, Cost: d.cost, Pass: d.pass.name, System: d.system, Component: d.component}
		findings[i].Problem, findings[i].Advice = r.words(d)
	}
	return findings
}

func (r *Recorder) words(d *diagnosis) (problem, advice string) {
	stake := fmt.Sprintf("%s, %.0f%% of the frame", short(d.cost), min(100*ratio(d.cost, d.frame), 100))
	switch d.kind {
	case DroppedSteps:
		return fmt.Sprintf("Catch-up steps are being dropped: %.0f of the %.0f that were due, so the game runs slower than real time. It loses %s.", d.part, d.whole, stake),
			"Shorten the slowest rows, or lower the step rate or the time scale. Raise Config.MaxSteps only if the slow frames are rare."
	case SolverBound:
		return fmt.Sprintf("The solver bounds the frame: physics.step takes %s, with about %s bodies awake.", stake, rough(d.part)), adviceFor(stepKey)
	case IdleWrites:
		share := fmt.Sprintf("about %.0f%%", 100*d.part/d.whole)
		if d.part >= 0.99*d.whole { // a sample cannot tell this from all
			share = "all or nearly all"
		}
		return fmt.Sprintf("%q marks about %s rows of %s a frame, and leaves %s of them unchanged. Going through those takes about %s.",
				d.system, rough(d.whole), d.component, share, stake),
			"Asking for write access marks a row. Look through Reader.Of or Get, and call At or Edit only for rows that change."
	case Churn:
		return fmt.Sprintf("%s is added and removed about %s times a frame, and each time the entity moves to another table. That takes about %s.", d.component, rough(d.part), stake),
			"Leave it on the entity and switch it with SetEnabled, or keep the state in a field."
	case FullAsFast:
		return fmt.Sprintf("%.0f%% of the %.0f entities change in every frame, so the dirty flags skip next to nothing: here full mode comes closest to being as fast. Mirroring them takes %s.",
				100*d.part/d.whole, d.whole, stake),
			"Change fewer rows a frame, or have fewer entities. SetFull shows what the flags still save."
	case QueryBound:
		return fmt.Sprintf("Physics queries take %s: about %s a frame, which test %s candidates. The biggest share is asked by %s.", stake, rough(d.part), rough(d.whole), d.culprit.title()),
			"Ask less often, or for a few entities in each frame. Narrow Filter.Layers, use Blocked where any hit will do, or share them among the workers with Spread."
	case Allocation:
		return fmt.Sprintf("About %s objects a frame (%s) are allocated by %s. With collecting them, that takes up to %s.", rough(d.part), byteSize(d.whole), d.pass.title(), stake),
			"Keep slices, maps and closures from frame to frame, and format text only when it changes. A heap profile (runtime/pprof) shows the lines."
	case Hitching:
		worst := r.hitchAt(d.place)
		return fmt.Sprintf("Frame %d took %s rather than %s: %s. %s Hitches (%.0f in all) add a mean of %s.",
				worst.Frame, short(worst.Duration), short(worst.Usual), worst.where(), worst.why(), d.part, stake),
			worst.advice()
	default:
		if d.part >= 1 {
			stake += ", and visits about " + rough(d.part) + " rows"
		}
		return fmt.Sprintf("The time goes to %s, which takes %s.", d.pass.title(), stake), adviceFor(d.pass)
	}
}

// title names a row in a sentence.
func (k rowKey) title() string {
	switch {
	case k == otherKey:
		return "the code between the rows (event handlers, hooks and queued commands)"
	case k.kind == User:
		return fmt.Sprintf("%q", k.name)
	}
	return k.name
}

// adviceFor says how to shorten a row.
func adviceFor(k rowKey) string {
	if k.kind == User {
		return "Visit only what changed with a change reader, or share the work with Spread. Context.Section splits the row, and a CPU profile shows its lines under the label pass."
	}
	switch k.name {
	case Other:
		return "Spawn, destroy and send less in a frame, or move the handlers' work into a system, which has a row of its own."
	case stepKey.name:
		return "Only awake bodies cost: let them sleep, put those that need not collide on layers that ignore each other, allow more workers, or lower the step rate."
	case "physics.push", "physics.apply":
		return "Edit, create and destroy fewer bodies and colliders in a frame. Steer bodies by forces or velocities, and reuse them rather than spawn new ones."
	case "physics.writeback", "physics.events":
		return "This grows with the bodies that move and the contacts that they make: let bodies sleep, and put those that need not collide on layers that ignore each other."
	case propagateKey.name, renderPushKey.name, "render.upload":
		return "This grows with the rows that change, and with the children of those that move. Change fewer in a frame, and leave full mode off."
	default:
		return "This grows with what is drawn: show fewer or smaller things at once, and use fewer cameras, lights, effects and pen strokes."
	}
}

// rough rounds an estimate to two digits.
func rough(n float64) string {
	unit := math.Pow(10, max(math.Floor(math.Log10(n))-1, 0))
	return grouped(int(math.Round(n/unit) * unit))
}
