package render

func (b *Bridge) addLights() {}
