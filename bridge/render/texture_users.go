package render

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/storage"
)

// textureUsers has, for each texture, a linked list of the rows that show it. Rows are
// stored plus one, so that zero ends a list.
type textureUsers struct {
	newest []uint32                // by texture
	links  storage.Array[userLink] // by row
}

type userLink struct{ older, newer uint32 }

func (u *textureUsers) add(texture driver.TextureID, row uint32) {
	u.newest = storage.Lengthened(u.newest, int(texture)+1)
	older := u.newest[texture]
	if older != 0 {
		u.links.Make(older - 1).newer = row + 1
	}
	*u.links.Make(row), u.newest[texture] = userLink{older: older}, row+1
}

func (u *textureUsers) remove(texture driver.TextureID, row uint32) {
	link := u.links.Get(row)
	if *u.links.Make(row) = (userLink{}); link.older != 0 {
		u.links.Make(link.older - 1).newer = link.newer
	}
	if link.newer != 0 {
		u.links.Make(link.newer - 1).older = link.older
	} else {
		u.newest[texture] = link.older
	}
}

func (u *textureUsers) has(texture driver.TextureID) bool {
	return int(texture) < len(u.newest) && u.newest[texture] != 0
}

// rows yields those that show a texture, the newest first.
func (u *textureUsers) rows(texture driver.TextureID) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if u.has(texture) {
			for at := u.newest[texture]; at != 0 && yield(at-1); {
				at = u.links.Get(at - 1).older
			}
		}
	}
}
