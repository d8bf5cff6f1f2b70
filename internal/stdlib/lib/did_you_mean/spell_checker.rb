# frozen_string_literal: true

module DidYouMean
  # The number of characters to insert, remove or change to turn one word into another.
  module Levenshtein
    def self.distance(one, other)
      letters = other.chars
      one.each_char.with_index(1).reduce([*0..letters.size]) do |above, (char, number)|
        letters.each_with_index.with_object([number]) do |(letter, at), row|
          row << [row.last + 1, above[at + 1] + 1, above[at] + (letter == char ? 0 : 1)].min
        end
      end.last
    end
  end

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

  # Finds the words of a dictionary that some input is close to.
  class SpellChecker
    LONGEST = 200 # comparing takes quadratic time, and nobody mistypes a text of this length
    private_constant :LONGEST

    def initialize(dictionary:)
      @dictionary = dictionary
    end

    # Returns the likely typing errors, the best first; failing those, the one best misspelling.
    def correct(input)
      wanted = plain(input)
      return [] if wanted.size > LONGEST

      edits = alike(wanted).reject { it.to_s == input.to_s }.to_h { [it, Levenshtein.distance(plain(it), wanted)] }
      typos = edits.select { |_, count| count <= (wanted.size / 4.0).ceil }.keys
      typos.empty? ? edits.select { |word, count| count < [plain(word).size, wanted.size].min }.keys.first(1) : typos
    end

    private

    def plain(word) = word.to_s.downcase.delete("@")

    def alike(wanted)
      least = wanted.size > 3 ? 0.834 : 0.77
      words = @dictionary.select { it.to_s.size <= LONGEST && JaroWinkler.distance(plain(it), wanted) >= least }
      words.sort_by { JaroWinkler.distance(it.to_s, wanted) }.reverse
    end
  end
end
