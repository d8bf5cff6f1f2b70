["a", "b", "c"].map :upcase
