# frozen_string_literal: true

# Controls a terminal: raw input, echo, its size and its cursor.
class IO
  class ConsoleMode
    VERSION = "0.8.2"

    def raw!(min: nil, time: nil, intr: nil)
      raise ArgumentError, "true or false expected as intr: #{intr.inspect}" unless [nil, true, false].include?(intr)

      make_raw(min || (time ? 0 : 1), ((time || 0) * 10).to_i, intr)
    end

    def raw(**) = dup.raw!(**)
  end

  # Returns the controlling terminal, or nil if there is none. Given a method's name, it calls that.
  def self.console(name = nil, *args, **options, &)
    raise TypeError, "wrong argument type #{name.class} (expected Symbol)" unless name.nil? || name.is_a?(Symbol)
    return IO.console(name, *args, **options, &) unless equal?(IO)
    return @console&.close if name == :close

    @console = open_console if @console.nil? || @console.closed?
    name && @console ? @console.public_send(name, *args, **options, &) : @console
  end

  private_class_method def self.open_console
    File.open("/dev/tty", "r+").tap { it.sync = true }
  rescue SystemCallError
    nil
  end

  def raw(**options, &) = in_console_mode(console_mode.raw!(**options), &)
  def cooked(&) = in_console_mode(console_mode.cooked!, &)
  def noecho(&) = in_console_mode(console_mode.tap { it.echo = false }, &)
  def raw!(**options) = tap { self.console_mode = console_mode.raw!(**options) }
  def cooked! = tap { self.console_mode = console_mode.cooked! }
  def echo? = console_mode.echo?
  def getch(**) = raw(**, &:getc)

  def echo=(on)
    self.console_mode = console_mode.tap { it.echo = on }
  end

  def winsize=(size)
    size = Array(size)
    raise ArgumentError, "wrong number of arguments (given #{size.size}, expected 2 or 4)" unless [2, 4].include?(size.size)

    resize_window(*size.values_at(0..3))
  end

  def getpass(prompt = nil)
    screen = equal?($stdin) ? $stderr : self
    screen.print(prompt)
    screen.flush
    begin
      noecho { gets("\n")&.chomp }
    ensure
      screen.puts
    end
  end

  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def erase_line(part) = self << "\e[#{part_to_erase(part, 2, "line erase")}K"
  def erase_screen(part) = self << "\e[#{part_to_erase(part, 3, "screen erase")}J"
  def clear_screen = erase_screen(2).goto(0, 0)

  { cursor_up: "AB", cursor_down: "BA", cursor_right: "CD", cursor_left: "DC", scroll_forward: "ST", scroll_backward: "TS" }
    .each do |name, codes|
      define_method(name) { |count| count.zero? ? self : self << "\e[#{count.abs}#{codes[count.positive? ? 0 : 1]}" }
    end

  def cursor = raw { (self << "\e[6n").flush.gets("R")&.match(/\e\[(\d+);(\d+)R/)&.captures&.map { it.to_i - 1 } }

  def cursor=(place)
    raise ArgumentError, "expected 2D coordinate" unless place.to_ary.size == 2

    goto(*place)
  end

  private

  def part_to_erase(part, most, purpose)
    return part.to_i if part.nil? || (part.is_a?(Integer) && part.between?(0, most))

    raise ArgumentError, "wrong #{purpose} mode: #{part}"
  end

  def in_console_mode(mode)
    before = console_mode
    self.console_mode = mode
    yield self
  ensure
    self.console_mode = before if before
  end
end
