package tiled

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxMaps is the most maps that a world may have, and the most patterns.
const maxMaps = 1 << 16

// place is where a map is in its world, in pixels.
type place struct {
	file, name string
	at         geom.Vec2
	size       image.Point // as the world remembers it
}

// world returns a level for each map. A map that cannot be read fails only when it is loaded.
func (l *loader) world(file string) ([]draft.Level, error) {
	places, err := l.places(file)
	if err != nil {
		return nil, err
	}
	levels := make([]draft.Level, len(places))
	var unread []int
	for i, p := range places {
		m, failure := l.openMap(p)
		if failure != nil {
			unread, err = append(unread, i), cmp.Or(err, failure)
			continue
		}
		levels[i] = m.level()
	}
	if len(unread) == len(places) {
		return nil, draft.At(file, "", err)
	}
	for _, i := range unread { // by now the scale is known
		levels[i] = l.levelAt(places[i], image.Rectangle{Max: places[i].size})
	}
	return levels, nil
}

// places returns the maps that a world lists, and then those that its patterns match.
func (l *loader) places(file string) ([]place, error) {
	w, err := parse[tmx.World](l.source, file)
	if err != nil {
		return nil, err
	}
	if len(w.Maps)+len(w.Patterns) > maxMaps {
		return nil, draft.Errorf(file, "", "the world has over %d maps and patterns; split it", maxMaps)
	}
	var all []place
	for _, m := range w.Maps {
		all = append(all, place{file: draft.Resolve(file, m.FileName), at: geom.V(m.X, m.Y), size: image.Pt(m.Width, m.Height)})
	}
	matched, err := l.matches(file, w.Patterns)
	if err != nil {
		return nil, draft.At(file, "", err)
	}
	if all = named(append(all, matched...)); len(all) == 0 {
		return nil, draft.Errorf(file, "", "the world lists no map, and no file beside it matches a pattern")
	}
	return all, nil
}

func (l *loader) matches(file string, patterns []tmx.Pattern) (found []place, err error) {
	var beside []fs.DirEntry
	switch folder := path.Dir(file); {
	case len(patterns) == 0:
	case l.source.FS == nil:
		beside, err = os.ReadDir(folder)
	default:
		beside, err = fs.ReadDir(l.source.FS, folder)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range patterns {
		expression, err := regexp.Compile(p.Regexp)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w; use the syntax of Go's regexp package, or list the maps", p.Regexp, err)
		}
		if expression.NumSubexp() != 2 {
			return nil, fmt.Errorf("pattern %q must capture two numbers, for x and y", p.Regexp)
		}
		step := geom.V(draft.Or(p.MultiplierX, 1), draft.Or(p.MultiplierY, 1))
		for _, entry := range beside {
			match := expression.FindStringSubmatch(entry.Name())
			if match == nil || entry.IsDir() {
				continue
			}
			x, _ := strconv.Atoi(match[1]) // as in Tiled, what is no number counts as 0
			y, _ := strconv.Atoi(match[2])
			if found = append(found, place{
				file: draft.Resolve(file, entry.Name()),
				at:   geom.V(float64(float64(x)*step.X)+p.OffsetX, float64(float64(y)*step.Y)+p.OffsetY),
				size: image.Pt(draft.Or(p.MapWidth, int(max(step.X, -step.X))), draft.Or(p.MapHeight, int(max(step.Y, -step.Y)))),
			}); len(found) > maxMaps {
				return nil, fmt.Errorf("the patterns match over %d maps; split the world", maxMaps)
			}
		}
	}
	return found, nil
}

// named gives each place a name of its own: "cave", and then "cave 2". It drops a map's second mention at one spot.
func named(places []place) []place {
	var kept []place
	seen, taken, count := map[place]bool{}, map[string]bool{}, map[string]int{}
	for _, p := range places {
		spot := place{file: p.file, at: p.at}
		if seen[spot] {
			continue
		}
		base := stem(p.file)
		for p.name = base; taken[p.name]; p.name = fmt.Sprint(base, " ", count[base]+1) {
			count[base]++
		}
		seen[spot], taken[p.name] = true, true
		kept = append(kept, p)
	}
	return kept
}
