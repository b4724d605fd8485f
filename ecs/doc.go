// Package ecs is an archetype entity-component store that knows what changed.
//
// A component is a plain Go struct. Entities with the same set of component
// types share tables with one contiguous column per type, and queries hand
// those columns out as slices. Typed handles give all access, which is how the
// store knows what was written and a scheduler knows what may run in parallel.
//
// To do this, use that:
//
//	make entities             [World.Spawn], [Spawner], [Prefab], [World.Defer]
//	get rid of them           [World.Destroy], [World.DestroyAll], [World.SetActive]
//	read, write by entity     [Read], [Write], [Reader.Get], [Writer.Edit]
//	add, remove, disable      [Component]
//	loop over many            [NewQuery], [Query.Batches], [Reader.Of], [Writer.Of], [World.BatchesOf]
//	find what changed         [Query.Changes], [Changes.Drain], [Changes.Mute]
//	parents and children      [World.SetParent], [View.Children], [View.Descendants]
//	names and tags            [Name], [View.Find], [World.AddTag], [Query.WithTag]
//	defaults and hooks        [Declarer], [Type], [World.OnInitialized]
//	share one value           [ReadResource], [WriteResource]
//	send events               [SenderOf], [Subscribe], [NewInbox], [World.Deliver]
//	change from parallel code [Commands]
//	stay out of a rollback    [Wiring], [World.Wire]
//	give memory back          [World.Trim]
//	hear of problems          [World.SetErrorHandler], [View.Report]
//
// Bad data never panics; it is returned or reported as an error. Only misuse of
// the API does, with a message that says what to do instead.
package ecs
