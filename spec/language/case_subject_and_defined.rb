def tested(v)
  case v in Integer
  when true then :integer
  when false then :other
  end
end
p tested(1), tested("1")

case [1, 2] in [first, *]
in true then p first
end

p(defined?
())
p defined?
()

["case 1 in 1 then 2 end", "defined?()"].each do |source|
  eval(source)
rescue SyntaxError
  puts "refused: #{source}"
end
