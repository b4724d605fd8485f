// Package opengl is the render backend for OpenGL 3.3 core and, under js/wasm, for WebGL2.
//
// [New] needs a current context, such as package window makes, and every method
// must then be called on that context's thread. The backend draws into a
// framebuffer of its own and copies it to the bottom left of the window's at the
// end of Submit; swapping buffers is the window's job. It sets the GL state that
// it needs on every call and does not restore it, so it can share a context with a
// host that does the same. The host must end any transform feedback or conditional
// rendering first.
//
// The instance table lives in a texture. A frame uploads only its index lists,
// from which the vertex shader pulls one quad for each instance, and the fragment
// shader cuts the shape out by its signed distance. So one draw call covers any mix
// of shapes. Only a large polygon or polyline gets calls of its own, which spare
// the pixels far from its edges. For a light, one draw casts a fan of rays against
// the casters into a row of a shadow map, and a second adds the light.
//
// Changed rows go up packed together, and one draw puts them in place, so the calls do not grow with
// the number of scattered rows. Data is never written into a buffer that an earlier frame reads.
//
// A browser can take the context away. Calls then succeed and draw nothing, and once
// it is back a frame fills the backend anew: see [driver.Restorer].
//
// On the desktop without cgo the package still builds, and New returns an error.
package opengl
