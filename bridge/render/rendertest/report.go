package rendertest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// fail ends the case with what went wrong and the calls that led there.
func (s *studio) fail(format string, args ...any) {
	s.Helper()
	const shown = 6
	calls := s.sent
	if earlier := len(calls) - shown; earlier > 0 {
		calls = append([]string{fmt.Sprintf("(%d earlier calls)", earlier)}, calls[earlier:]...)
	}
	s.Fatalf("%s\nsent:\n  %s", fmt.Sprintf(format, args...), strings.Join(calls, "\n  "))
}

// compare fails on any pixel that the model does not admit, and explains the worst.
func (s *studio) compare(id driver.TextureID, got *image.RGBA) {
	s.Helper()
	want := s.model.sheets[id]
	if got.Rect.Size() != image.Pt(want.width, want.height) {
		s.fail("%s is %dx%d, want %dx%d", nameOf(id), got.Rect.Dx(), got.Rect.Dy(), want.width, want.height)
	}
	wrong, worst, worstAt := 0, 0.0, image.Point{}
	for y := range want.height {
		for x := range want.width {
			if miss := want.at(x, y).miss(pixelAt(got, x, y)); miss > 0 {
				wrong++
				if miss > worst {
					worst, worstAt = miss, image.Pt(x, y)
				}
			}
		}
	}
	if wrong == 0 {
		return
	}
	if runtime.GOOS != "js" { // a browser has no files, and asking for the folder would end the test
		s.save("got.png", got)
		s.save("want.png", want.image())
	}
	expected := want.at(worstAt.X, worstAt.Y)
	s.fail("%d pixels of %s are wrong. The worst, %v from the bottom left, is %v, want %v.\nlast to touch it: %s\ngo test -artifacts keeps got.png and want.png",
		wrong, nameOf(id), worstAt, pixelAt(got, worstAt.X, worstAt.Y), expected.shade, expected.cause())
}

func (s *studio) save(name string, m image.Image) {
	var file bytes.Buffer
	err := png.Encode(&file, m)
	if err == nil {
		err = os.WriteFile(filepath.Join(s.ArtifactDir(), name), file.Bytes(), 0o644)
	}
	if err != nil {
		s.Logf("saving %s: %v", name, err)
	}
}

func nameOf(id driver.TextureID) string {
	if id == driver.Screen {
		return "the screen"
	}
	return fmt.Sprintf("texture %d", id)
}

func describeBatch(b *driver.Batch) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Upload: %d instances, dirty %s; %d points, dirty %s", len(b.Instances), brief(b.DirtyInstances), len(b.Points), brief(b.DirtyPoints))
	if len(b.DestroyTextures)+len(b.DestroyEffects) > 0 {
		fmt.Fprintf(&text, "; release textures %v and effects %v", b.DestroyTextures, b.DestroyEffects)
	}
	for _, texture := range b.CreateTextures {
		fmt.Fprintf(&text, "; texture %d of %dx%d with %s", texture.ID, texture.Width, texture.Height, describeImage(texture.Pixels))
	}
	for _, patch := range b.Patches {
		fmt.Fprintf(&text, "; patch of texture %d at %v with %s", patch.ID, patch.At, describeImage(patch.Pixels))
	}
	for _, effect := range b.CreateEffects {
		fmt.Fprintf(&text, "; effect %d %q", effect.ID, effect.Source)
	}
	return text.String()
}

func describeImage(m *image.RGBA) string {
	if m == nil {
		return "no pixels"
	}
	return fmt.Sprintf("pixels %v", m.Rect)
}

func describeFrame(f *driver.Frame) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Submit: %dx%d at alpha %g, with %d transient instances", f.Width, f.Height, f.Alpha, len(f.Instances))
	for i, pass := range f.Passes {
		fmt.Fprintf(&text, "\n    pass %d into %s, viewport %+v, view %.4v", i, nameOf(pass.Target), pass.Viewport, pass.View)
		if pass.Clear {
			fmt.Fprintf(&text, ", clear to %v", pass.Background)
		}
		if pass.Effect.ID != 0 {
			fmt.Fprintf(&text, ", effect %+v", pass.Effect)
		}
		if len(pass.Lights) > 0 {
			fmt.Fprintf(&text, ", lights %s", brief(pass.Lights))
		}
		fmt.Fprintf(&text, ", draws %s", brief(describeDraws(pass.Draws)))
	}
	return text.String()
}

func describeDraws(draws []driver.Draw) (texts []string) {
	for _, draw := range draws {
		rows := make([]string, len(draw.Indices))
		for i, index := range draw.Indices {
			rows[i] = describeIndex(index)
		}
		text := brief(rows)
		if draw.Texture != 0 || draw.Blend != driver.BlendAlpha {
			text += fmt.Sprintf("{Texture:%d Blend:%d Ripple:%v}", draw.Texture, draw.Blend, draw.Ripple)
		}
		texts = append(texts, text)
	}
	return texts
}

func describeIndex(index driver.Index) string {
	if index&driver.Transient != 0 {
		return fmt.Sprintf("Transient|%d", index&^driver.Transient)
	}
	return fmt.Sprint(index)
}

// brief prints the start of a list.
func brief[T any](list []T) string {
	const shown = 8
	if len(list) > shown {
		return fmt.Sprintf("%+v and %d more", list[:shown], len(list)-shown)
	}
	return fmt.Sprintf("%+v", list)
}
