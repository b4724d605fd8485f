package anim_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/sync"
)

// exported returns a file of twelve frames in a row, whose names do not sort in their order.
func exported(hash bool, meta string) string {
	var frames []string
	for i := range 12 {
		start := fmt.Sprintf(`{"filename": "hero %d.aseprite",`, i)
		if hash {
			start = fmt.Sprintf(`"hero %d.aseprite": {`, i)
		}
		frames = append(frames, fmt.Sprintf(`%s "frame": {"x": %d, "y": 0, "w": 1, "h": 1}, "rotated": false, "trimmed": false,
			"spriteSourceSize": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 1, "h": 1}, "duration": 100}`, start, i))
	}
	list := "[" + strings.Join(frames, ",\n") + "]"
	if hash {
		list = "{" + strings.Join(frames, ",\n") + "}"
	}
	return `{"frames": ` + list + `, "meta": {"version": "1.3.7", "image": "hero.png", "size": {"w": 16, "h": 1}, "scale": "1"` + meta + "}}"
}

func tagged(fields string) string {
	return `, "frameTags": [{"name": "walk", "from": 1, "to": 3, "color": "#000000ff", ` + fields + `}]`
}

func TestTagsPlayAsInAseprite(t *testing.T) {
	for fields, cells := range map[string][]int{
		`"direction": "forward"`:                         {1, 2, 3, 1, 2},
		`"direction": "reverse"`:                         {3, 2, 1, 3, 2},
		`"direction": "pingpong"`:                        {1, 2, 3, 2, 1, 2},
		`"direction": "pingpong_reverse"`:                {3, 2, 1, 2, 3, 2},
		`"direction": "forward", "repeat": "1"`:          {1, 2, 3, 3, 3},
		`"direction": "reverse", "repeat": 2`:            {3, 2, 1, 3, 2, 1, 1, 1},
		`"direction": "pingpong", "repeat": "1"`:         {1, 2, 3, 3, 3},
		`"direction": "pingpong", "repeat": "2"`:         {1, 2, 3, 2, 1, 1, 1},
		`"direction": "pingpong_reverse", "repeat": "3"`: {3, 2, 1, 2, 3, 2, 1, 1},
	} {
		for _, hash := range []bool{false, true} {
			g := newGame(t, sync.Config{})
			g.files("art/hero.json", exported(hash, tagged(fields)))
			want(t, fields, g.cells(g.Spawn(anim.Play("art/hero.json", "walk")), len(cells)), cells)
		}
	}
}

func TestAFileWithoutTagsLoopsAllItsFrames(t *testing.T) {
	for _, meta := range []string{"", `, "frameTags": []`} {
		g := newGame(t, sync.Config{})
		g.files("art/hero.json", exported(true, meta))
		want(t, "the cells", g.cells(g.Spawn(anim.Play("art/hero.json", "")), 13), []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0})
	}
}

func TestACelsUserDataIsAnEvent(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.files("art/hero.json", exported(false, tagged(`"direction": "pingpong", "repeat": "2"`)+
		`, "layers": [{"name": "feet", "cels": [{"frame": 2, "data": "step"}, {"frame": 3, "color": "#ff0000ff"}]}, {"name": "hat"}]`))
	log := g.listen()
	g.Spawn(anim.Play("art/hero.json", "walk"))
	g.steps(60)
	want(t, "the events", *log, []string{"step@6", "step@18", "finished walk@30"})
}

func TestFilesAsUsersSaveThemLoadAlike(t *testing.T) {
	load := func(text string) anim.Sheet {
		g := newGame(t, sync.Config{})
		g.files("art/hero.json", text)
		sheet, err := anim.Load(g.World, "art/hero.json")
		g.check(err)
		return sheet
	}
	clean := exported(true, tagged(`"direction": "forward"`))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want(t, "the texture", load(clean).Texture, "art/hero.png")
	for name, text := range map[string]string{
		"a byte-order mark and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":                     wide,
		"the sprite trimmed":         strings.NewReplacer(`"trimmed": false`, `"trimmed": true`, `Size": {"x": 0`, `Size": {"x": 4`).Replace(clean),
		"an absolute image":          strings.Replace(clean, "hero.png", `C:\\Users\\me\\hero.png`, 1),
		"backslashes":                strings.Replace(clean, "hero.png", `..\\art\\hero.png`, 1),
	} {
		want(t, name, load(text), load(clean))
	}
}

func TestABadFileIsReportedOnceWithItsCause(t *testing.T) {
	clean := exported(true, tagged(`"direction": "forward"`))
	with := func(old, changed string) string { return strings.Replace(clean, old, changed, 1) }
	var long []string
	for i := range 3 {
		long = append(long, fmt.Sprintf(`{"name": "%d", "from": 0, "to": 11, "repeat": "65535"}`, i))
	}
	for cause, text := range map[string]string{
		"it is not JSON":                  "\x89PNG",
		"line 3: invalid character":       with(`"x": 1,`, `"x": 1,,`),
		"it has no frames":                `{"version": 1}`,
		"it names no image":               with(`"image": "hero.png",`, ""),
		"Meta.FrameTags.From holds":       with(`"from": 1`, `"from": "a"`),
		"frame 0 is rotated":              with(`"rotated": false`, `"rotated": true`),
		"frames 0 and 1 are trimmed":      strings.Replace(with(`"trimmed": false`, `"trimmed": true`), `Size": {"x": 0`, `Size": {"x": 1`, 1),
		`tag "walk": it has frames 1 to`:  with(`"to": 3`, `"to": 12`),
		`tag "walk": its direction is "u`: with("forward", "up"),
		`tag "walk": its repeat is -1`:    with(`"to": 3`, `"to": 3, "repeat": "-1"`),
		`tag "walk": frame 0 lasts 0`:     strings.ReplaceAll(clean, `"duration": 100`, `"duration": 0`),
		`two tags are named "walk"`:       with(`"frameTags": [`, `"frameTags": [{"name": "walk"},`),
		`tag "1": with their repeats`:     with(`"frameTags": [`, `"frameTags": [`+strings.Join(long, ",")+","),
		"it is larger than 16 MiB":        clean + strings.Repeat(" ", 16<<20),
	} {
		g := newGame(t, sync.Config{})
		g.files("hero.json", text)
		g.Spawn(anim.Play("hero.json", "walk"))
		g.Spawn(anim.Play("hero.json", "run"))
		g.steps(3)
		g.wantReports(`sheet "hero.json": ` + cause)
	}
}

func TestASceneFileOrATiledPropertyPlaysAClipWithNoCode(t *testing.T) {
	registry := sync.NewRegistry()
	anim.Register(registry)
	tiles.Register(registry)
	level.Register(registry)
	files := fstest.MapFS{
		"art/hero.json": {Data: []byte(exported(true, tagged(`"direction": "forward"`)))},
		"levels/one.json": {Data: []byte(`{"version": 1, "entities": [
			{"name": "hero", "components": {"Animator": {"sheet": "../art/hero.json", "clip": "walk"}}}]}`)},
		"levels/one.tmx": {Data: []byte(`<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
			<objectgroup id="1"><object id="1" name="hero" x="8" y="8"><point/><properties>
			<property name="Animator.sheet" type="file" value="../art/hero.json"/><property name="Animator.clip" value="walk"/>
			</properties></object></objectgroup></map>`)},
	}
	fromScene, fromMap := newGame(t, sync.Config{}), newGame(t, sync.Config{})
	_, err := registry.Load(fromScene.World, files, "levels/one.json")
	fromScene.check(err)
	project, err := tiled.Open(registry, files, "levels/one.tmx", tiled.Config{})
	fromMap.check(err)
	fromMap.check(project.Load(fromMap.World))
	for _, g := range []*game{fromScene, fromMap} {
		want(t, "the cells", g.cells(g.Find("hero"), 4), []int{1, 2, 3, 1})
	}
}
