package anim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
)

// maxFrames bounds the frames and events of a file's clips, with their repeats written out.
const maxFileBytes, maxFrames = 16 << 20, 1 << 20

// Load reads the JSON file of Aseprite's Export Sprite Sheet, from where textures are found. An animator
// does that by itself; call it to change the sheet before giving it to [Define], or to hear of errors early.
//
// Each tag is a clip, and a file with none has one clip of no name. The user data of a cel is the name of an [Event].
func Load(w *ecs.World, name string) (Sheet, error) {
	var file export
	var sheet Sheet
	err := file.read(w, name)
	if err == nil {
		sheet, err = file.sheet(name)
	}
	if err != nil {
		return Sheet{}, fmt.Errorf("sheet %q: %w", name, err)
	}
	return sheet, nil
}

// export is what matters of Aseprite's file.
type export struct {
	Frames exportedFrames
	Meta   struct {
		Image     string
		FrameTags []tag
		Layers    []struct {
			Cels []struct {
				Frame int
				Data  string
			}
		}
	}
}

type exportedFrame struct {
	Frame, SpriteSourceSize struct{ X, Y, W, H int }
	Rotated, Trimmed        bool
	Duration                float64 // in milliseconds
}

type tag struct {
	Name, Direction string
	From, To        int
	Repeat          json.Number // Aseprite puts it in quotes
}

type exportedFrames []exportedFrame

// UnmarshalJSON reads an array or a hash. Tags count a hash's frames in the order of the file, which a map would lose.
func (frames *exportedFrames) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]exportedFrame)(frames))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var frame exportedFrame
		if _, err = decoder.Token(); err == nil {
			err = decoder.Decode(&frame)
		}
		*frames = append(*frames, frame)
	}
	return err
}

func (x *export) read(w *ecs.World, name string) error {
	file, err := render.OpenAsset(w, name)
	if err != nil {
		return fmt.Errorf("it must be the path of Aseprite's JSON export, or a name given to anim.Define: %w", err)
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxFileBytes+1))
	switch {
	case err != nil:
		return err
	case len(data) > maxFileBytes:
		return fmt.Errorf("it is larger than %d MiB; split it", maxFileBytes>>20)
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return errors.New("it is not JSON; name the file that Export Sprite Sheet writes as JSON Data, or give anim.Define a sheet of this name")
	}
	err = json.Unmarshal(data, x)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s holds an unexpected %s; export it again", mismatch.Field, mismatch.Value)
	}
	return err
}

func (x *export) check() error {
	switch {
	case len(x.Frames) == 0:
		return errors.New("it has no frames; it must be the JSON Data of Aseprite's Export Sprite Sheet")
	case x.Meta.Image == "":
		return errors.New("it names no image; export it with Output File ticked")
	}
	trimmed := slices.ContainsFunc(x.Frames, func(f exportedFrame) bool { return f.Trimmed })
	for i, f := range x.Frames {
		switch {
		case f.Rotated:
			return fmt.Errorf("frame %d is rotated; export it without rotation", i)
		case trimmed && f.SpriteSourceSize != x.Frames[0].SpriteSourceSize:
			return fmt.Errorf("frames 0 and %d are trimmed differently, so the sprite would jump about; export it without Trim Cels (--trim)", i)
		}
	}
	return nil
}

func (x *export) sheet(name string) (Sheet, error) {
	if err := x.check(); err != nil {
		return Sheet{}, err
	}
	events := map[int][]string{}
	for _, layer := range x.Meta.Layers {
		for _, cel := range layer.Cels {
			if cel.Data != "" {
				events[cel.Frame] = append(events[cel.Frame], cel.Data)
			}
		}
	}
	tags := x.Meta.FrameTags
	if len(tags) == 0 {
		tags = []tag{{To: len(x.Frames) - 1}}
	}
	sheet, room := Sheet{Texture: imagePath(name, x.Meta.Image), Clips: map[string]Clip{}}, maxFrames
	for _, t := range tags {
		if _, taken := sheet.Clips[t.Name]; taken {
			return Sheet{}, fmt.Errorf("two tags are named %q; rename one", t.Name)
		}
		clip, err := x.clip(t, events, &room)
		if err != nil {
			return Sheet{}, fmt.Errorf("tag %q: %w", t.Name, err)
		}
		sheet.Clips[t.Name] = clip
	}
	return sheet, nil
}

// imagePath takes an absolute path, which is one on the artist's machine, to mean the file beside the JSON.
func imagePath(sheet, image string) string {
	if image = strings.ReplaceAll(image, `\`, "/"); path.IsAbs(image) || strings.Contains(image, ":/") {
		image = path.Base(image)
	}
	return path.Join(path.Dir(strings.ReplaceAll(sheet, `\`, "/")), image)
}

// clip writes out a tag's repeats. As in Aseprite, each way of a ping-pong counts as one.
func (x *export) clip(t tag, events map[int][]string, room *int) (Clip, error) {
	repeat, err := strconv.ParseUint(cmp.Or(t.Repeat.String(), "0"), 10, 16)
	directions := []string{"forward", "reverse", "pingpong", "pingpong_reverse"}
	switch {
	case err != nil:
		return Clip{}, fmt.Errorf("its repeat is %s; it must be a whole number from 0 to 65535", t.Repeat)
	case !slices.Contains(directions, cmp.Or(t.Direction, "forward")):
		return Clip{}, fmt.Errorf("its direction is %q; it must be one of %q", t.Direction, directions)
	case t.From < 0 || t.From > t.To || t.To >= len(x.Frames):
		return Clip{}, fmt.Errorf("it has frames %d to %d, and the file 0 to %d; export all frames, without Ignore Empty", t.From, t.To, len(x.Frames)-1)
	}
	clip, backwards, bounces := Clip{Events: map[string][]int{}}, strings.HasSuffix(t.Direction, "reverse"), strings.HasPrefix(t.Direction, "pingpong")
	if repeat > 0 {
		clip.Mode = Once
	} else if bounces {
		clip.Mode = PingPong
	}
	for pass, first := uint64(0), 0; pass < max(repeat, 1) && first <= t.To-t.From; pass++ {
		for i := first; i <= t.To-t.From; i++ {
			at := t.From + i
			if backwards {
				at = t.To - i
			}
			if *room -= 1 + len(events[at]); *room < 0 {
				return Clip{}, fmt.Errorf("with their repeats the clips have over %d frames and events; repeat less", maxFrames)
			}
			for _, name := range events[at] {
				clip.Events[name] = append(clip.Events[name], len(clip.Frames))
			}
			f := x.Frames[at]
			clip.Frames = append(clip.Frames, Frame{region(f.Frame.X, f.Frame.Y, f.Frame.W, f.Frame.H), f.Duration / 1000})
		}
		if bounces {
			backwards, first = !backwards, 1
		}
	}
	return clip, clip.check()
}
