package gone

var Count int
