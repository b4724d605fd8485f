// Package audio mirrors sounds in the world into a backend, such as package oto for the
// speakers or package memory for a test. A frame costs what changed and what is heard.
//
// To do this, use that:
//
//	give a frame sound            [Attach]
//	play a sound and forget it    [Play], [PlayAt], [OneShot]
//	play one from an entity       [Source], [Once], [Loop], [Restart]
//	hear from somewhere           [Listener]
//	know how far it has got       [Finished], [Playhead]
//	set volumes, pause a group    [SettingsOf], [Settings.Bus]
//	preload, reload, add formats  [SoundsOf]
//	load and save scenes          [Register], [RegisterSettings]
//
// All that a game can observe follows the frame's clock, so a run is the same with any backend or none.
package audio
