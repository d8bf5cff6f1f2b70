# frozen_string_literal: true

module DidYouMean
  # Finds the words of a dictionary that some input was probably meant to be.
  #
  # A word is a suspect if it resembles the input. Suspects that are only a few keystrokes away are slips of the
  # finger, and all of them are offered. With none, the writer may not know the spelling, and gets one best guess.
  class SpellChecker
    LONGEST = 200 # comparing takes quadratic time, and nobody mistypes a text of this length

    # One word, measured against the input. Case and the @ of a variable are the commonest slips, so they do not count.
    class Suspect
      def self.letters(word) = word.to_s.downcase.delete("@")

      attr_reader :word

      def initialize(word, typed)
        @word = word
        @letters = Suspect.letters(word)
        @typed = typed
      end

      # Short words resemble each other less, even when only one letter differs.
      def resembles? = @letters.size <= LONGEST && JaroWinkler.distance(@letters, @typed) >= (@typed.size <= 3 ? 0.77 : 0.834)
      def closeness = JaroWinkler.distance(word.to_s, @typed)
      def slip? = 4 * keystrokes < @typed.size + 4 # one for every four letters begun
      def recognisable? = keystrokes < @letters.size && keystrokes < @typed.size

      private

      def keystrokes = @keystrokes ||= Levenshtein.distance(@letters, @typed)
    end
    private_constant :LONGEST, :Suspect

    def initialize(dictionary:)
      @dictionary = dictionary
    end

    # Returns the words to offer, the closest first.
    def correct(input)
      typed = Suspect.letters(input)
      return [] if typed.size > LONGEST

      suspects = @dictionary.filter_map { Suspect.new(it, typed) unless it.to_s == input.to_s }.select(&:resembles?)
      slips, others = suspects.sort_by(&:closeness).reverse.partition(&:slip?)
      (slips.any? ? slips : others.select(&:recognisable?).take(1)).map(&:word)
    end
  end
end
