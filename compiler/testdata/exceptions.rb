begin; a; rescue; end
p(begin; a; rescue A, *b => e; c; rescue => @e; retry; else; d; ensure; f; end)
begin; rescue => a.b; end
begin; a; rescue => a&.b; rescue => a[1]; rescue => A::B; end
a rescue b
x = a rescue b
begin; ensure; a; end
begin; a; ensure; end
def returns
  return 1 if a
  begin
    return 2
  ensure
    b
  end
ensure
  c
end
def rescued
  return a if b
  1
rescue
  return 2
ensure
  return 3
end
m do
  a
rescue B
  break
ensure
  next
end
