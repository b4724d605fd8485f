package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// FindingKind names a known reason for a slow frame.
type FindingKind string

const (
	// DroppedSteps is a game that has fallen behind real time.
	DroppedSteps FindingKind = "dropped-steps"
	// SolverBound is a frame that is mostly the physics engine's step.
	SolverBound FindingKind = "solver-bound"
	// IdleWrites is a system that marks rows without changing them.
	IdleWrites FindingKind = "idle-writes"
	// Churn is a component that keeps being added and removed.
	Churn FindingKind = "churn"
	// FullAsFast is a world of which so much changes that the dirty flags save little.
	FullAsFast FindingKind = "full-as-fast"
)

// Finding is one reason why a frame is slower than it could be, in plain words.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// System and Component name the culprit, where there is one.
	System    string `json:"system,omitempty"`
	Component string `json:"component,omitempty"`
	// Problem says what was seen, and Advice what to do.
	Problem string `json:"problem"`
	Advice  string `json:"advice"`
}

// Below these, waste is not worth a reader's attention.
const (
	minIdleRows    = 50
	minIdleShare   = 0.5
	minChurn       = 20
	minFullRows    = 500
	minFullShare   = 0.9
	minSolverShare = 0.6
	minSolverLoad  = 0.25 // of the time that a step simulates

	maxVerdicts = maxWaste + 3
)

// verdict is a finding before it is worded: so many of so many.
type verdict struct {
	kind              FindingKind
	system, component string
	part, whole       float64
}

func (v verdict) resembles(other verdict) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= max(a, b)/4 }
	return v.kind == other.kind && v.system == other.system && v.component == other.component &&
		near(v.part, other.part) && near(v.whole, other.whole)
}

// judge appends what is wrong with the period, the gravest first.
func (p *period) judge(report *Report, verdicts []verdict) []verdict {
	if p.dropping > 0 {
		due := p.total.Steps + p.total.DroppedSteps
		verdicts = append(verdicts, verdict{kind: DroppedSteps, part: float64(p.total.DroppedSteps), whole: float64(due)})
	}
	solver, frame := float64(report.pass("physics.step").Mean), float64(report.Frame.Mean)
	if solver > minSolverShare*frame && solver > minSolverLoad*report.Frame.Steps*float64(p.total.Step) {
		verdicts = append(verdicts, verdict{kind: SolverBound, part: solver, whole: frame})
	}
	first := len(verdicts)
	for i := range p.waste {
		if v, guilty := p.waste[i].judge(p.sampled); guilty {
			verdicts = append(verdicts, v)
		}
	}
	slices.SortStableFunc(verdicts[first:], func(a, b verdict) int { return cmp.Compare(b.part, a.part) })

	// The mode is beside the point where rows are dirty for nothing, or the time goes to the solver.
	moot := slices.ContainsFunc(verdicts, func(v verdict) bool { return v.kind == IdleWrites || v.kind == SolverBound })
	visited, entities := report.pass("render.push").Visited, p.mean(p.total.Entities)
	if !moot && p.full == 0 && entities >= minFullRows && visited >= minFullShare*entities {
		verdicts = append(verdicts, verdict{kind: FullAsFast, part: min(visited, entities), whole: entities})
	}
	return verdicts
}

func (w *waste) judge(sampled int) (v verdict, guilty bool) {
	mean := func(total int) float64 { return float64(total) / float64(max(sampled, 1)) }
	v = verdict{w.kind, w.system, w.component, mean(w.wasted()), mean(w.sides[0].total)}
	if !w.sides[0].habitual(sampled) || !w.sides[1].habitual(sampled) {
		return v, false
	}
	if w.kind == Churn {
		return v, v.part >= minChurn
	}
	return v, v.part >= minIdleRows && v.part >= minIdleShare*v.whole
}

func (r *Report) pass(name string) PassReport {
	if i := slices.IndexFunc(r.Passes, func(p PassReport) bool { return p.Name == name && p.Kind != User }); i >= 0 {
		return r.Passes[i]
	}
	return PassReport{}
}

func word(verdicts []verdict) []Finding {
	findings := make([]Finding, len(verdicts))
	for i, v := range verdicts {
		findings[i] = Finding{Kind: v.kind, System: v.system, Component: v.component}
		findings[i].Problem, findings[i].Advice = v.words()
	}
	return findings
}

func (v verdict) words() (problem, advice string) {
	percent := 100 * v.part / v.whole
	switch v.kind {
	case DroppedSteps:
		return fmt.Sprintf("Catch-up steps are being dropped: %.0f of the %.0f that were due, so the game runs slower than real time.", v.part, v.whole),
			"Shorten the slowest rows, or lower the step rate or the time scale. Raise Config.MaxSteps only if the slow frames are rare."
	case SolverBound:
		return fmt.Sprintf("The solver bounds the frame: physics.step takes %s, %.0f%% of it.", short(time.Duration(v.part)), percent),
			"Only awake bodies cost: let them sleep, put those that need not collide on layers that ignore each other, allow more workers, or lower the step rate."
	case IdleWrites:
		share := fmt.Sprintf("about %.0f%%", percent)
		if percent >= 99 { // a sample cannot tell this from all
			share = "all or nearly all"
		}
		return fmt.Sprintf("%q marks about %s rows of %s a frame, and leaves %s of them unchanged.", v.system, rough(v.whole), v.component, share),
			"Asking for write access marks a row. Look through Reader.Of or Get, and call At or Edit only for rows that change."
	case Churn:
		return fmt.Sprintf("%s is added and removed about %s times a frame, and each time the entity moves to another table.", v.component, rough(v.part)),
			"Leave it on the entity and switch it with SetEnabled, or keep the state in a field."
	default:
		return fmt.Sprintf("%.0f%% of the %.0f entities change in every frame, so the dirty flags skip next to nothing: here full mode comes closest to being as fast.", percent, v.whole),
			"Change fewer rows a frame, or have fewer entities. SetFull shows what the flags still save."
	}
}

// rough rounds an estimate to two digits.
func rough(n float64) string {
	unit := math.Pow(10, max(math.Floor(math.Log10(n))-1, 0))
	return fmt.Sprintf("%.0f", math.Round(n/unit)*unit)
}
