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
end
