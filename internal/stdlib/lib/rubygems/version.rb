# frozen_string_literal: true

module Gem
  # A version such as "1.10.2". One with letters is a prerelease, and comes before the release.
  class Version
    include Comparable

    VERSION_PATTERN = '[0-9]+(?>\.[0-9a-zA-Z]+)*(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?'
    ANCHORED_VERSION_PATTERN = /\A\s*(#{VERSION_PATTERN})?\s*\z/

    def self.correct?(text) = ANCHORED_VERSION_PATTERN.match?(text.to_s)
    def self.create(value) = value.nil? || value.is_a?(Version) ? value : new(value)

    def initialize(text)
      raise ArgumentError, "Malformed version number string #{text}" unless Version.correct?(text)

      @version = text.to_s.strip.gsub("-", ".pre.").then { it.empty? ? "0" : it }.freeze
    end

    attr_reader :version
    alias to_s version

    def segments = version.scan(/\d+|[a-z]+/i).map { Integer(it, 10, exception: false) || it }
    def prerelease? = version.match?(/[a-z]/i)
    def release = prerelease? ? self.class.new(numbers.join(".")) : self
    def approximate_recommendation = "~> #{numbers[0]}.#{numbers[1] || 0}#{".a" if prerelease?}"
    def eql?(other) = other.is_a?(Version) && version == other.version
    def hash = canonical_segments.hash
    def inspect = "#<#{self.class} #{version.inspect}>"
    def pretty_print(printer) = printer.text("Gem::Version.new(#{version.inspect})")
    def marshal_dump = [version]
    def marshal_load(fields) = initialize(fields.first)

    # The first version that "~>" refuses: 1.3 for 1.2.5.
    def bump
      *head, last = numbers.size > 1 ? numbers[..-2] : numbers
      self.class.new([*head, last + 1].join("."))
    end

    # The segments without the zeros that end the numbers or the prerelease part.
    def canonical_segments
      [numbers, segments.drop(numbers.size)].flat_map { |part| part.reverse.drop_while { it.eql?(0) }.reverse }
    end

    def <=>(other)
      other = other.to_s if other.class.name == Version.name && !other.is_a?(Version) # of the real RubyGems, which has since taken over
      other = Version.new(other) if other.is_a?(String) && Version.correct?(other)
      return unless other.is_a?(Version)

      sides = [canonical_segments, other.canonical_segments]
      length = sides.map(&:size).max
      sides.map { |side| Array.new(length) { side.fetch(it, 0) }.map { [it.is_a?(String) ? 0 : 1, it] } }.reduce(:<=>)
    end

    private

    def numbers = segments.take_while { it.is_a?(Integer) }
  end
end
