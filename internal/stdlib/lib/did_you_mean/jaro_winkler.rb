# frozen_string_literal: true

module DidYouMean
  # How alike two words are, from 0 to 1, by the characters that they have in about the same places.
  module Jaro
    def self.distance(one, other)
      short, long = one.size > other.size ? [other.chars, one.chars] : [one.chars, other.chars]
      reach = [(long.size / 2) - 1, 0].max
      taken = []
      shared = short.select.with_index do |char, at|
        place = ([at - reach, 0].max..at + reach).find { long[it] == char && !taken[it] }
        taken[place] = char if place
      end
      return 0 if shared.empty?

      swaps = shared.zip(taken.compact).count { |a, b| a != b } / 2
      (shared.size.fdiv(short.size) + shared.size.fdiv(long.size) + (shared.size - swaps).fdiv(shared.size)) / 3
    end
  end

  # Jaro's measure, with a bonus for a common start.
  module JaroWinkler
    def self.distance(one, other)
      likeness = Jaro.distance(one, other)
      start = one[0, 4].chars.zip(other.chars).take_while { |a, b| a == b }.size
      likeness > 0.7 ? likeness + (start * 0.1 * (1 - likeness)) : likeness
    end
  end
end
