# JPEG's lossy core: colour conversion, 8x8 cosine transforms, quantisation and run lengths.
COSINES = Array.new(8) { |u| Array.new(8) { |x| Math.cos((2 * x + 1) * u * Math::PI / 16) * (u.zero? ? Math.sqrt(0.125) : 0.5) } }
QUANTUM = Array.new(64) { |i| 6 + 3 * (i / 8 + i % 8) }
ZIGZAG = (0...64).sort_by { |i| (y, x = i.divmod(8)) && [x + y, (x + y).even? ? x : y] }

def multiply(a, b)
  columns = b.transpose
  a.map { |row| columns.map { |column| row.zip(column).sum { |x, y| x * y } } }
end

def inverse(block)
  rows = Array.new(64, 0.0)
  0.upto(7) do |y|
    0.upto(7) { |x| rows[y * 8 + x] = (0..7).inject(0.0) { |sum, u| sum + COSINES[u][x] * block[y * 8 + u] } }
  end
  Array.new(64) do |i|
    sum = 0.0
    8.times { |v| sum += COSINES[v][i >> 3] * rows[v * 8 + (i & 7)] }
    (sum + 128).round.clamp(0, 255)
  end
end

def run_lengths(coefficients)
  zeros = 0
  coefficients.each_with_object([]) do |value, runs|
    next zeros += 1 if value.zero?

    runs << [zeros, value.abs.bit_length, value]
    zeros = 0
  end
end

def expand(runs)
  block, at = Array.new(64, 0), 0
  runs.each do |zeros, _size, value|
    at += zeros
    block[ZIGZAG[at]] = value * QUANTUM[ZIGZAG[at]]
    at += 1
  end
  block
end

SIZE = 512
luma = Array.new(SIZE) do |y|
  Array.new(SIZE) do |x|
    r, g, b = x * y % 256, (Math.hypot(x - 99, y - 77) * 3).floor % 256, (x**2 + y) / 9 % 256
    (0.299 * r + 0.587 * g + 0.114 * b).round
  end
end
bits = error = peak = 0
(0...SIZE).step(8) do |top|
  0.step(SIZE - 1, 8) do |left|
    block = luma[top, 8].map { |row| row[left...left + 8].map { |v| v - 128 } }
    spectrum = multiply(multiply(COSINES, block), COSINES.transpose).flatten
    runs = run_lengths(ZIGZAG.map { |i| (spectrum[i] / QUANTUM[i] + 0.0001).round })
    bits += runs.sum { |_, size, _| size + 4 }
    inverse(expand(runs)).each_with_index do |value, i|
      difference = value - luma[top + i / 8][left + i % 8]
      error += difference**2
      peak = [peak, difference.abs].max
    end
  end
end
p bits, error.fdiv(SIZE * SIZE).round(1), peak
