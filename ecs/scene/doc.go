// Package scene loads and saves worlds as JSON scene files.
//
// A [Registry] says which Go types a file may hold and what it calls them.
// Components map to JSON by reflection, so a plain struct needs no code.
//
// To do this, use that:
//
//	teach files a type       [Register], [RegisterSection], [Omit]
//	choose a type's form     [Marshaler], [Unmarshaler], [BeforeSave], the tags of [Register]
//	load                     [Registry.Load], [Registry.LoadFile], [Error]
//	replace or remove        [Scene.Reload], [Scene.Unload]
//	spawn a file's prefab    [Instantiate]
//	find a scene's assets    [AssetFS]
//	save                     [Registry.Save], [Registry.SaveFile]
//	keep an entity unsaved   [Transient]
//	list what is registered  [Registry.Components]
//
// Loading is all or nothing, and saving, loading and saving again gives the same
// bytes. The format is described in docs/scenes.md.
package scene
