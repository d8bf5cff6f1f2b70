def spot(**options)
  yield
rescue => e
  found = ErrorHighlight.spot(e, **options)
  p found&.except(:script_lines), found && found[:script_lines].size
  puts e.detailed_message(highlight: false, did_you_mean: false).gsub(__FILE__, "FILE")
end
Box = Struct.new(:size) { def reader = 1 }
def pair(a, b) = a

spot { nil.  foo }
spot { nil.foo=1 }
spot { nil.foo   =   1 }
spot { Box.new.reader += 1 }
spot { 1[0] += 1 }
spot { [1][nil] += 1 }
spot { [1][0] += nil }
spot { @count += 1 }
spot { Box::Lid::Hinge }
spot { ::Missing }
spot { Box::LIMIT += 1 }
spot { Integer("z",
  10) }
spot(point_type: :args) { nil.foo(1, 2) }
spot { pair(1) }
spot { Box.new.then { pair } }
spot { eval("pair(1)") }
spot { eval("def made(a) = a"); made }
spot { [1].first(1, 2) }
spot { proc { nil.() }.() }
p ErrorHighlight.spot(RuntimeError.new), (ErrorHighlight.spot(1) rescue $!.class)

ErrorHighlight::DefaultFormatter.max_snippet_width = 30
spot { nil.foo + "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" }
spot { "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa".foo("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa") }
spot { "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa".foo }
ErrorHighlight.formatter = Class.new { def self.message_for(spot) = " at column #{spot[:first_column]}" }
spot { nil.foo }

# As Rails finds the place in a template, whose Ruby is in no file.
def find(node, id) = node.node_id == id ? node : node.children.grep(node.class).lazy.filter_map { find(it, id) }.first
source = "def page\n  [1].map { |n| n.missing(2) }\nend\n"
eval(source)
location = (page rescue $!.backtrace_locations.first)
id = RubyVM::AbstractSyntaxTree.node_id_for_backtrace_location(location)
if RubyVM::InstructionSequence.compile("").to_a[4][:parser] == :prism
  require "prism"
  p ErrorHighlight.spot(Prism.parse(source).value.breadth_first_search { it.node_id == id })
else
  p ErrorHighlight.spot(find(RubyVM::AbstractSyntaxTree.parse(source, keep_script_lines: true), id))
end

p RubyVM.keep_script_lines, RubyVM::InstructionSequence.of(eval("proc {}")).script_lines
RubyVM.keep_script_lines = true
p RubyVM::InstructionSequence.of(eval("1\nproc {}")).script_lines
