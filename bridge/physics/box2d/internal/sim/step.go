package sim

// Step advances the world by dt seconds. Each stage has a file of its own.
func (w *World) Step(dt float64) {
	w.begin(dt)
	defer w.pool.Stop()

	w.AdoptNative() // native.go: what a user did behind the world's back
	w.adoptWakes()
	w.pairs.tree.Trim()
	w.pairs.find()               // pairs.go: contacts for the fixtures that have moved or were edited
	w.narrow.collide()           // collide.go: manifolds; what an awake body touches wakes too
	w.dynamics.buildIslands()    // islands.go: slots, islands and graph colours
	w.dynamics.solveVelocities() // solve.go: forces, joints and contacts
	w.dynamics.solvePositions()  // solve.go: motion, and the overlaps and gaps that it leaves
	w.dynamics.moveBodies()      // move.go: the results go to the bodies and the tree
	if w.Continuous {
		w.pairs.find()
		w.impacts.solveAll(w.dynamics.islands.swept) // impacts.go: what moved too deep is taken back to where it hit
	}
	w.dynamics.sleep() // sleep.go: islands that have come to rest
}
