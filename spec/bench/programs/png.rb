# PNG's scanline filters and checksums on binary strings, and alpha blending.
module Checksum
  TABLE = Array.new(256) { |n| 8.times.inject(n) { |c, _| c.odd? ? 0xedb88320 ^ (c >> 1) : c >> 1 } }.freeze

  def self.crc(data)
    crc = 0xffffffff
    data.each_byte { |byte| crc = TABLE[(crc ^ byte) & 0xff] ^ (crc >> 8) }
    crc ^ 0xffffffff
  end

  def self.adler(data)
    low, high = data.bytes.inject([1, 0]) { |(a, b), byte| [(a + byte) % 65_521, (a + b + byte) % 65_521] }
    high << 16 | low
  end
end

module Colour
  extend self

  def rgba(r, g, b, a = 255) = r << 24 | g << 16 | b << 8 | a
  def channels(c) = [c >> 24, c >> 16 & 0xff, c >> 8 & 0xff, c & 0xff]

  def blend(front, back)
    *top, alpha = channels(front)
    rgba(*top.zip(channels(back)).map { |f, b| ((f * alpha + b * (255 - alpha)) / 255.0).round.clamp(0, 255) })
  end
end

class Canvas
  include Colour
  attr_reader :width, :height, :pixels

  def initialize(width, height, pixels = Array.new(width * height, 0))
    @width, @height, @pixels = width, height, pixels
  end

  def [](x, y) = pixels[y * width + x]

  def []=(x, y, colour)
    raise ArgumentError, "outside" unless (0...width).cover?(x) && y.between?(0, height - 1)

    pixels[y * width + x] = colour
  end

  def predict(filter, left, up, corner)
    case filter
    when 0 then 0
    when 1 then left
    when 2 then up
    when 3 then (left + up) >> 1
    else
      guess = left + up - corner
      a, b, c = (guess - left).abs, (guess - up).abs, (guess - corner).abs
      if a <= b && a <= c then left
      else b <= c ? up : corner
      end
    end
  end

  def encode
    previous = "\0".b * (width * 4)
    pixels.each_slice(width).with_index.each_with_object(String.new) do |(row, y), out|
      line = row.pack("N*")
      out << y % 5
      line.bytesize.times do |i|
        left, corner = i < 4 ? [0, 0] : [line.getbyte(i - 4), previous.getbyte(i - 4)]
        out << ((line.getbyte(i) - predict(y % 5, left, previous.getbyte(i), corner)) & 0xff)
      end
      previous = line
    end
  end

  def decode(stream)
    size = width * 4
    for y in 0...height
      start = y * (size + 1) + 1
      filter = stream.getbyte(start - 1)
      for i in 0...size
        at = start + i
        left = i >= 4 ? stream.getbyte(at - 4) : 0
        up = y > 0 ? stream.getbyte(at - size - 1) : 0
        corner = i >= 4 && y > 0 ? stream.getbyte(at - size - 5) : 0
        stream.setbyte(at, (stream.getbyte(at) + predict(filter, left, up, corner)) & 0xff)
      end
      pixels[y * width, width] = stream.unpack("@#{start}N#{width}")
    end
    self
  end
end

canvas = Canvas.new(320, 240)
4.times do |pass|
  canvas.height.times do |y|
    canvas.width.times do |x|
      wave = (Math.sin(x * 0.05 + pass) * Math.cos(y * 0.03) * 127).to_i + 128
      canvas[x, y] = Colour.blend(Colour.rgba(wave, x & 255, [y, 200].min, (x ^ y) & 255), canvas[x, y])
    end
  end
  stream = canvas.encode
  p [Checksum.crc(stream), Checksum.adler(stream), Canvas.new(320, 240).decode(stream).pixels == canvas.pixels]
end
