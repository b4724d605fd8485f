package schedule

// Time is the resource that holds the frame's clock, in simulated seconds.
// The frame writes it; systems get a copy in their [Context]. It is restored, but not hashed.
type Time struct {
	// Delta is the time that the running phase covers: Step in the Fixed phase,
	// and the frame's scaled duration in the others, which is 0 while paused.
	Delta float64
	// Step is the length of a fixed step.
	Step float64
	// Elapsed is the total of all frames' durations, this one included. In the
	// Fixed phase it is instead the total of the steps taken before this one.
	Elapsed float64
	// Alpha is how far the picture is from the second to last step to the last,
	// from 0 to 1.
	Alpha float64
	// Frames and Steps count those that are complete.
	Frames, Steps uint64
	// Repeated says that this frame has run before, and was undone by a restore. Use it to
	// skip what the player would notice twice, but never let it change the world.
	Repeated bool `ecs:"shared"`
}
