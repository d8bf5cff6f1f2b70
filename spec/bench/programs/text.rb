# Text taken apart by hand: a JSON reader and writer, a trie and word counts.
class Reader
  ESCAPES = { "n" => "\n", "t" => "\t", '"' => '"', "\\" => "\\" }.freeze

  def initialize(text)
    @text, @at = text, 0
  end

  def peek = @text[@at]
  def advance = @text[(@at += 1) - 1]
  def skip = (@at += 1 while peek == " " || peek == "\n")

  def value
    skip
    case peek
    when "{" then list("}") { [value, (advance and value)] }.to_h
    when "[" then list("]") { value }
    when '"' then string
    when "0".."9", "-" then number
    when "t" then (@at += 4) && true
    when "n" then (@at += 4) && nil
    else raise ArgumentError, "unexpected #{peek.inspect} at #{@at}"
    end
  end

  def list(closer)
    items = []
    advance
    until peek == closer
      items << yield
      advance if peek == ","
    end
    advance
    items
  end

  def string
    advance
    out = +""
    while (char = advance) != '"'
      out << (char == "\\" ? ESCAPES[advance] : char)
    end
    out
  end

  def number
    start = @at
    @at += 1 while "-0123456789.".include?(peek)
    digits = @text[start...@at]
    digits.include?(".") ? digits.to_f : digits.to_i
  end
end

def write(value, out = +"")
  case value
  when Hash
    out << "{"
    value.each_with_index { |(key, item), i| write(item, out << (i.zero? ? "" : ", ") << "#{key.to_s.inspect}: ") }
    out << "}"
  when Array
    out << "["
    value.each_with_index { |item, i| write(item, i.zero? ? out : out << ", ") }
    out << "]"
  when nil then out << "null"
  when Numeric, true then out << value.to_s
  else out << value.inspect
  end
end

class Trie
  attr_accessor :count

  def children = @children ||= {}
  def add(word) = word.each_char.inject(self) { |node, char| node.children[char] ||= Trie.new }.then { |node| node.count = node.count.to_i + 1 }
  def size = 1 + children.each_value.sum(&:size)
end

def rotate(word) = word.chars.map { |char| ((char.ord - 97 + 13) % 26 + 97).chr }.join

syllables = %w[ka lo mi ra tu ven sol dar ix um]
records = Array.new(4000) do |i|
  { id: i, name: i.digits.map { |d| syllables[d] }.join, note: "line\n\"#{i}\"", scores: [i * 0.25, -i, i % 7], active: i.odd? || nil }
end
trie, counts = Trie.new, Hash.new(0)
6.times do
  Reader.new(write(records)).value.each do |record|
    trie.add(rotate(record["name"]))
    record["name"].chars.each_cons(2) { |a, b| counts[a + b] += record["scores"].last }
  end
end
p trie.size, counts.max_by(3) { |pair, count| [count, pair] }
