// Package input holds the keyboard, the mouse, gamepads and touches as plain data.
//
// A frame keeps a [State] as a resource of its world. A script calls Input, and a
// system takes it once, in its set-up:
//
//	keys := ecs.ReadResource[input.State](s).Peek()
//
// A State has levels, which last (what is down, where the cursor is), and
// events, which are seen once (presses, releases, motion, scroll, text).
//
//   - Read it with [State.Down], [State.Pressed], [State.Released],
//     [State.Repeated], [State.Value], [State.Axis], [State.Cursor], [State.Motion],
//     [State.Scroll], [State.Text], [State.Pad], [State.Touches] and [State.Focused].
//   - Ask the player for a binding with [State.PressedKey], and pause on [State.LostFocus].
//   - Name what the player can do with [Bindings], and read that through [Actions].
//   - Feed it, as a window or a test does, with [State.Press], [State.Release],
//     [State.MoveCursor], [State.AddScroll], [State.Type], [State.MoveTouch],
//     [State.EndTouch], [State.SetFocused] and the methods of [Pad].
//   - Record or send it with [State.AppendBinary] and [State.UnmarshalBinary].
//   - Serve a reader that runs at its own pace, such as the fixed phase, by
//     giving it a State of its own: [State.Merge] into it every frame and call
//     [State.ClearEvents] each time it has run. It then sees each event once,
//     whether a frame has no step or many.
package input
