// Package anim plays clips of a sprite sheet on a [render.Sprite]. It needs no set-up: the
// first [Animator] brings its systems.
//
// To do this, use that:
//
//	play a clip                 [Play], [Animator.Play], [Animator.Restart]
//	use Aseprite's export       the JSON file's path as [Animator.Sheet]
//	cut clips from a grid       [Define], [Sheet], [Clip], [Grid]
//	change an exported sheet    [Load], then [Define]
//	act on a frame, or the end  [Event], [Looped], [Finished]
//	save and load animators     [Register]
//
// Clips advance in the fixed steps, so frames and events are the same at any frame rate.
// A sprite is written only when its frame changes, and an animator that stands still is not visited.
package anim
