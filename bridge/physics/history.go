package physics

import "github.com/tandem2d/tandem/internal/history"

type bridgeHistory struct{}

func (b pipeline) NewHistory(int) history.Owner { return bridgeHistory{} }

func (b pipeline) Restored() (exact bool, err error) { return false, nil }

func (bridgeHistory) Save() history.Counts { return history.Counts{} }

func (bridgeHistory) Restore(int) history.Counts { return history.Counts{} }

func (bridgeHistory) Close() {}
