# frozen_string_literal: true

require_relative "did_you_mean/checkers"

# Suggests what a misspelled name, key or library might have been.
module DidYouMean
  VERSION = "2.0.0"

  { SpellChecker: "spell_checker", Levenshtein: "levenshtein", Jaro: "jaro_winkler", JaroWinkler: "jaro_winkler" }
    .each { |name, file| autoload name, File.join(__dir__, "did_you_mean/#{file}.rb") }

  # Words the suggestions.
  class Formatter
    def self.message_for(corrections) = corrections.empty? ? "" : "\nDid you mean?  #{corrections.join("\n#{" " * 15}")}"
    def message_for(corrections) = Formatter.message_for(corrections)
  end

  # Adds suggestions to the errors of a program's own class.
  module Correctable
    def original_message = to_s
    def corrections = spell_checker&.corrections || []
    def spell_checker = DidYouMean.spell_checkers[self.class.to_s]&.new(self)

    def detailed_message(highlight: true, did_you_mean: true, **others)
      message = super(highlight:, did_you_mean: false, **others)
      advice = did_you_mean ? DidYouMean.advice_for(self) : ""
      message + (highlight ? advice.gsub(/.+/, "\e[1m\\0\e[m") : advice)
    rescue StandardError
      message # a failed search must not hide the error
    end
  end

  @formatter = Formatter
  @spell_checkers = {
    "NameError" => NameChecker, "NoMethodError" => MethodNameChecker, "KeyError" => KeyErrorChecker,
    "LoadError" => RequirePathChecker, "NoMatchingPatternKeyError" => PatternKeyNameChecker
  }

  class << self
    attr_accessor :formatter
    attr_reader :spell_checkers

    def correct_error(error_class, checker)
      spell_checkers[error_class.to_s] = checker
      error_class.prepend(Correctable) if error_class.is_a?(Module) && !error_class.method_defined?(:corrections)
    end

    def corrections_for(error) = spell_checkers[error.class.to_s]&.new(error)&.corrections || []
    def advice_for(error) = formatter.message_for(error.corrections)
  end
end
