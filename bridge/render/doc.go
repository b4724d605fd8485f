// Package render draws a world. It mirrors components into a table that the
// backend retains, culls it for all viewers at once, and hands the backend
// ordered lists of rows. A frame costs what changed and what is seen.
//
// To do this, use that:
//
//	show a shape                  [Sprite], [Fill], [Outline], [Color]
//	show an image                 [Sprite.Texture], [Textures], [Cell]
//	load images ahead             [Textures.Preload], [Textures.PreloadInBackground]
//	shrink one without shimmer    [Textures.SetMipmaps]
//	tile or slice an image        [Repeat], [NineSlice]
//	walk behind a tree            [YSort], [Sprite.Pivot]
//	scroll at another speed       [Parallax], [NoParallax]
//	show words                    [Text]
//	draw for one frame, or a HUD  [WorldPen], [ScreenPen], [Pen.Image]
//	look at the world             [Camera]; a minimap is a second one with a [Viewport]
//	follow the hero               [Follow]
//	show pixel art                [PixelPerfect]
//	animate a sprite              package anim
//	draw into a texture           [Camera.Target]
//	turn the cursor into a point  [Views.WorldAt]
//	hide something                disable its component, deactivate its entity, or use [Layers]
//	light the world               [Light], [Ambient], [NoCasting], [NoLighting]
//	reflect it, or filter it      [Water], [PostEffect]
//	ask who sees what             [SightOf], [Tracker], [Viewer]
//	run a frame                   package sync
//	draw a component of your own  [Drawable], [AddDrawable], [Mirror], [Canvas], [Remirror]
//	keep many instances for one   [Retained], [Canvas.Retain], [Canvas.AddRetained]
//	add an effect of your own     [Effect], [AddEffect], [Graph], [Run], [Bridge.OnGraph], [Bridge.BeforeGraph]
//	give either its assets        [Bridge.Texture], [Canvas.Image], [Graph.Shader], [OpenAsset]
//	show what the bridge does     [Bridge.OnPush], [Bridge.OnDraw], [Sight.Viewpoints]
//	change the backend            sync.Frame.SetRender
//
// # What is sent
//
// One small record goes to the backend when a sprite's transform, shape,
// outline, colour, region, flip or filter gets a new value. Its order, layers and
// blend stay in the bridge. Nothing is sent for a camera's move, or for a frame
// between two steps: a record holds both poses, and the backend interpolates. A viewer
// takes one draw call, and one more wherever the blend or the texture changes along its list.
//
// # Bad data
//
// A component that is invalid, or needs what the backend lacks, is left out and
// reported once through [ecs.View.Report]. It is drawn again once corrected.
package render
