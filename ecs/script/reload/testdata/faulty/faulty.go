// Package faulty cannot be initialised.
package faulty

func init() { panic("snap") }
