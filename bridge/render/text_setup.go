package render

func (b *Bridge) addText() {}
