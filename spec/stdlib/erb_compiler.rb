require "erb"

template = "a<% x = 1 -%>\n  <%- # note -%>\n<%= x %>\r\n%% b\n% x = 2\n<%# c\n%>\n<%% %%> <%= x %>\n"
[nil, ">", "<>", "-", "%", "%-", "%<>"].each { |mode| p ERB.new(template, trim_mode: mode).src }

# A subclass adds a tag.
class Shouting < ERB::Compiler
  class Scanner < SimpleScanner
    def stags = ["<%!", *super]
  end

  def make_scanner(source) = Scanner.new(source, trim_mode, percent)
  def compile_stag(token, out, scanner) = token == "<%!" ? super("<%=", out, scanner).tap { scanner.stag = token } : super
  def compile_content(stag, out) = stag == "<%!" ? add_insert_cmd(out, "(#{content}).upcase") : super
end
p Class.new(ERB) { def make_compiler(mode) = Shouting.new(mode) }.new("<%= :a %> <%! :b %>").result
