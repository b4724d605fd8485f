package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"
)

func TestTheFileHoldsEveryShapeAndTheTitle(t *testing.T) {
	name, w := filepath.Join(t.TempDir(), "world.svg"), newWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	if err := save(w, name); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var document struct {
		Paths []struct {
			Fill string `xml:"fill,attr"`
		} `xml:"svg>path"`
	}
	if err := xml.Unmarshal(file, &document); err != nil {
		t.Fatal(err)
	}
	fills := map[string]int{}
	for _, path := range document.Paths {
		fills[path.Fill]++
	}
	ground, filled, outlined, letters := fills["#39465e"], fills["#f29e4c"]+fills["#9bc53d"], fills["none"], fills["#ffffff"]
	if ground != 1 || filled != 12 || outlined != 12 || letters < len("Tandem") {
		t.Errorf("the paths by fill are %v, want the ground, 12 filled shapes, 12 outlines and the letters", fills)
	}
}
