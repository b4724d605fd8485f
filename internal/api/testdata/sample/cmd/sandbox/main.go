package main

import "os"

func main() {
	os.Stdout.WriteString(`Usage:
  sandbox profile [flags]

Flags:
  -scene NAME   takes a value

Flags of profile only:
  -json         is a switch
`)
}
