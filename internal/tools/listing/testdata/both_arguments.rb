["a", "b", "c"].map :a, &:upcase
