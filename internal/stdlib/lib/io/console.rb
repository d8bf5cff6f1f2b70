# frozen_string_literal: true

# Controls a terminal: raw input, echo, its size and its cursor.
class IO
  class ConsoleMode
    VERSION = "0.8.2"

    def raw!(min: nil, time: nil, intr: nil) = make_raw(min || (time ? 0 : 1), ((time || 0) * 10).to_i, intr)
    def raw(**) = dup.raw!(**)
  end

  # Returns the controlling terminal, or nil if there is none. Given a method's name, it calls that.
  def self.console(*call)
    @console = nil if @console&.closed?
    @console ||= File.open("/dev/tty", "r+").tap { it.sync = true }
    call.empty? ? @console : @console.public_send(*call)
  rescue Errno::ENXIO, Errno::ENOENT, Errno::EACCES, Errno::ENODEV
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
    resize_window(*size.first(2))
  end

  def getpass(prompt = nil)
    screen = equal?($stdin) ? $stderr : self
    screen.print(prompt)
    screen.flush
    begin
      noecho { gets(chomp: true) }
    ensure
      screen.puts
    end
  end

  def oflush = flush
  def ioflush = flush.iflush
  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def erase_line(part) = self << "\e[#{part.to_i}K"
  def erase_screen(part) = self << "\e[#{part.to_i}J"
  def clear_screen = erase_screen(2).goto(0, 0)

  { cursor_up: "AB", cursor_down: "BA", cursor_right: "CD", cursor_left: "DC", scroll_forward: "ST", scroll_backward: "TS" }
    .each do |name, codes|
      define_method(name) { |count| count.zero? ? self : self << "\e[#{count.abs}#{codes[count.positive? ? 0 : 1]}" }
    end

  def cursor = raw { (self << "\e[6n").flush.gets("R")&.match(/\e\[(\d+);(\d+)R/)&.captures&.map { it.to_i - 1 } }

  def cursor=(place)
    goto(*place)
  end

  private

  def in_console_mode(mode)
    before = console_mode
    self.console_mode = mode
    yield self
  ensure
    self.console_mode = before if before
  end
end
