// Package tiles draws and collides maps that are made of tiles. One [Layer]
// component holds a whole grid, and costs what changed and what is seen.
//
// To do this, use that:
//
//	bring tiles to a frame          [Attach]
//	save and load them              [Register]
//	describe an image's tiles       [NewTileset], [TilesetDef], [TileDef]
//	make a map                      [NewLayer], [Grid]
//	read and change it              [Layer.Get], [Layer.Set], [Layer.Fill], [Layer.Paint], [Layer.All]
//	find the cell at a point        [Layer.CellAt], [Layer.Center]
//	ask what a tile is              [Layer.TileDef], [Property]
//	give tiles shapes               [TileDef.Colliders], [Layer.NoCollision]
//	find the cell that was hit      [Collisions]
//	walk behind a tree              [render.YSort]
//	show one tile                   [Sprite]
//	scroll at another speed         [render.Parallax]
//
// Cells count columns to the right and rows downwards, as map editors do. All
// else has +y up: tilesets and grids in pixels, and the rest in metres.
package tiles
