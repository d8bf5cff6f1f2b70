["a", "b", "c"].map {|str| str.upcase }
