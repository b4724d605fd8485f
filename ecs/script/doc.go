// Package script gives an entity logic of its own: one Go value for each entity,
// with hooks that the frame calls. Systems suit batches; scripts suit a player,
// a door or a boss.
//
// A script is a struct that embeds [Base], or [Parallel], and has any of these methods:
//
//	Attach()                     it has its entity and properties; parents first
//	Ready()                      all that came with it is attached; children first
//	Update(dt float64)           once a frame, before physics or [AfterPhysics]
//	FixedUpdate(dt float64)      before each step
//	Draw()                       once a frame, when transforms are final
//	ContactBegin(contact.Begin)  its collider or body has met another
//	ContactEnd(contact.End)
//	SensorEnter(contact.Enter)   the same, where one is a sensor
//	SensorExit(contact.Exit)
//	Enabled(), Disabled()        it, its component or its entity was switched
//	Detach()                     exactly once after Attach, and last
//
// A hook that a later version adds will be called only for classes that ask for it
// with an [Option], so every other method name is yours.
//
// To do this, use that:
//
//	define or replace a class  [NewClass], [Register], [Unregister]
//	put one on an entity       [Use], [Scripts], [Add], [Remove], [SetEnabled]
//	reach its own components   [Get], [MustGet], [Edit], [Requires]
//	hear events                [Subscribe], [SubscribeTo], [Base.Own]
//	call another script        [Find]
//	build an inspector         [Classes], [Properties], [SetProperty], [ResetProperty]
//
// A world's first script brings the systems that run them all, so there is
// nothing to set up, and a world without scripts pays nothing.
package script
