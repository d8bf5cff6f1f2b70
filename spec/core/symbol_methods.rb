def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

show { [:a, :a?, :a=, :[]=, :"a b", :"9", :"", :é, :"@a", :"$1", :"a?="].map(&:inspect) }
show { [:abc[1], :abc[1..], :abc =~ /c/, :abc.match?(/b/), :héé.size, :az.succ, :aB.swapcase, :ab.capitalize, :"".empty?] }
show { [:a <=> :b, :a <=> "a", :a.casecmp(:B), :ä.casecmp?(:Ä), :ab.start_with?("a"), :ab.end_with?("a")] }
show { [:a.encoding, :é.encoding, :a.name.frozen?, :a.name.equal?(:a.name), :a.to_s.frozen?, "a".b.to_sym.equal?(:a)] }
show { "\xFF".to_sym }
show { Symbol.new }
