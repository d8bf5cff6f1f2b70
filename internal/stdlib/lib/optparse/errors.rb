# frozen_string_literal: true

class OptionParser
  # A command line that the parser refuses. args are the words at fault.
  class ParseError < RuntimeError
    Reason = "parse error"
    DIR = File.join(File.dirname(__FILE__, 2), "")

    # Takes the library's own frames off the top.
    def self.filter_backtrace(lines) = $DEBUG ? lines : lines.drop_while { |line| line.start_with?("#{DIR}optparse") }

    attr_reader :args
    attr_writer :reason
    attr_accessor :additional

    def initialize(*args, additional: nil)
      super()
      @args = args
      @arg0 = args.first
      @additional = additional
    end

    def set_backtrace(lines) = super(lines.is_a?(Array) && lines.all?(String) ? self.class.filter_backtrace(lines) : lines)
    def reason = @reason || self.class::Reason
    def message = "#{reason}: #{args.join(" ")}#{additional&.call(@arg0)}"
    alias to_s message
    def inspect = "#<#{self.class}: #{args.join(" ")}>"

    # Puts the words back, so that another parser may try them.
    def recover(argv) = argv.unshift(*args)

    # Names the switch at fault. If joined, its word already holds the argument.
    def set_option(word, joined)
      args[0, joined ? 1 : 0] = word
      self
    end
  end

  %w[AmbiguousOption NeedlessArgument MissingArgument InvalidOption InvalidArgument AmbiguousArgument].each do |name|
    parent = name == "AmbiguousArgument" ? InvalidArgument : ParseError
    const_set(name, Class.new(parent)).const_set(:Reason, name.gsub(/\B(?=[A-Z])/, " ").downcase.freeze)
  end
end
