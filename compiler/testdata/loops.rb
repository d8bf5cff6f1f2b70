while a do b end
b until a
begin b end while a
p(while true do break 1, 2 end)
while a && b
  next if c
  redo if d
  p(1, (break if e))
  begin
    next
  ensure
    f
  end
  begin; g; rescue; break; end
end
def each_one
  m { next 1 if a; redo if b; break if c; return 2 }
  m { begin; a; rescue; next; end }
  while a do return 1, *b end
  return
end
while defined?(a) do b end
while false && a do b end
until a..b do c end
while a do end
return if a
