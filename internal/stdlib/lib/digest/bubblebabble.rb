# frozen_string_literal: true

require "digest"

# Bubble Babble spells bytes as words that can be pronounced.
module Digest
  def self.bubblebabble(bytes)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    bytes = String.new(bytes).bytes
    seed = 1
    words = (0..bytes.size).step(2).map do |i|
      first, second = bytes[i, 2]
      next "#{vowels[seed % 6]}x#{vowels[seed / 6]}" unless first

      word = vowels[((first >> 6) + seed) % 6] + consonants[(first >> 2) & 15] + vowels[((first & 3) + (seed / 6)) % 6]
      next word unless second

      seed = ((seed * 5) + (first * 7) + second) % 36
      "#{word}#{consonants[second >> 4]}-#{consonants[second & 15]}"
    end
    "x#{words.join}x".b
  end

  Class.define_singleton_method(:bubblebabble) { |*args| Digest.bubblebabble(digest(*args)) }
  Instance.define_method(:bubblebabble) { Digest.bubblebabble(digest) }
end
