# frozen_string_literal: true

# Finds the part of a line that raised an error, and marks it in the error's detailed message.
module ErrorHighlight
  VERSION = "0.7.2"

  # Shows the line with a row of marks under it.
  class DefaultFormatter
    MIN_SNIPPET_WIDTH = 20

    class << self
      def message_for(spot)
        return "" if spot[:last_lineno] > spot[:first_lineno]

        line, from, to = fit(*spot.values_at(:snippet, :first_column, :last_column), max_snippet_width)
        "\n\n#{line}#{line[0, from].tr("^\t", " ")}#{"^" * (to - from)}"
      end

      # By default it is the width of the terminal, if there is one.
      def max_snippet_width = defined?(@width) ? @width : terminal_width

      def max_snippet_width=(width)
        warn "'max_snippet_width' adjusted to minimum value of #{MIN_SNIPPET_WIDTH}." if width && width.to_i < MIN_SNIPPET_WIDTH
        @width = width && [width.to_i, MIN_SNIPPET_WIDTH].max
      end

      def terminal_width
        return unless $stderr.respond_to?(:tty?) && $stderr.tty?

        require "io/console"
        $stderr.winsize.last.then { it if it >= MIN_SNIPPET_WIDTH }
      end

      private

      # Keeps a window of a long line, with the start of the marks in its middle. Dots overwrite each edge that was cut.
      def fit(line, from, to, width)
        return [line, from, to] unless width && line.size > width

        left = to + 3 < width ? 0 : (from - (width / 2)).clamp(0, line.size - width)
        window = line[left, width]
        window[0, 3] = "..." if left.positive?
        window[-3..] = "...\n" if left + width < line.size
        [window, from - left, [to - left, window.size - 1].min]
      end
    end
  end

  MISMATCH = /\A(wrong number of arguments|(missing|unknown) keywords?|no keywords accepted)\b/
  private_constant :MISMATCH

  class << self
    attr_writer :formatter

    def formatter = @formatter || DefaultFormatter

    # Returns the place and the source lines of an error or a node, or nil. point_type is :name or :args.
    def spot(subject, backtrace_location: nil, point_type: :name, name: nil)
      return describe(place_of_error(subject, backtrace_location, point_type)) if subject.is_a?(Exception)
      raise TypeError, "Exception is expected" unless subject.is_a?(RubyVM::AbstractSyntaxTree::Node)

      describe(subject.script_lines && place_in_source(subject.script_lines.join, subject.node_id, point_type == :args, name))
    end

    # What detailed_message adds.
    def advice_for(error)
      return call_and_definition(error) if error.is_a?(ArgumentError) && MISMATCH.match?(error.message)

      spot(error)&.then { formatter.message_for(it) }
    end

    private

    def place_of_error(error, location, point_type)
      refused = !location && (error.is_a?(TypeError) || error.is_a?(ArgumentError))
      place_in_file(location || error.backtrace_locations&.first, refused || point_type == :args, (error.name if error.is_a?(NameError)))
    end

    # Columns are in bytes, so marks would be misplaced under a line that is not ASCII.
    def describe(place)
      return unless place

      first_lineno, first_column, last_lineno, last_column, source = place
      script_lines = source.lines
      snippet = "#{script_lines[first_lineno - 1].delete_suffix("\n")}\n"
      return unless first_lineno == last_lineno && snippet.ascii_only?

      { first_lineno:, first_column:, last_lineno:, last_column:, snippet:, script_lines: }
    end

    def call_and_definition(error)
      callee, caller = error.backtrace_locations
      return unless caller

      sides = { caller:, callee: }.map { |role, at| [role, "#{at.path}:#{at.lineno}", spot(error, backtrace_location: at)] }
      sides.pop if sides.first.last && sides.first.drop(1) == sides.last.drop(1) # a built-in has only its caller's place
      sides.reduce("\n") do |text, (role, where, found)|
        line, marks = formatter.message_for(found).lines.drop(2) if found
        "#{text}\n    #{role}: #{where}#{"\n    | #{line}      #{marks}" if line}"
      end
    end
  end
end
