require_relative "nokogiri_support"

SOURCE = "<?xml version='1.0'?><r xmlns:n='urn:n' xml:lang='en'><n:a n:k='a&amp;b'>t&lt;</n:a>\n<b/><![CDATA[x]]><!--c--><?p q?></r>"

# Where text is cut is the parser's choice.
def joined(events) = events.chunk_while { _1[0] == :characters && _2[0] == :characters }.map { |run| run.size > 1 ? [:characters, run.map(&:last).join] : run[0] }

whole = Recorder.new
X::SAX::ParserContext.native_memory(SOURCE, nil).parse_with(whole)
joined(whole.events).each { p _1 }

[1, 7].each do |size|
  pieces, pusher = Recorder.new, X::SAX::PushParser.allocate
  pusher.send(:initialize_native, pieces, nil)
  SOURCE.chars.each_slice(size) { pusher.send(:native_write, _1.join, false) }
  pusher.send(:native_write, "", true)
  p joined(pieces.events) == joined(whole.events)
end

page = Recorder.new
Nokogiri::HTML4::SAX::ParserContext.native_memory("<p id=a hidden>x<br>", nil).parse_with(page)
p page.events

reader = X::Reader.from_io(StringIO.new(SOURCE), nil, nil, 0)
while reader.read
  p [reader.depth, reader.node_type, reader.name, reader.value, reader.attribute("n:k"), reader.empty_element?, reader.lang]
  p reader.outer_xml, reader.inner_xml if reader.node_type == 1 && reader.depth == 1
end
reader = X::Reader.from_memory("<a><b></a>", nil, nil, 0)
p attempt { nil while reader.read }.first
