package plumbing

// Importer makes a scene of entities that come from a file of another format. Up to
// Commit or Abandon it must run in one Defer, so that no hook meets half a scene.
type Importer[Entity any] interface {
	// Spawn makes an entity from the prefab of that name, or from nothing if the world has
	// none. Complete gets the components of the prefab's root, and returns the entity's.
	Spawn(prefab string, complete func(components []any) []any) (Entity, error)
	// FieldPath splits a name such as "motor_speed" into the keys of a registered
	// component's field, and reports whether it has that field.
	FieldPath(alias, name, separator string) (keys []string, known bool)
	// Set lays JSON over a component that e has, as a scene file would. An entity is
	// written {"$ref": id}, and find says which that is. It can be called after Commit too.
	Set(e Entity, alias, text string, find func(id string) Entity) error

	// Abandon destroys what was spawned.
	Abandon()
	// Commit adds the scene to the world, with the ids to save and the assets that it names.
	Commit(ids map[string]Entity, assets []string)
	// Unload destroys a committed scene.
	Unload()
}
