package schedule

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/workers"
)

// passJob runs a pass from outside the schedule, such as a bridge's, on its worker pool.
type passJob struct {
	job
	pass workers.Task
}

func (j *passJob) work(piece, _ int) { j.pass.Work(piece) }

// publishPool makes the worker pool a resource of the world.
func (s *Schedule) publishPool() {
	var j passJob
	*ecs.WriteResource[workers.Pool](s.world) = workers.Pool{Size: s.pool.size, Run: func(task workers.Task, pieces int) {
		j.pass = task
		s.world.Concurrently(s.pool.size, func() { s.pool.run(&j.job, &j, pieces, 0) })
	}}
}

func (s *Schedule) withdrawPool() { *ecs.WriteResource[workers.Pool](s.world) = workers.Pool{} }

func (s *Schedule) runPrologue() {
	if s.prologue.Run != nil {
		s.prologue.Run()
	}
}
