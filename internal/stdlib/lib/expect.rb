# frozen_string_literal: true

$expect_verbose = false

# Waiting for a program's prompt.
class IO
  # Reads until pattern matches, and gives all that was read, followed by the captures.
  # It gives nil at the end of the file, or once no input has come for timeout seconds; what was read is then kept.
  def expect(pattern, timeout = 9_999_999)
    raise TypeError, "unsupported pattern class: #{pattern.class}" unless pattern.is_a?(String) || pattern.is_a?(Regexp)

    pattern = Regexp.union(pattern)
    kept = @unmatched&.chars || []
    seen = +""
    found = nil
    while !found && (char = kept.shift || (getc if wait_readable(timeout) && !eof?))
      seen << char
      $stdout.tap { it.print(char) }.flush if $expect_verbose
      found = pattern.match(seen)
    end
    @unmatched = found ? kept.join : seen
    result = found && [seen, *found.captures]
    return result unless block_given?

    yield result
    nil
  end
end
