// Minimap walks a hero past a tree to a coin, and prints a map of one line whenever that
// changes. It shows how to mirror the world into a stateful system of your own.
package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// textDisplay prints columns 0 to 9.
type textDisplay struct {
	out     io.Writer
	markers []Marker
}

func (d *textDisplay) Update(batch []Marker) error {
	for _, marker := range batch {
		d.markers = slices.DeleteFunc(d.markers, func(old Marker) bool { return old.ID == marker.ID })
		if marker.Symbol != "" {
			d.markers = append(d.markers, marker)
		}
	}
	line := slices.Repeat([]string{"."}, 10)
	for _, marker := range d.markers {
		if marker.Column >= 0 && marker.Column < len(line) {
			line[marker.Column] = marker.Symbol
		}
	}
	_, err := fmt.Fprintln(d.out, strings.Join(line, ""))
	return err
}

func (d *textDisplay) Close() error {
	_, err := fmt.Fprintln(d.out, "closed")
	return err
}

func run(out io.Writer) error {
	w := ecs.NewWorld()
	w.Spawn(transform.At(2, 0), Blip{"T"})
	coin := w.Spawn(transform.At(8, 0), Blip{"o"})
	hero, transforms := w.Spawn(transform.At(0, 0), Blip{"@"}), ecs.Write[transform.Transform](w)

	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		return err
	}
	err = attach(frame, &textDisplay{out: out})
	for _, act := range []func(){
		func() {},
		func() { transforms.Edit(hero).Position.X = 4 },
		func() { transforms.Edit(hero).Position.X = 4.2 },
		func() { transforms.Edit(hero).Position.X = 7 },
		func() { w.Destroy(coin) },
	} {
		act()
		err = errors.Join(err, frame.Tick(time.Second/60, nil, image.Point{}))
	}
	return errors.Join(err, frame.Close())
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
