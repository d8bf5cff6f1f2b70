# frozen_string_literal: true

# Lays out text within a width. A breakable is a space or a new line; all those of one group go the
# same way, and outer groups are broken first. Output is held back only until its line is settled.
class PrettyPrint
  VERSION = "0.2.0"

  # A stretch of output whose breakables are broken together.
  class Group
    attr_reader :depth

    def initialize(depth)
      @depth = depth
      @broken = @asked = false
    end

    def break = @broken = true
    def break? = @broken
    def first? = !@asked && (@asked = true)
  end

  # A breakable that is not settled yet, with the text after it.
  Gap = Struct.new(:group, :separator, :separator_width, :indent, :texts, :text_width)
  private_constant :Gap

  # Has the methods of a PrettyPrint, but never starts a new line.
  class SingleLine
    def initialize(output, *)
      @output = output
      @groups = [Group.new(0)]
    end

    def text(text, _width = nil) = @output << text
    def breakable(separator = " ", _width = nil) = @output << separator
    alias fill_breakable breakable
    def nest(_indent) = yield
    def first? = @groups.last.first?
    def flush = nil

    def group(_indent = nil, opening = "", closing = "", *)
      @groups << Group.new(@groups.size)
      text opening
      yield
      text closing
      @groups.pop
    end
  end

  def self.format(output = +"", *settings)
    new(output, *settings).tap { yield it }.flush
    output
  end

  def self.singleline_format(output = +"", *)
    yield SingleLine.new(output)
    output
  end

  attr_reader :output, :maxwidth, :newline, :genspace, :indent

  def initialize(output = +"", maxwidth = 79, newline = "\n", genspace = nil, &block)
    @output = output
    @maxwidth = maxwidth
    @newline = newline
    @genspace = genspace || block || ->(count) { " " * count }
    @open_groups = [Group.new(0)]
    @gaps = []
    @indent = @column = @held_width = 0
  end

  def current_group = @open_groups.last

  def text(text, width = text.length)
    if (gap = @gaps.last)
      gap.texts << text
      gap.text_width += width
      hold(width)
    else
      @output << text
      @column += width
    end
  end

  def breakable(separator = " ", width = separator.length)
    if current_group.break?
      flush
      start_line(@indent)
    else
      @gaps << Gap.new(current_group, separator, width, @indent, [], 0)
      hold(width)
    end
  end

  def fill_breakable(...) = group { breakable(...) }

  def group(indent = 0, opening = "", closing = "", opening_width = opening.length, closing_width = closing.length, &block)
    text(opening, opening_width)
    group_sub { nest(indent, &block) }
    text(closing, closing_width)
  end

  def group_sub
    @open_groups << Group.new(@open_groups.size)
    yield
  ensure
    @open_groups.pop
  end

  def nest(indent)
    @indent += indent
    yield
  ensure
    @indent -= indent
  end

  def flush = release(@gaps.size)

  def break_outmost_groups
    while @column + @held_width > @maxwidth
      return @open_groups.each(&:break) if @gaps.empty?

      depth = @gaps.map { it.group.depth }.min
      last = @gaps.rindex { it.group.depth == depth }
      @gaps[last].group.break
      @open_groups.first(depth + 1).each(&:break)
      release(last + 1)
    end
  end

  private

  def hold(width)
    @held_width += width
    break_outmost_groups
  end

  def release(count)
    @gaps.shift(count).each do |gap|
      if gap.group.break?
        start_line(gap.indent)
      else
        @output << gap.separator
        @column += gap.separator_width
      end
      gap.texts.each { @output << it }
      @column += gap.text_width
      @held_width -= gap.separator_width + gap.text_width
    end
  end

  def start_line(indent)
    @output << @newline
    @output << @genspace.call(indent)
    @column = indent
  end
end
