# frozen_string_literal: true

require_relative "optparse/errors"
require_relative "optparse/completion"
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

  # The switches that every parser has unasked, each as a block that makes it for one.
  Officious = {
    "help" => proc { |parser| Switch::NoArgument.new { parser.help_exit } },
    "*-completion-bash" => proc { |parser| Switch::RequiredArgument.new { |word| puts(parser.candidate(word)) || exit } },
    "*-completion-zsh" => proc { |parser| Switch::OptionalArgument.new { |name| parser.compsys($stdout, *name) && exit } },
    "version" => proc { |parser| Switch::OptionalArgument.new { |packages| parser.__send__(:version_exit, packages) } }
  }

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

  def banner = @banner ||= @stack.reverse.each_with_object(+"Usage: #{program_name} [options]") { |list, text| list.add_banner(text) }
  def program_name = @program_name || File.basename($PROGRAM_NAME)
  def version = @version || (::Version if defined?(::Version))
  def release = @release || (::Release if defined?(::Release)) || (::RELEASE if defined?(::RELEASE))
  def ver = version && "#{program_name} #{Array(version).join(".")}#{" (#{release})" if release}"
  def warn(message = $!) = super("#{program_name}: #{message}")
  def abort(message = $!) = super("#{program_name}: #{message}")

  def define(*parts, &block) = add(top, :append, parts, block)
  def define_head(*parts, &block) = add(top, :prepend, parts, block)
  def define_tail(*parts, &block) = add(base, :append, parts, block)
  alias def_option define
  alias def_head_option define_head
  alias def_tail_option define_tail

  def on(...) = tap { define(...) }
  def on_head(...) = tap { define_head(...) }
  def on_tail(...) = tap { define_tail(...) }
  def separator(text) = top.append(text)

  def make_switch(parts, block = nil) = Definition.new(parts, block) { |type| lookup(:atype, type) }.to_a

  # A name that has been defined twice is listed only with the switch that now has it.
  def summarize(lines = [], width = summary_width, max = width - 1, indent = summary_indent, &block)
    block ||= ->(line) { lines << (line.end_with?("\n") ? line : "#{line}\n") }
    shown = [{}, {}]
    @stack.reverse_each { |list| list.summarize(*shown, width, max, indent, &block) }
    lines
  end

  def help = summarize("#{banner.to_s.chomp}\n".dup)
  alias to_s help
  def to_a = summarize(banner.to_s.lines)

  def inspect
    require "pp" # rubocop:disable Lint/RedundantRequireStatement
    pretty_print_inspect
  end

  def pretty_print(printer)
    printer.object_group(self) do
      printer.text ":"
      @stack.drop(2).each do |list|
        printer.breakable
        list.pretty_print(printer)
      end
    end
  end

  def help_exit
    pager = %w[RUBY_PAGER PAGER].map { |name| variable(name) }.find { |command| command && !command.empty? } if $stdout.tty?
    if pager
      IO.popen({ "LESS" => "#{variable("LESS")} -Fe".strip }, pager, "w") { |input| input.puts(help) }
    else
      puts help
    end
    exit
  rescue Errno::EPIPE
    exit # the reader has seen enough
  end

  def add_officious = Officious.each { |name, maker| base.long[name] ||= maker.call(self) }

  def environment(name = File.basename($PROGRAM_NAME, ".*"), **)
    text = variable(name) || variable(name.upcase) or return
    require "shellwords"
    parse(Shellwords.split(text), **)
  end

  # Reads switches from a file, one to a line; by default, from the first of the program's usual files that exists.
  def load(path = nil, **)
    path ||= usual_files.find { |file| File.file?(file) }
    path && File.file?(path) ? !parse(File.readlines(path, chomp: true, encoding: "bom|utf-8"), **).nil? : false
  end

  # Gives an Array of arguments, such as ARGV, a parser of its own.
  module Arguable
    def self.extend_object(list) = super.tap { list.options = nil }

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

  def entries = @stack.reverse.flat_map(&:list)

  def lookup(table, key)
    @stack.reverse_each { |list| list.search(table, key) { |found| return found } }
    nil
  end

  def add(list, place, parts, block)
    definition = make_switch(parts, block)
    list.public_send(place, *definition)
    @takes_operands = true if definition.first.is_a?(Switch) && definition.first.long.nil?
    definition.first
  end

  # To an embedded VM that may not read the environment, it is empty.
  def variable(name)
    ENV.fetch(name, nil)
  rescue SecurityError
    nil
  end

  def usual_files
    name = File.basename($PROGRAM_NAME, ".*")
    home = File.expand_path("~")
    own = variable("XDG_CONFIG_HOME").then { |directory| directory.nil? || directory.empty? ? "#{home}/.config" : directory }
    directories = [own, *variable("XDG_CONFIG_DIRS")&.split(File::PATH_SEPARATOR), "#{home}/config/settings"].reject(&:empty?)
    ["#{home}/.options/#{name}", *directories.map { |directory| File.join(directory, "#{name}.options") }]
  end

  def version_exit(packages)
    if packages
      require "optparse/version"
      self.class.show_version(*packages.split(",")) || abort("no version found in package #{packages}")
    end
    puts ver || abort("version unknown")
    exit
  end
end

require_relative "optparse/types"

OptParse = OptionParser
