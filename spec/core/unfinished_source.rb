# method_source and its like tell unfinished code from wrong code by the message.
["def m(a)\n", "def m\n  [1,\n", "list.each { |x|\n", "class A\n", "a +\n", "a + )\n", "end\n"].each do |source|
  eval(source)
rescue SyntaxError => e
  p [source, e.message.include?("unexpected end-of-input")]
end
