package windowing

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// CleanMappings returns the lines of pad mappings that GLFW can use. It would drop some bad ones in
// silence, and raise an error without a text for others.
func CleanMappings(text string) (string, error) {
	const maxLine, maxName = 1023, 127 // GLFW's
	mapping := regexp.MustCompile(`^(?:[[:xdigit:]]{32}|(xinput|hidapi|default)),([^,]*),.*:`)
	text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text)
	if err != nil {
		return "", fmt.Errorf("the pad mappings: %w", err)
	}
	var clean strings.Builder
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch parts := mapping.FindStringSubmatch(line); {
		case line == "" || line[0] == '#':
		case parts == nil:
			return "", fmt.Errorf(`line %d of the pad mappings starts with %.40q; `+
				`it must be of the form "<32 hex digits>,<name>,a:b0,b:b1,..."`, i+1, line)
		case len(line) > maxLine || len(parts[2]) > maxName:
			return "", fmt.Errorf("line %d of the pad mappings is too long; it may have %d bytes, and its name %d", i+1, maxLine, maxName)
		case parts[1] == "": // the others are SDL's own fallbacks
			clean.WriteString(line + "\n")
		}
	}
	return clean.String(), nil
}
