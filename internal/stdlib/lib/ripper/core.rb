# frozen_string_literal: true

require_relative "events"
require_relative "scanner"

# Reads Ruby source, and calls a method for each token and each construct. A subclass defines those that it wants.
#
# CRuby calls them while it parses. Here the whole source is parsed first: a Scanner then replays the tokens, and a
# Tree the constructs, with each token coming before the first construct that holds it.
class Ripper
  Version = "0.1.0"

  autoload :Tree, File.join(__dir__, "tree.rb")
  private_constant :Scanner, :Token, :Tree

  def self.parse(...) = new(...).parse

  # Removes up to width columns of indentation from text, and returns how many bytes those were.
  def self.dedent_string(text, width)
    column = 0
    blanks = text.each_byte.take_while { (it == 32 || it == 9) && (column += it == 9 ? 8 - (column % 8) : 1) <= width }.size
    text.replace(text.byteslice(blanks..))
    blanks
  end

  def initialize(source, filename = nil, lineno = nil)
    unless source.respond_to?(:gets) || (source = String.try_convert(given = source))
      raise TypeError, "wrong argument; expected String or IO, but got #{given.class}"
    end

    # Subclasses choose their instance variables freely, so there is just this one.
    @__scanner = Scanner.new(self, source, (filename.nil? ? "(ripper)" : "" + filename).dup, lineno || 1)
  end

  # Returns what on_program does. The source is read only once.
  def parse = @__scanner.run { |program| Tree.new(@__scanner).build(program) }

  def filename = @__scanner.filename.dup
  def encoding = @__scanner.encoding
  def lineno = @__scanner.current&.line
  def column = @__scanner.current&.column
  def state = @__scanner.current&.state
  def token = @__scanner.current&.text&.dup
  def error? = @__scanner.failed
  def end_seen? = @__scanner.end_seen
  def yydebug = false

  def yydebug=(on)
    raise NotImplementedError, "garv's parser has no yacc trace" if on
  end

  private

  def dedent_string(text, width) = Ripper.dedent_string(text, width)
  def warn(_format, *) = nil
  def warning(_format, *) = nil
  def compile_error(_message) = nil

  # Unless a subclass says otherwise, an event's value is its first argument.
  def first_argument(first = nil, *) = first
  EVENTS.each { alias_method :"on_#{it}", :first_argument }
  remove_method :first_argument
end
