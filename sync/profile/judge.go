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

	maxVerdicts = maxWaste + 2*maxRows
)

// What is too fine to time is priced. An allocation's price includes collecting it.
const (
	movePrice   = 100 * time.Nanosecond
	objectPrice = 100 * time.Nanosecond
	bytePrice   = time.Nanosecond
)

// verdict is a finding before it is worded.
type verdict struct {
	kind              FindingKind
	pass, culprit     rowKey
	system, component string
	cost, frame       time.Duration
	part, whole       float64 // two counts, whose meaning depends on the kind
	place, number     int     // of the slowest hitch
}

func (v verdict) resembles(other verdict) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= max(a, b)/4 }
	return v.kind == other.kind && v.pass == other.pass && v.culprit == other.culprit &&
		v.system == other.system && v.component == other.component && v.number == other.number &&
		near(v.part, other.part) && near(v.whole, other.whole) &&
		near(float64(v.cost), float64(other.cost)) && near(float64(v.frame), float64(other.frame))
}

// judge finds what is wrong with a period. But for hitches and dropped steps it looks at the steady
// frames, so that one load does not pass for a slow row.
type judge struct {
	*Recorder
	which        int
	period       *period
	mean, steady time.Duration // the length of a frame, with and without the hitches
	verdicts     []verdict
}

// judge appends the verdicts on a period, the costliest first.
func (r *Recorder) judge(which int, verdicts []verdict) []verdict {
	p := &r.periods[which]
	j := judge{r, which, p, p.whole.sum / time.Duration(p.frames()), p.usual(), verdicts}
	for row := range r.allRows {
		row.explained = 0
	}
	j.findSolver()
	for i := range p.waste {
		j.findWaste(&p.waste[i])
	}
	j.findFull()
	for row := range r.allRows {
		j.findAllocation(row)
	}
	j.findSlowRows()
	j.findHitches()
	if p.dropping > 0 {
		lost := min(scaled(p.total.Step, p.mean(p.total.DroppedSteps)), j.mean)
		j.add(verdict{kind: DroppedSteps, cost: lost, part: float64(p.total.DroppedSteps), whole: float64(p.total.Steps + p.total.DroppedSteps)})
	}
	slices.SortStableFunc(j.verdicts, func(a, b verdict) int { return cmp.Compare(b.cost, a.cost) })
	return j.verdicts
}

func (j *judge) add(v verdict) {
	if v.frame = j.mean; v.cost >= scaled(j.mean, minShare) {
		j.verdicts = append(j.verdicts, v)
	}
}

func (j *judge) usualOf(row *row) work { return j.usual(j.which, row) }

// explain notes that a finding is about so much of a row's time, and returns that.
func explain(row *row, cost time.Duration) time.Duration {
	if row != nil {
		row.explained += cost
	}
	return cost
}

func (j *judge) isSlow() bool { return j.steady >= slowFrameTime }

func (j *judge) findSolver() {
	row := j.byName[stepKey]
	solver, steps := j.usualOf(row).time, j.period.mean(j.period.total.Steps)
	if ratio(solver, j.steady) > minSolverShare && (j.isSlow() || solver > scaled(j.period.total.Step, minSolverLoad*steps)) {
		moved := j.usualOf(j.byName[rowKey{"physics.writeback", Bridge}]).Visited
		j.add(verdict{kind: SolverBound, pass: stepKey, cost: explain(row, solver), part: float64(moved) / cmp.Or(steps, 1)})
	}
}

func (j *judge) findWaste(w *waste) {
	mean := func(total int) float64 { return float64(total) / float64(max(j.period.sampled, 1)) }
	v := verdict{kind: w.kind, system: w.system, component: w.component, part: mean(w.wasted()), whole: mean(w.sides[0].total)}
	switch {
	case !habitual(w.sides[0].frames, j.period.sampled) || !habitual(w.sides[1].frames, j.period.sampled):
	case w.kind == Churn && v.part >= minChurn:
		v.cost = min(scaled(movePrice, 2*v.part), j.steady)
		j.add(v)
	case w.kind == IdleWrites && v.part >= minIdleRows && v.part >= minIdleShare*v.whole:
		var most time.Duration
		for _, reader := range w.readers {
			// An unchanged row costs its readers what any other does, but is not sent on.
			did := j.usualOf(reader)
			cost := explain(reader, scaled(did.time, min(v.part, float64(max(did.Visited-did.Sent, 0)))/float64(max(did.Visited, 1))))
			if v.cost += cost; cost > most {
				most, v.pass = cost, reader.rowKey
			}
		}
		j.add(v)
	}
}

func (j *judge) findFull() {
	// The mode is beside the point where rows are dirty for nothing, or the time goes to the solver.
	moot := slices.ContainsFunc(j.verdicts, func(v verdict) bool { return v.kind == IdleWrites || v.kind == SolverBound })
	push, propagate := j.byName[renderPushKey], j.byName[propagateKey]
	visited, entities := float64(j.usualOf(push).Visited), j.period.mean(j.period.total.Entities)
	if !moot && j.period.full == 0 && entities >= minFullRows && visited >= minFullShare*entities {
		cost := explain(push, j.usualOf(push).time) + explain(propagate, j.usualOf(propagate).time)
		j.add(verdict{kind: FullAsFast, pass: renderPushKey, cost: cost, part: min(visited, entities), whole: entities})
	}
}

func (j *judge) findAllocation(row *row) {
	if did := j.usualOf(row); row.allocs.heavy && isHeavy(did.allocs) {
		objects, bytes := float64(did.allocs.Objects), float64(did.allocs.Bytes)
		cost := explain(row, min(scaled(objectPrice, objects)+scaled(bytePrice, bytes), did.time))
		j.add(verdict{kind: Allocation, pass: row.rowKey, system: row.system(), cost: cost, part: objects, whole: bytes})
	}
}

// findSlowRows sees to it that each row that dominates a slow frame has a finding.
func (j *judge) findSlowRows() {
	slowest := j.most(func(w work) time.Duration { return w.time })
	for row := range j.allRows {
		did := j.usualOf(row)
		large := ratio(did.time, j.steady) >= minRowShare
		dominant := j.isSlow() && (large || row == slowest)
		switch {
		case row.rowKey == queryKey && (dominant || large && did.Sent >= minQueries):
			asker := j.most(func(w work) time.Duration { return w.queryTime })
			j.add(verdict{
				kind: QueryBound, pass: queryKey, culprit: asker.rowKey, system: asker.system(),
				cost: did.time, part: float64(did.Sent), whole: float64(did.Visited),
			})
		case dominant && row.explained < did.time/2:
			j.add(verdict{kind: SlowRow, pass: row.rowKey, system: row.system(), cost: did.time, part: float64(did.Visited)})
		}
	}
}

// most returns the row that has the most of something in a steady frame.
func (j *judge) most(of func(work) time.Duration) *row {
	most := &j.other
	for _, row := range j.rows {
		if of(row.periods[j.which].steady) > of(most.periods[j.which].steady) {
			most = row
		}
	}
	return most
}

func (j *judge) findHitches() {
	var room [keptFrames]int
	places := slices.DeleteFunc(j.appendHitches(room[:0], j.which), func(place int) bool {
		return j.slow.kept[place].number < j.history.added-j.period.whole.count // before this period
	})
	if len(places) == 0 || j.slow.kept[places[0]].took-j.steady < minFeltHitch {
		return
	}
	count, worst := j.period.hitches, &j.other
	for _, place := range places {
		if j.slow.kept[place].number < firstFrames {
			count++
		}
	}
	excess := func(row *row) time.Duration { return row.kept[places[0]].time - j.usualOf(row).time }
	for _, row := range j.rows {
		if excess(row) > excess(worst) {
			worst = row
		}
	}
	j.add(verdict{
		kind: Hitching, pass: worst.rowKey, system: worst.system(), cost: j.mean - j.steady,
		part: float64(count), place: places[0], number: j.slow.kept[places[0]].number,
	})
}

// system is the row's name if it is a game's, and else empty.
func (k rowKey) system() string {
	if k.kind != User {
		return ""
	}
	return k.name
}
