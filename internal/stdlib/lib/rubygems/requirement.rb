# frozen_string_literal: true

module Gem
  # Conditions on a version, such as "~> 1.2" and ">= 1.2.3".
  class Requirement
    class BadRequirementError < ArgumentError; end

    OPS = { "=" => :==, "!=" => :!=, ">" => :>, "<" => :<, ">=" => :>=, "<=" => :<= }
          .transform_values(&:to_proc).merge("~>" => ->(version, base) { version >= base && version.release < base.bump }).freeze
    PATTERN = /\A\s*(~>|[<>!]=|[<>=])?\s*(#{Version::VERSION_PATTERN})\s*\z/

    class << self
      def default = new
      def default_prerelease = new(">= 0.a")
      def create(*conditions) = conditions.size == 1 && conditions.first.is_a?(Requirement) ? conditions.first : new(conditions)

      def parse(condition)
        return ["=", condition] if condition.is_a?(Version)

        found = PATTERN.match(condition.to_s) or raise BadRequirementError, "Illformed requirement [#{condition.inspect}]"
        [found[1] || "=", Version.new(found[2])]
      end
    end

    attr_reader :requirements

    def initialize(*conditions)
      @requirements = []
      concat(conditions.flatten.compact.empty? ? [">= 0"] : conditions)
    end

    def concat(conditions) = requirements.concat(conditions.flatten.compact.uniq.map { self.class.parse(it) })

    def satisfied_by?(version)
      raise ArgumentError, "Need a Gem::Version: #{version.inspect}" unless version.is_a?(Version)

      requirements.all? { |operator, base| OPS[operator].call(version, base) }
    end
    alias === satisfied_by?
    alias =~ satisfied_by?

    def as_list = requirements.map { it.join(" ") }
    def to_s = as_list.join(", ")
    def none? = as_list == [">= 0"]
    def exact? = requirements.map(&:first) == ["="]
    def specific? = requirements.size > 1 || !requirements.first.first.start_with?(">")
    def prerelease? = requirements.any? { it.last.prerelease? }
    def ==(other) = other.is_a?(Requirement) && meaning == other.meaning
    def hash = meaning.hash
    def marshal_dump = [requirements]
    def marshal_load(fields) = @requirements = fields.first

    protected

    # Only after "~>" do the zeros that end a version matter.
    def meaning = requirements.to_set { |operator, base| [operator, operator == "~>" ? base.segments : base.canonical_segments] }
  end
end
