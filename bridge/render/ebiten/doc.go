// Package ebiten runs Tandem on Ebitengine, which needs no cgo on Linux, Windows, macOS or js/wasm.
//
// To hand Tandem the loop, call [Main] and use a [Window] as you would package window's. To keep an ebiten.Game of
// your own, simulate with an [Input] in Update, and in Draw put [Backend.Image] on the screen.
//
// The renderer has every capability but GLSL effects. Ebitengine has no vertex shaders, so each
// instance that is drawn costs processor time in every frame, moving or not.
package ebiten
