# frozen_string_literal: true

require_relative "optparse/errors"
require_relative "optparse/switch"
require_relative "optparse/list"
require_relative "optparse/definition"
require_relative "optparse/parsing"

# Reads a program's command line from a description of its switches, and writes their summary.
class OptionParser
  VERSION = Version = "0.8.1"

  class << self
    def top = DefaultList
    def accept(...) = top.accept(...)
    def reject(...) = top.reject(...)
    def getopts(...) = new.getopts(...)
    def terminate(arg = nil) = throw(:terminate, arg)
    def inc(step, count = nil) = step.is_a?(Integer) ? step.nonzero? : (count.to_i + 1 if step.nil?)
    def with(*, &block) = new(*).tap { it.instance_eval(&block) }
  end

  # Each setting has a reader and a writer, and this value until it is written.
  { summary_width: 32, summary_indent: "    ", default_argv: ARGV, require_exact: false, raise_unknown: true }.each do |name, usual|
    attr_writer name

    define_method(name) { instance_variable_defined?(:"@#{name}") ? instance_variable_get(:"@#{name}") : usual }
  end
  attr_writer :banner, :program_name, :version, :release

  def initialize(banner = nil, width = nil, indent = nil)
    { banner:, summary_width: width, summary_indent: indent }.compact.each { |name, given| instance_variable_set(:"@#{name}", given) }
    @stack = [DefaultList, List.new, List.new]
    add_officious
    yield self if block_given?
  end

  %i[banner program_name summary_width summary_indent].each { alias_method :"set_#{it}", :"#{it}=" }

  def top = @stack.last
  def base = @stack[1]
  def remove = @stack.pop

  def new
    @stack << List.new
    block_given? ? yield(self) : self
  end

  def accept(...) = top.accept(...)
  def reject(...) = top.reject(...)
  def inc(...) = self.class.inc(...)
  def terminate(...) = self.class.terminate(...)

  def banner = @banner ||= "Usage: #{program_name} [options]"
  def program_name = @program_name || File.basename($PROGRAM_NAME)
  def version = @version || (::Version if defined?(::Version))
  def release = @release || (::Release if defined?(::Release)) || (::RELEASE if defined?(::RELEASE))
  def ver = version && "#{program_name} #{Array(version).join(".")}#{" (#{release})" if release}"
  def warn(message = $!) = super("#{program_name}: #{message}")
  def abort(message = $!) = super("#{program_name}: #{message}")

  def define(*parts, &block) = top.append(make_switch(parts, block))
  def define_head(*parts, &block) = top.prepend(make_switch(parts, block))
  def define_tail(*parts, &block) = base.append(make_switch(parts, block))
  alias def_option define
  alias def_head_option define_head
  alias def_tail_option define_tail

  def on(...) = tap { define(...) }
  def on_head(...) = tap { define_head(...) }
  def on_tail(...) = tap { define_tail(...) }
  def separator(text) = top.append(text)

  def make_switch(parts, block = nil) = Definition.new(parts, block) { |type| lookup(:atype, type) }.switch

  # A name that has been defined twice is listed only with the switch that now has it.
  def summarize(lines = [], width = summary_width, max = width - 1, indent = summary_indent, &block)
    block ||= ->(line) { lines << (line.end_with?("\n") ? line : "#{line}\n") }
    @stack.reverse.flat_map(&:list).each do |entry|
      next entry.summary(width, max) { |table, name| lookup(table, name) }.each { block.call(indent + it) } if entry.is_a?(Switch)

      (entry.to_s.empty? ? [""] : entry.to_s.lines).each(&block)
    end
    lines
  end

  def help = summarize("#{banner.to_s.chomp}\n".dup)
  alias to_s help
  def to_a = help.lines
  def inspect = "#<#{self.class} #{banner.inspect}>"

  def help_exit
    puts help
    exit
  end

  def add_officious
    base.long["help"] = Switch::NoArgument.new(block: proc { help_exit })
    base.long["version"] = Switch::OptionalArgument.new(block: proc { puts(ver || abort("version unknown")) || exit })
  end

  def candidate(word)
    names = @stack.flat_map { |list| list.long.keys.map { "--#{it}" } + list.short.keys.map { "-#{it}" } }
    word.start_with?("-") ? names.select { it.start_with?(word) }.uniq : []
  end

  def environment(name = File.basename($PROGRAM_NAME, ".*"), **)
    text = ENV.fetch(name) { ENV.fetch(name.upcase, nil) } or return
    require "shellwords"
    parse(Shellwords.split(text), **)
  end

  # Reads switches from a file, one to a line; by default, from the program's file in the user's home.
  def load(path = nil, **)
    name = File.basename($PROGRAM_NAME, ".*")
    config = ENV.fetch("XDG_CONFIG_HOME", "~/.config")
    path ||= ["~/.options/#{name}", "#{config}/#{name}.options"].map { File.expand_path(it) }.find { File.file?(it) }
    path && File.file?(path) ? !parse(File.readlines(path, chomp: true, encoding: "bom|utf-8"), **).nil? : false
  end

  # Gives an Array of arguments, such as ARGV, a parser of its own.
  module Arguable
    def options=(parser)
      @optparse = parser
    end

    def options
      (@optparse ||= OptionParser.new).default_argv = self
      block_given? ? yield(@optparse) : @optparse
    rescue ParseError => e
      @optparse.warn(e)
    end

    %i[order! permute! parse!].each { |name| define_method(name) { |**keywords, &block| options.send(name, self, **keywords, &block) } }
    def getopts(...) = options.getopts(self, ...)
  end
  ARGV.extend(Arguable)

  private

  def lookup(table, key) = @stack.reverse_each.filter_map { it.public_send(table)[key] }.first
end

require_relative "optparse/types"

OptParse = OptionParser
