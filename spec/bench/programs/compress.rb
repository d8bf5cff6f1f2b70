# LZW, LZ77 and Huffman coding, through bit streams.
class BitWriter
  def initialize
    @bytes, @buffer, @count = String.new(encoding: Encoding::BINARY), 0, 0
  end

  def write(value, width)
    @buffer |= value << @count
    @count += width
    while @count >= 8
      @bytes << (@buffer & 0xff).chr
      @buffer >>= 8
      @count -= 8
    end
  end

  def finish = @bytes << @buffer
end

class BitReader
  def initialize(bytes)
    @bytes, @position = bytes, 0
  end

  def bit
    byte, offset = @position.divmod(8)
    @position += 1
    @bytes.getbyte(byte)[offset]
  end

  def read(width) = (0...width).reduce(0) { |value, i| value | bit << i }
end

module LZW
  def self.pack(text)
    table = (0..255).to_h { |i| [i.chr, i] }
    out, word, count = BitWriter.new, +"", 1
    text.each_char do |char|
      if table.key?(word + char)
        word += char
      else
        out.write(table[word], 14)
        table[word + char] = table.size if table.size < 1 << 14
        word = char
        count += 1
      end
    end
    out.write(table[word], 14)
    [out.finish, count]
  end

  def self.unpack(bytes, count)
    table, input = (0..255).map(&:chr), BitReader.new(bytes)
    previous = table[input.read(14)]
    (count - 1).times.with_object(previous.dup) do |_, text|
      word = table[input.read(14)] || previous + previous[0]
      table << previous + word[0]
      text << (previous = word)
    end
  end
end

module LZ77
  def self.pack(bytes)
    heads, tokens, i = {}, [], 0
    while i < bytes.length
      key = bytes[i] << 16 | (bytes[i + 1] || 0) << 8 | (bytes[i + 2] || 0)
      best = distance = 0
      (heads[key] ||= []).last(8).reverse_each do |start|
        length = 0
        length += 1 while length < 258 && bytes[start + length] == bytes[i + length]
        best, distance = length, i - start if length > best
      end
      heads[key] << i
      tokens << (best >= 3 ? [distance, best] : bytes[i])
      i += best >= 3 ? best : 1
    end
    tokens
  end

  def self.unpack(tokens)
    tokens.each_with_object([]) do |token, out|
      case token
      when Integer then out << token
      when Array then token.last.times { out << out[-token.first] }
      end
    end
  end
end

class Huffman
  Node = Struct.new(:weight, :byte, :left, :right) { def leaf? = left.nil? }

  def initialize(bytes)
    counts = Hash.new(0)
    bytes.each { |byte| counts[byte] += 1 }
    nodes = counts.map { |byte, weight| Node.new(weight, byte) }
    while nodes.size > 1
      a, b = nodes.sort_by! { |node| [node.weight, node.byte] }.shift(2)
      nodes << Node.new(a.weight + b.weight, a.byte, a, b)
    end
    @codes = {}
    label(@root = nodes.first)
  end

  def label(node, code = 0, width = 0)
    return @codes[node.byte] = [code, width] if node.leaf?

    label(node.left, code, width + 1)
    label(node.right, code | 1 << width, width + 1)
  end

  def pack(bytes) = bytes.each_with_object(BitWriter.new) { |byte, out| out.write(*@codes.fetch(byte)) }.finish

  def unpack(packed, count)
    input = BitReader.new(packed)
    Array.new(count) do
      node = @root
      node = input.bit.zero? ? node.left : node.right until node.leaf?
      node.byte
    end
  end
end

words = %w[the quick brown fox jumps over a lazy dog while seven wizards box and vex my jolly sphinx of black quartz]
state = 1
text = Array.new(110_000) { words[(state = state * 48_271 % 2_147_483_647) % words.size] }.join(" ")
bytes = text.bytes
packed, count = LZW.pack(text)
p packed.bytesize, LZW.unpack(packed, count) == text
tokens = LZ77.pack(bytes)
p tokens.size, LZ77.unpack(tokens) == bytes
huffman = Huffman.new(bytes)
packed = huffman.pack(bytes)
p packed.bytesize, huffman.unpack(packed, bytes.size) == bytes
