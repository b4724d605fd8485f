package render

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const maxFontBytes = 64 << 20

func (f Font) isFile() bool {
	// Web fonts are read only to be told apart from unknown names.
	return slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}, strings.ToLower(path.Ext(string(f))))
}

// findFont is [fonts.missed], except that it first tries to read a font file. Pens
// cannot, since they may run in parallel systems.
func (t *texts) findFont(name Font) (want string) {
	f := t.fonts
	if f.faces[name] != nil || !name.isFile() {
		return f.missed(name)
	}
	if slices.Contains(f.unknown, name) {
		return ""
	}
	data, err := t.readFont(string(name))
	if err == nil {
		err = f.add(name, data)
	}
	if f.missed(name) == "" {
		return ""
	}
	return fmt.Sprintf("be a readable TrueType or OpenType file (%v)", err)
}

func (t *texts) readFont(name string) ([]byte, error) {
	file, err := OpenAsset(t.world, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, maxFontBytes+1))
	if len(data) > maxFontBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFontBytes>>20)
	}
	return data, err
}
