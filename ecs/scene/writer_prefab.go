package scene

// prefabs writes the definitions of the loaded prefabs as they were read, since
// which fields a prefab leaves out matters to those that build on it.
func (wr *writer) prefabs() error {
	all := libraryOf(wr.world).prefabs()
	if len(all) == 0 {
		return nil
	}
	wr.lineKey(1, "prefabs")
	wr.open("{")
	for _, p := range all {
		wr.lineKey(topIndent, p.prefab)
		wr.inPlace = p.set.shared.inPlace
		if err := wr.spec(p.set, p.root(), topIndent); err != nil {
			return inEntity(err, p.root().String())
		}
	}
	wr.close(1, "}")
	return nil
}

func (wr *writer) spec(set *prefabSet, s *spec, indent int) error {
	text := func(v value) string {
		if set.assets[v] {
			return wr.assets.path(resolveAsset(set.dir, v.text()))
		}
		return v.text()
	}
	return wr.nest("{", "}", func() error {
		for key := range s.keys {
			v := s.key(key)
			if !v.given() {
				continue
			}
			wr.entityKey(key)
			if err := wr.transcribe(v, text); err != nil {
				return err
			}
		}
		if len(s.components) > 0 {
			wr.entityKey(componentsKey)
			wr.open("{")
			for _, c := range s.components {
				entry := set.registry.components[c.entry]
				wr.lineKey(indent+1, entry.Alias)
				if err := wr.transcribe(s.valueOf(entry), text); err != nil {
					return err
				}
			}
			wr.close(indent, "}")
		}
		return wr.specChildren(set, s, indent)
	})
}

func (wr *writer) specChildren(set *prefabSet, s *spec, indent int) error {
	if len(s.children) == 0 {
		return nil
	}
	wr.entityKey(childrenKey)
	wr.open("[")
	for _, child := range s.children {
		wr.line(indent + 1)
		if err := wr.spec(set, child, indent+1); err != nil {
			return err
		}
	}
	wr.close(indent, "]")
	return nil
}
