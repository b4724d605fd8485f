package hidden

type Handle struct{ Leaked int }

func Unused() {}
