# Seeded random edits, which take an Array through sharing, sliding and
# regrowing, and a Hash through deletion and rebuilding.
RANDOM = Random.new(1)
def below(n) = RANDOM.rand(n)

def edit_array(list, slices, i)
  case below(10)
  when 0 then list.push(*Array.new(below(9), i))
  when 1 then list.unshift(*Array.new(below(9), i))
  when 2 then list.pop(below(6))
  when 3 then list.shift(below(6))
  when 4 then list.insert(below(list.size + 1), i, i)
  when 5 then list.slice!(below(list.size + 1), below(3))
  when 6 then slices << list.drop(below(3))
  when 7 then list.rotate!(below(50))
  when 8 then slices.sample(random: RANDOM)&.unshift(i)&.push(i)&.shift
  else list[list.size + below(2)] = i
  end
end

def edit_hash(table, i)
  key = [below(200), "s#{below(50)}", [below(9)], below(9) * 0.5][below(4)]
  case below(40)
  when 0..18 then table[key] = i
  when 19..36 then table.delete(key)
  when 37 then table.shift
  when 38 then return table.dup
  else return table.select { |_, value| value % 9 > 0 }
  end
  table
end

20.times do
  list, slices = [], []
  300.times { edit_array(list, slices, it) }
  table = (0...2000).inject({}) { |edited, i| edit_hash(edited, i) }
  p [list.size, [list, slices].inspect.sum, table.size, table.inspect.sum, table.first]
end
