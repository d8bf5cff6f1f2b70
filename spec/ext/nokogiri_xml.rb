require_relative "nokogiri_support"

SOURCE = <<~XML
  <?xml version="1.0" standalone="yes"?>
  <!DOCTYPE r [<!ELEMENT r (a|b)*><!ATTLIST a kind (x|y) "x"><!ENTITY e "é<i/>">]>
  <r xmlns="urn:d" xmlns:n="urn:n"><a n:k="1&#10;&lt;">t&e;</a> <n:b><![CDATA[<]]><!--c--><?p q?></n:b></r>
XML
document = xml(SOURCE)
a = document.root.child
puts write(document), write(xml(SOURCE, NOENT | NOBLANKS).root, FORMAT)
p a.content, a.get("n:k"), a.get("kind"), a.line, a.path, a.namespace.href, a.namespace_scopes.map(&:prefix), document.internal_subset.entities.keys
puts xml(SOURCE, NOENT).canonicalize(1, nil, true)

# As files are really saved.
plain = "<a>\né</a>"
[plain, plain.sub("\n", "\r\n"), "\uFEFF#{plain}", "\uFEFF#{plain}".encode("UTF-16LE"), "\uFEFF#{plain}".encode("UTF-16BE"),
 "<?xml version='1.0' encoding='ISO-8859-1'?>#{plain}".encode("ISO-8859-1")].each { p xml(_1, 0).root.content }
p write(xml("<a>é日</a>").root, 0, "ISO-8859-1").b

["<a><b></a>", "<a b=1/>", "<a>&x;</a>", "<a/><b/>", "<n:a/>", "<a b='1' b='2'/>", "<a>&#0;</a>"].each do |source|
  p xml(source).errors.first.then { [_1.code, _1.level, _1.line] }, attempt { xml(source, 0).root.node_name }.then { Array(_1).first }
end

document = xml("<r xmlns:n='urn:n'><a>1</a><n:b k='v'/><c/></r>")
root = document.root
a, b, c = root.children.to_a
[
  -> { a.add_child_node(X::Text.new("<2", document)) }, -> { a.add_previous_sibling_node(c) }, -> { c.add_child_node(X::Node.new("n:d", document)) },
  -> { b.set("n:k", "\"é\"") }, -> { b.attribute("k").value = "&" }, -> { a.native_content = a.encode_special_chars("a&b") },
  -> { a.replace_node(X::CDATA.new(document, "]]>")) }, -> { c.add_next_sibling_node(copy(b)) }, -> { b.node_name = "z" },
  -> { root.in_context("<n:e/>f", 0).to_a.each { b.add_child_node(_1) } }, -> { c.add_namespace_definition(nil, "urn:c") }, -> { c.unlink },
  -> { root.add_child_node(xml("<o xmlns:m='urn:m'><m:p/></o>").root.child) }, -> { document.remove_namespaces! }
].each do |edit|
  edit.call
  puts write(root)
end
p attempt { root.add_child_node(b.attribute("k")) }, attempt { root.add_child_node(document) }, attempt { root.set("a", "\0") }
p attempt { b.add_child_node(root) }.first
