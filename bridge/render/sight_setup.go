package render

func (b *Bridge) addSight() {}
