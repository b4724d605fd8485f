//go:build cgo || js

package opengl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

// shadersOf returns the whole shaders of a user's effect. GLSL wants #version and
// #extension before all else, so they move ahead of effect.frag, inside a copy of
// the directives that they may depend on. The compiler's log keeps the user's line numbers.
func shadersOf(source string) (vertex, fragment string) {
	directive := regexp.MustCompile(`^\s*#\s*(\w+)\s*(\w*)`)
	body, version := strings.Split(withoutComments(source), "\n"), gl.Version
	head, undefines, moved := make([]string, len(body)), []string(nil), false
	for i, line := range body {
		switch match := directive.FindStringSubmatch(line); {
		case match == nil, match[1] == "pragma":
		case match[1] == "version":
			if body[i] = ""; !gl.Browser { // which has only one
				version = line + "\n"
			}
		case match[1] == "extension":
			head[i], body[i], moved = line, "", true
		case match[1] == "define":
			head[i], undefines = line, append(undefines, "#undef "+match[2])
		default:
			head[i] = line
		}
	}
	if vertex = gl.Version + coverVertexSource; strings.Contains(version, "es") { // the two dialects do not link
		vertex = version + coverVertexSource
	}
	if moved {
		version += "#line 1\n" + strings.Join(slices.Concat(head, undefines), "\n") + "\n"
	}
	return vertex, version + preludeSource + effectFragmentSource + "#line 1\n" + strings.Join(body, "\n")
}

// withoutComments also joins continued lines, so that each directive is one line. The
// line breaks that it takes out come after that line.
func withoutComments(source string) string {
	owed := 0
	return regexp.MustCompile(`//(\\\r?\n|.)*|/\*(?s:.*?)\*/|\\\r?\n|\n`).ReplaceAllStringFunc(source, func(found string) string {
		owed += strings.Count(found, "\n")
		switch found[0] {
		case '/':
			return " "
		case '\\':
			return ""
		}
		found, owed = strings.Repeat("\n", owed), 0
		return found
	})
}
