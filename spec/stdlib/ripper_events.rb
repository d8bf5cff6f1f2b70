require "ripper"
require "stringio"

# Each token comes before the construct that holds it, and lineno is that of the construct's end.
class Outline < Ripper
  def on_ident(text) = "#{text}@#{lineno}"
  def on_def(name, *) = puts("def #{name} ends at #{lineno}")
  def on_do_block(*) = puts("block ends at #{lineno}")
  def on_comment(text) = p(text)
  def on_magic_comment(key, value) = p([key, value])
  def on_program(_) = :done
end
source = <<~RUBY
  # frozen-string-literal: true
  def first
    each do |x|
      x # note
    end
  end
  def second(a) = a
  __END__
  data
RUBY
outline = Outline.new(StringIO.new(source), "file.rb", 10)
p outline.parse, outline.end_seen?, outline.error?, outline.filename, outline.lineno

p Ripper.sexp_raw('a, *b = f(1, *c, &d), "x#{y}", %W[a#{b}]'), Ripper.sexp("class A; b end; def f(); c end; if a;; b end")
p Ripper.sexp("<<~A\n  one\n    two\nA\n"), Ripper.lex("x(<<~A) + 1\n  one \#{two}\n\n    three\nA\n")
p Ripper.lex("\uFEFFdef self.a b # c\r\n  \"\#@d e\"\r\nend")

# Unfinished or wrong code keeps all its tokens.
["1 +", "def a\n", "\"abc", "/ab", "<<A\nx\n", "a = )", "end; 1", "[1, 2"].each do |text|
  elements = Ripper::Lexer.new(text).scan
  error = elements.find(&:message)
  p [Ripper.tokenize(text), error.event, error.pos, error.tok, error.message[/meets end of file|unexpected end-of-input|before EOF/]]
end
p Ripper.sexp("1 +"), Ripper.new("1 +").tap(&:parse).error?
begin
  Ripper.sexp("1 +", raise_errors: true)
rescue SyntaxError => e
  p e.message
end
p (Ripper.new(1) rescue $!.class), Ripper.lex_state_name(1025), Ripper::PARSER_EVENT_TABLE, Ripper::SCANNER_EVENTS
