package schedule

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/crew"
)

// loan is the job of running a bridge's pass on the schedule's workers.
type loan struct {
	job
	borrower crew.Task
}

func (l *loan) work(piece, _ int) { l.borrower.Work(piece) }

func (s *Schedule) lendWorkers() {
	var l loan
	*ecs.WriteResource[crew.Crew](s.world) = crew.Crew{Workers: s.pool.size, Share: func(task crew.Task, pieces int) {
		l.borrower = task
		s.world.Concurrently(s.pool.size, func() { s.pool.run(&l.job, &l, pieces, 0) })
	}}
}

func (s *Schedule) recallWorkers() { *ecs.WriteResource[crew.Crew](s.world) = crew.Crew{} }
