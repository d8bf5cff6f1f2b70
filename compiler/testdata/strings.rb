p "a#{b}c", "#{a}", "#{a}#{b}", "#@a #$b #@@c", "a#{"b"}", "#{}", "a" "b", "a" "#{b}", "a#{"b#{c}"}"
p :"a#{b}", :"a#{"b"}", `ls`, `ls #{a}`
p(/a/, /a\/b/mix, /é/, /a/n, /a/u, /a#{b}/i, /#{a}/o, /#{"a"}/, /a#{b}/n, /\u00e9/)
p <<~TEXT, <<-'RAW'
  one #{a}
    two
  #{b}
TEXT
  raw #{a}
  RAW
"a#{b}"; :"a#{b}"; /#{a}/
p "#{a ? "b#{c}" : d}", "x#{a ? "b#{c}" : "d#{e}"}"
p 1 if /a/
p 2 if /a#{b}/
/(?<x>.)/ =~ a
p(/(?<y>.)(?<z>.)/ =~ a)
