// Program does with files, or ends, as the query string says.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"syscall/js"

	"github.com/tandem2d/tandem/ecs/input"
)

func main() {
	log.SetFlags(0)
	config, _ := os.UserConfigDir()
	path := filepath.Join(config, "game", "keys.json")
	switch js.Global().Get("location").Get("search").String() {
	case "?save":
		keys := input.Bindings{"jump": {input.KeyJ}}
		fmt.Println(os.MkdirAll(filepath.Dir(path), 0o755), keys.SaveFile(path), keys.SaveFile(path))
		fmt.Println(os.WriteFile(path, make([]byte, 20<<20), 0o644))
	case "?load":
		keys := input.Bindings{"jump": nil}
		entries, _ := os.ReadDir(filepath.Dir(path))
		fmt.Println(keys.LoadFile(path), keys, entries, os.Remove(path))
	case "?read":
		for _, name := range []string{"art/a #1.txt", "../../art/a #1.txt", "../secret.txt", "art", path} {
			text, err := os.ReadFile(name)
			fmt.Printf("%q %v;", text, os.IsNotExist(err))
		}
		fmt.Println()
	case "?download":
		fmt.Println(os.WriteFile("shot.png", []byte("pixels"), 0o644))
	case "?fatal":
		log.Fatal("<b>no level</b>")
	case "?panic":
		go panic("out of cheese")
		select {}
	}
}
