package draft

import (
	"errors"
	"fmt"
	"image"
	"path"

	// The formats that editors take, beside PNG. The renderer decodes whichever are linked.
	_ "image/gif"
	_ "image/jpeg"

	// Those of them that the standard library lacks.
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// ImageSize reads the size of an image from its header. The error says what to do about it.
func (s *Source) ImageSize(name string) (image.Point, error) {
	file, err := s.Open(name)
	if err != nil {
		return image.Point{}, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	config, _, err := image.DecodeConfig(file)
	if errors.Is(err, image.ErrFormat) {
		err = fmt.Errorf("%w; export it as a PNG, and use that in place of the %s file", err, path.Ext(name))
	}
	if err != nil {
		return image.Point{}, fmt.Errorf("%s: %w", name, err)
	}
	return image.Pt(config.Width, config.Height), nil
}
