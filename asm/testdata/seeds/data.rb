def build(x, list)
  first, *rest, last = *list, x
  text = "a#{x}b"
  text =~ /a(#{x})/o
  [first, rest, last, text, :"s#{x}", $1, $&, { x => [*list, 1], **{ k: 2 } }, (x..9), "f".freeze, [1, 2].include?(x), 2r, 3i]
end
def match(v)
  case v
  in [Integer => n, *] if n > 1 then n
  in { k: } then k
  else :none
  end
end
def reflect(a, k: 2) = [eval("a + k"), binding.local_variables, method(:reflect).parameters, ((a == 1)..(a == 2) ? 1 : 0)]
trace = TracePoint.new(:call, :return, :b_call, :b_return, :line, :rescue) { |point| point.return_value if point.event == :return }
4.times { |i| p build(i, [1, 2]), match([i]), match({ k: i }), reflect(i) }
trace.enable { [1].each { match([(raise rescue 2)]) } }
