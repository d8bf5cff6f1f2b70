["a", "b", "c"].map
