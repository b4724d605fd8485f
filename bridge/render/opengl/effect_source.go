//go:build cgo || js

package opengl

import (
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

// shadersOf returns the whole shaders of a user's effect. GLSL wants #version and
// #extension before all else, so they move ahead of effect.frag, inside a copy of
// the directives that they may depend on. The compiler's log keeps the user's line numbers.
func shadersOf(source string) (vertex, fragment string) {
	body, version := strings.Split(withoutComments(source), "\n"), gl.Version
	head, undefines, moved := make([]string, len(body)), []string(nil), false
	for i, line := range body {
		switch directive, name := directiveOf(line); directive {
		case "", "pragma":
		case "version":
			if body[i] = ""; !gl.Browser { // which has only one
				version = line + "\n"
			}
		case "extension":
			head[i], body[i], moved = line, "", true
		case "define":
			head[i], undefines = line, append(undefines, "#undef "+name)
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

// directiveOf returns the first two words after a line's #. Package regexp would add much to a game's download.
func directiveOf(line string) (directive, name string) {
	rest, found := strings.CutPrefix(strings.TrimSpace(line), "#")
	if !found {
		return "", ""
	}
	words := append(strings.FieldsFunc(rest, func(r rune) bool { return r <= ' ' || r == '(' }), "", "")
	return words[0], words[1]
}

// withoutComments also joins continued lines, so that each directive is one line. The
// line breaks that it takes out come after that line.
func withoutComments(source string) string {
	var out strings.Builder
	owed, inLineComment := 0, false
	for rest := strings.ReplaceAll(source, "\r\n", "\n"); rest != ""; {
		size := 1
		switch {
		case strings.HasPrefix(rest, "\\\n"):
			size, owed = 2, owed+1
		case rest[0] == '\n':
			out.WriteString(strings.Repeat("\n", owed+1))
			owed, inLineComment = 0, false
		case inLineComment || strings.HasPrefix(rest, "//"):
			inLineComment = true
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			size = strings.Index(rest[2:], "*/") + 4
			owed += strings.Count(rest[:size], "\n")
			out.WriteByte(' ')
		default:
			out.WriteByte(rest[0])
		}
		rest = rest[size:]
	}
	return out.String()
}
