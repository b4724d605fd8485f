// Package level puts the levels of an editor's project into a world, and takes them out again.
// Packages tiled and ldtk open the files.
//
// To do this, use that:
//
//	see what there is            [Project.Levels]
//	stream a world               [Project.Load], [Project.Unload], [Project.Loaded]
//	follow the editor            [Project.Files], [Project.Reload]
//	learn what was left out      [Project.Warnings]
//	read a custom property       [Property], [Properties]
//
// An object becomes an entity with its name, at its centre. Its class names a prefab
// of a scene that is loaded in the world, and becomes a tag. A property called
// "Component.field" sets that field as a scene file would, and brings the component.
package level
