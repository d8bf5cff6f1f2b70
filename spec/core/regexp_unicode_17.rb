# Characters that are new, or have changed, since Unicode 15.
text = "\u0295\u0897\u1c89\u1c8a\u20c1\ua7cb\u{10d40}\u{10d50}\u{1171e}\u{1cc00}\u{2ebf0}\u{323b0}\u{323b0}\u{e0080}"
%w[L Lu Ll Lo Letter Mn Mc Nd Sc So C Cn Assigned Alpha Upper Word Graph Print Han Cyrl Garay Gara Unknown ID_Start Ideographic].each do |name|
  puts "#{name}: #{text.scan(/\p{#{name}}/).map { it.ord.to_s(16) }.join(" ")}"
end
p text.scan(/[[:alnum:]]/).size, text.scan(/\b/).size
p ["\u0264\u1c8a\u{10d70}".match?(/\ua7cb\u1c89\u{10d50}/i), "\u{16ebb}".match?(/[\u{16ea0}-\u{16ea5}]/i), "\ua7cd".match?(/[^\ua7cc]/i)]
