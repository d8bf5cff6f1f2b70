class Traced < RuntimeError
  def set_backtrace(lines) = super.tap { puts "told of #{lines.size}" }
end

begin
  raise Traced, "x"
rescue Traced => e
  p e.backtrace_locations.map(&:lineno)
end

# An array literal's max compares in the other direction from Array#max.
one = 1
[-> { [one, "a"].max }, -> { [one, "a"].min }, -> { [one, "a"].dup.max }].each { it.call rescue puts $!.message }
p [one, 3, 2].max, ["b", one.to_s].min
