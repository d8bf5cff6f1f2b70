require "json"
['','[1,]','{"a":1,}','{"a" 1}','{a:1}','[1 2]','"abc','nul','NaN','-','01','1.','1e',"\"a\nb\"",'"\u12"','"\q"','{"a":1 "b"}','[1]x',"\uFEFF{}",'/* x','[','{','{"a":','{"a"',"[\n1,\n  foo bar]",'-Infinity','['*101,'/x','"\ud800"','"\ud800abcdefg"','2.5e','-a', '{"a":1,"a":2}',"[#{'x'*50}]",'{"a":1,',"[1,"].each{|s| begin; p JSON.parse(s); rescue => e; puts "#{s[0,20].inspect} #{e.class} #{e.message}"; end}
[Float::NAN,"\xff","\xff".b,"\x7f\u2028/\e",1e20,1e15,1e16,1.5e-7,0.0001,1e-5,1.23e-10,1e21].each{|s| begin; puts JSON.generate(s); rescue => e; puts "#{e.class} #{e.message}"; end}
a=[];a<<a; JSON.generate(a) rescue p $!
JSON.generate(Object.new,strict:true) rescue p $!
