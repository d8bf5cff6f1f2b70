require_relative "nokogiri_support"

document = xml("<r xmlns:n='urn:n'><a id='1' class='x y'>t<b>2</b><b n:k='3'>4.5</b><!--c--></a><n:c xml:lang='en-GB'><a> u  v </a></n:c></r>")
show = ->(result) { result.is_a?(X::NodeSet) ? result.to_a.map(&:path) : result }
handler = Class.new { def longest(set, limit) = set.to_a.map { _1.content.size }.max.clamp(..limit) }.new

[
  "//a", "//n:*|/r/a/@*", "//b[last()]", "(//a)[2]", "//b[. > 3]/@n:k", "//b[2]/ancestor::*[1]", "//b[2]/preceding::node()", "//b[1]/following::*",
  "//a[lang('en')]", "//comment()/preceding-sibling::*[1]", "//*[nokogiri-builtin:css-class(@class, 'y')]", "//a[@id = $id]", "count(/r/namespace::*)",
  "sum(//b) div 4", "7 mod -2", "string(1 div 3)", "1 div 0", "//b = 2", "//b != 2", "normalize-space(//n:c)", "substring('éléphant', 1.5, 3)",
  "translate('abc', 'ab', 'X')", "name(//n:c)", "round(-2.5)", "number('x')", "nokogiri:longest(//b, 9)", "//a[", "//z:a", "$nothing", "count(1)"
].each { |path| puts "#{path}  #{attempt { show[search(document, path, handler, id: "1")] }.inspect}" }

all, bs = search(document, "//a|//b"), search(document, "//b")
p [all - bs, all & bs, bs | all, all[1, 2], all[2..], all[9, 1]].map(&show), all[-1].path, all.include?(bs[0])
p all.delete(bs[0]).path, all.delete(bs[0]), all.push(bs[1]).length, bs[0].equal?(document.root.child.first_element_child)
