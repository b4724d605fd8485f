package sandbox

import "slices"

// playlist is the scenes that the user can page through: those in code at
// their default sizes, and the one from the command line as it was given.
type playlist struct {
	sources []source
	// at is the one on the stage. Tried moves on past one that did not load.
	at, tried int
}

func newPlaylist(scenes []Scene, o *options, first source) playlist {
	var p playlist
	for _, s := range scenes {
		p.sources = append(p.sources, s.source(s.seeded(o)))
	}
	if p.at = slices.IndexFunc(p.sources, func(s source) bool { return s.name == first.name }); p.at < 0 {
		p.at, p.sources = len(p.sources), append(p.sources, first)
	}
	p.sources[p.at], p.tried = first, p.at
	return p
}

func (p *playlist) current() source { return p.sources[p.at] }

// turn offers open the scene that is by places away, or with 0 the present one.
func (p *playlist) turn(by int, open func(source) error) error {
	if by == 0 {
		p.tried = p.at
	}
	p.tried = (p.tried + by + len(p.sources)) % len(p.sources)
	err := open(p.sources[p.tried])
	if err == nil {
		p.at = p.tried
	}
	return err
}
