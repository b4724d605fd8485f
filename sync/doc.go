// Package sync runs the frame: it owns the clock, the systems and both bridges,
// and calls them in one fixed order, which [Frame.Tick] spells out. A game starts here.
//
// To do this, use that:
//
//	choose backends and options  [New], [Config]
//	run a frame                  [Frame.Tick], which window.Window.Run can call
//	simulate and draw apart      [Frame.Simulate], [Frame.Draw]
//	add logic                    [Frame.Systems], or package ecs/script
//	pause, step or slow down     [Frame.SetPaused], [Frame.SingleStep], [Frame.SetTimeScale]
//	change a backend             [Frame.SetPhysics], [Frame.SetRender]
//	mirror into another system   [Frame.AddMirror]
//	keep input from the game     [Frame.OnInput]
//	go back in time              [Config.History], [Frame.Restore], [Frame.Rewind]
//	read the picture, draw more  [Frame.Render]
//	load and save scenes         [NewRegistry]
//	find out why it is slow      [Config.Profile], [Frame.Profile]
//	find out why it is wrong     [Frame.ShowPhysics], [Frame.SetFull], [Config.Audit], package sync/inspect
//	find out why two runs part   [Frame.Hash], [Config.CheckRollback], package sync/replay
//
// The name is also that of a standard package; import one of them under another
// name where a file needs both.
package sync
