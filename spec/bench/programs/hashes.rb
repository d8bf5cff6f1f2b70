# Hash functions and generators whose 32- and 64-bit arithmetic is done with masks.
MASK32 = 0xffff_ffff
MASK64 = (1 << 64) - 1

class SHA256
  PRIMES = (2..311).select { |n| (2..Integer.sqrt(n)).none? { |d| (n % d).zero? } }
  ROUND = PRIMES.map { |prime| (Math.cbrt(prime) % 1 * 2**32).to_i }

  def rotate(x, n) = (x >> n | x << (32 - n)) & MASK32

  def digest(message)
    state = PRIMES.take(8).map { |prime| (Math.sqrt(prime) % 1 * 2**32).to_i }
    padded = message.b << 0x80 << "\0" * ((55 - message.bytesize) % 64) << [message.bytesize * 8].pack("Q>")
    padded.unpack("N*").each_slice(16) do |w|
      (16..63).each do |i|
        s0 = rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3
        s1 = rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10
        w[i] = (w[i - 16] + s0 + w[i - 7] + s1) & MASK32
      end
      a, b, c, d, e, f, g, h = state
      64.times do |i|
        t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + ROUND[i] + w[i]
        t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (t1 + t2) & MASK32, a, b, c, (d + t1) & MASK32, e, f, g
      end
      state = state.zip([a, b, c, d, e, f, g, h]).map { |x, y| (x + y) & MASK32 }
    end
    state.pack("N*").unpack1("H*")
  end
end

def murmur(text)
  text.unpack("V*").inject(0) do |hash, k|
    k = (k * 0xcc9e2d51) & MASK32
    k = ((k << 15 | k >> 17) & MASK32) * 0x1b873593 & MASK32
    hash ^= k
    ((hash << 13 | hash >> 19) * 5 + 0xe6546b64) & MASK32
  end
end

def fnv64(text) = text.each_byte.reduce(0xcbf29ce484222325) { |hash, byte| ((hash ^ byte) * 0x100000001b3) & MASK64 }

class Xorshift
  def initialize(seed) = @state = seed

  def next
    @state ^= (@state << 13) & MASK64
    @state ^= @state >> 7
    @state ^= (@state << 17) & MASK64
  end
end

generator = Xorshift.new(88_172_645_463_325_252)
text = Array.new(200_000) { generator.next % 256 }.pack("C*")
puts SHA256.new.digest(text * 8), murmur(text * 20), fnv64(text * 2)
