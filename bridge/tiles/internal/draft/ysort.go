package draft

// YSort is the name of the property that brings a render.YSort if it is true, with the entity's Foot as its offset.
const YSort = "YSort"

// Orders returns the drawing order of each of some layers, listed from the bottom, where the one at zero has order 0.
// Zero may lie beyond the last. Neighbours that are sorted by y share an order, so that they are sorted together.
func Orders(sorted []bool, zero int) []int {
	orders := make([]int, len(sorted)+1)
	for i := 1; i < len(orders); i++ {
		if orders[i] = orders[i-1]; i == len(sorted) || !sorted[i] || !sorted[i-1] {
			orders[i]++
		}
	}
	base := orders[zero]
	for i := range orders {
		orders[i] -= base
	}
	return orders[:len(sorted)]
}
