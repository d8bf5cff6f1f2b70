package object

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestTableAgreesWithAMapAndKeepsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 12, 300} {
		var got table[int]
		var order []*Symbol
		want := map[*Symbol]*int{}
		for step := range 5000 {
			name := Intern("name" + strconv.Itoa(random.IntN(size)))
			var item *int
			if random.IntN(1000) > step%1000 { // the table fills and empties in turn
				item = new(step)
			}
			if item == nil {
				order = slices.DeleteFunc(order, func(other *Symbol) bool { return other == name })
			} else if want[name] == nil {
				order = append(order, name)
			}
			if got.get(name) != want[name] {
				t.Fatalf("size %d, step %d: wrong item for %s", size, step, name)
			}
			want[name] = item
			if got.set(name, item); !slices.Equal(got.names(), order) {
				t.Fatalf("size %d, step %d: names are %v, want %v", size, step, got.names(), order)
			}
		}
	}
}
