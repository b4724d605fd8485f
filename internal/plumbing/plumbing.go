// Package plumbing holds what the world, the schedule, the scripts, the frame and
// the profiler ask of each other, and no game needs. Keeping it here leaves how
// Tandem schedules and samples free to change.
//
// Each package that serves these has one function that takes a [Key]:
// ecs.Internals, schedule.Observe and profile.FeedOf. So do the bridges' New: see package seam.
package plumbing

// Key is an argument that code outside this module cannot write.
type Key struct{ _ struct{} }
