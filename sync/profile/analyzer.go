package profile

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Below these, waste is not worth a reader's attention.
const (
	minShare = 0.01 // of the frame, for any finding

	slowFrameTime = 2 * time.Millisecond
	minRowShare   = 0.25

	minIdleRows    = 50
	minIdleShare   = 0.5
	minChurn       = 20
	minFullRows    = 500
	minFullShare   = 0.9
	minSolverShare = 0.6
	minSolverLoad  = 0.25 // of the time that a step simulates
	minQueries     = 100
	minAllocs      = 100
	minAllocBytes  = 64 << 10
	minFeltHitch   = 8 * time.Millisecond // over the usual: half a frame at 60 Hz

	maxDiagnoses = maxWaste + 2*maxRows
)

// What is too fine to time is priced. An allocation's price includes collecting it.
const (
	movePrice   = 100 * time.Nanosecond
	objectPrice = 100 * time.Nanosecond
	bytePrice   = time.Nanosecond
)

// diagnosis is a finding before it is worded.
type diagnosis struct {
	kind              FindingKind
	pass, culprit     rowKey
	system, component string
	cost, frame       time.Duration
	part, whole       float64 // two counts, whose meaning depends on the kind
	place, number     int     // of the slowest hitch
}

func (d diagnosis) resembles(other diagnosis) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= max(a, b)/4 }
	return d.kind == other.kind && d.pass == other.pass && d.culprit == other.culprit &&
		d.system == other.system && d.component == other.component && d.number == other.number &&
		near(d.part, other.part) && near(d.whole, other.whole) &&
		near(float64(d.cost), float64(other.cost)) && near(float64(d.frame), float64(other.frame))
}

// analyzer finds what is wrong with a period. But for hitches and dropped steps it looks at the steady
// frames, so that one load does not pass for a slow row.
type analyzer struct {
	*Recorder
	which        int
	period       *period
	mean, steady time.Duration // the length of a frame, with and without the hitches
	diagnoses    []diagnosis
}

// analyze appends the diagnoses of a period, the costliest first.
func (r *Recorder) analyze(which int, diagnoses []diagnosis) []diagnosis {
	p := &r.periods[which]
	a := analyzer{r, which, p, p.whole.sum / time.Duration(p.frames()), p.usual(), diagnoses}
	for row := range r.allRows {
		row.explained = 0
	}
	a.findSolver()
	for i := range p.waste {
		a.findWaste(&p.waste[i])
	}
	a.findFull()
	for row := range r.allRows {
		a.findAllocation(row)
	}
	a.findSlowRows()
	a.findHitches()
	if p.dropping > 0 {
		lost := min(scaled(p.total.Step, p.mean(p.total.DroppedSteps)), a.mean)
		a.add(diagnosis{kind: DroppedSteps, cost: lost, part: float64(p.total.DroppedSteps), whole: float64(p.total.Steps + p.total.DroppedSteps)})
	}
	slices.SortStableFunc(a.diagnoses, func(x, y diagnosis) int { return cmp.Compare(y.cost, x.cost) })
	return a.diagnoses
}

func (a *analyzer) add(d diagnosis) {
	if d.frame = a.mean; d.cost >= scaled(a.mean, minShare) {
		a.diagnoses = append(a.diagnoses, d)
	}
}

func (a *analyzer) usualOf(row *row) work { return a.usual(a.which, row) }

// explain notes that a finding is about so much of a row's time, and returns that.
func explain(row *row, cost time.Duration) time.Duration {
	if row != nil {
		row.explained += cost
	}
	return cost
}

func (a *analyzer) isSlow() bool { return a.steady >= slowFrameTime }

func (a *analyzer) findSolver() {
	row := a.byName[stepKey]
	solver, steps := a.usualOf(row).time, a.period.mean(a.period.total.Steps)
	if ratio(solver, a.steady) > minSolverShare && (a.isSlow() || solver > scaled(a.period.total.Step, minSolverLoad*steps)) {
		a.addSolver(row)
	}
}

func (a *analyzer) addSolver(row *row) {
	moved, steps := a.usualOf(a.byName[rowKey{"physics.writeback", Bridge}]).Visited, a.period.mean(a.period.total.Steps)
	a.add(diagnosis{kind: SolverBound, pass: stepKey, cost: explain(row, a.usualOf(row).time), part: float64(moved) / cmp.Or(steps, 1)})
}

func (a *analyzer) findWaste(w *waste) {
	mean := func(total int) float64 { return float64(total) / float64(max(a.period.sampled, 1)) }
	d := diagnosis{kind: w.kind, system: w.system, component: w.component, part: mean(w.wasted()), whole: mean(w.sides[0].total)}
	switch {
	case !habitual(w.sides[0].frames, a.period.sampled) || !habitual(w.sides[1].frames, a.period.sampled):
	case w.kind == Churn && d.part >= minChurn:
		d.cost = min(scaled(movePrice, 2*d.part), a.steady)
		a.add(d)
	case w.kind == IdleWrites && d.part >= minIdleRows && d.part >= minIdleShare*d.whole:
		var most time.Duration
		for _, reader := range w.readers {
			// An unchanged row costs its readers what any other does, but is not sent on.
			did := a.usualOf(reader)
			cost := explain(reader, scaled(did.time, min(d.part, float64(max(did.Visited-did.Sent, 0)))/float64(max(did.Visited, 1))))
			if d.cost += cost; cost > most {
				most, d.pass = cost, reader.rowKey
			}
		}
		a.add(d)
	}
}

func (a *analyzer) findFull() {
	// The mode is beside the point where rows are dirty for nothing, or the time goes to the solver.
	moot := slices.ContainsFunc(a.diagnoses, func(d diagnosis) bool { return d.kind == IdleWrites || d.kind == SolverBound })
	push, propagate := a.byName[renderPushKey], a.byName[propagateKey]
	visited, entities := float64(a.usualOf(push).Visited), a.period.mean(a.period.total.Entities)
	if !moot && a.period.full == 0 && entities >= minFullRows && visited >= minFullShare*entities {
		cost := explain(push, a.usualOf(push).time) + explain(propagate, a.usualOf(propagate).time)
		a.add(diagnosis{kind: FullAsFast, pass: renderPushKey, cost: cost, part: min(visited, entities), whole: entities})
	}
}

func (a *analyzer) findAllocation(row *row) {
	if did := a.usualOf(row); row.allocs.heavy && isHeavy(did.allocs) {
		objects, bytes := float64(did.allocs.Objects), float64(did.allocs.Bytes)
		cost := explain(row, min(scaled(objectPrice, objects)+scaled(bytePrice, bytes), did.time))
		a.add(diagnosis{kind: Allocation, pass: row.rowKey, system: row.system(), cost: cost, part: objects, whole: bytes})
	}
}

// findSlowRows sees to it that each row that dominates a slow frame has a finding.
// So has one that dominates a quick frame, if a lesser trouble would else come first.
func (a *analyzer) findSlowRows() {
	slowest := a.most(func(w work) time.Duration { return w.time })
	var costliest time.Duration
	for i := range a.diagnoses {
		costliest = max(costliest, a.diagnoses[i].cost)
	}
	for row := range a.allRows {
		did := a.usualOf(row)
		large := ratio(did.time, a.steady) >= minRowShare
		dominant := a.isSlow() && (large || row == slowest) || large && costliest > 0 && did.time > costliest
		switch {
		case row.rowKey == queryKey && (dominant || large && did.Sent >= minQueries):
			asker := a.most(func(w work) time.Duration { return w.queryTime })
			a.add(diagnosis{
				kind: QueryBound, pass: queryKey, culprit: asker.rowKey, system: asker.system(),
				cost: did.time, part: float64(did.Sent), whole: float64(did.Visited),
			})
		case !dominant || row.explained >= did.time/2:
		case row.rowKey == stepKey && ratio(did.time, a.steady) > minSolverShare:
			a.addSolver(row)
		default:
			a.add(diagnosis{kind: SlowRow, pass: row.rowKey, system: row.system(), cost: did.time, part: float64(did.Visited)})
		}
	}
}

// most returns the row that has the most of something in a steady frame.
func (a *analyzer) most(of func(work) time.Duration) *row {
	most := &a.other
	for _, row := range a.rows {
		if of(row.periods[a.which].steady) > of(most.periods[a.which].steady) {
			most = row
		}
	}
	return most
}

func (a *analyzer) findHitches() {
	var room [keptFrames]int
	places := slices.DeleteFunc(a.appendHitches(room[:0], a.which), func(place int) bool {
		return a.slow.kept[place].number < a.history.added-a.period.whole.count // before this period
	})
	if len(places) == 0 || a.slow.kept[places[0]].took-a.steady < minFeltHitch {
		return
	}
	count, worst := a.period.hitches, &a.other
	for _, place := range places {
		if a.slow.kept[place].number < firstFrames {
			count++
		}
	}
	excess := func(row *row) time.Duration { return row.kept[places[0]].time - a.usualOf(row).time }
	for _, row := range a.rows {
		if excess(row) > excess(worst) {
			worst = row
		}
	}
	a.add(diagnosis{
		kind: Hitching, pass: worst.rowKey, system: worst.system(), cost: a.mean - a.steady,
		part: float64(count), place: places[0], number: a.slow.kept[places[0]].number,
	})
}

// system is the row's name if it is a game's, and else empty.
func (k rowKey) system() string {
	if k.kind != User {
		return ""
	}
	return k.name
}
