# frozen_string_literal: true

module DidYouMean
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
