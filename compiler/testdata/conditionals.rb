p 1 if a
p 2 unless a
p(a ? b : c)
p(if a then b elsif c then d end)
p(unless a then b else c end)
p 1 if a && b || !c
p 1 if (a and b) or (not c)
p 1 if true
p 2 if nil
p 3 if false || a
p 4 if (1)
p(a && b, a || b, a && b && c, a || b || c, nil || a, 1 && a, [] || a)
a and b
p 1 if a..b
p 2 if (a...b)
p(case a when 1, 2.0, 2.5 then b when :c, "d", nil then e else f end)
case a
when B, *c then d
when 1..2
end
p(case when a, b then c when *d then e end)
case
when a then b
else
end
