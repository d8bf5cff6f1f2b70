# frozen_string_literal: true

# One read-eval-print loop over a Binding. edit, terminal? and unfinished? are in repl.go.
class RubyVM::REPL
  HELP = <<~TEXT
    _                       the last value
    disasm CODE             list the bytecode of CODE
    disasm Class#name       or of a method; also Class.name, or the name of one of self's
    whereami                show the code around binding.irb
    exit                    end this session, as Ctrl-D does
    Tab completes, Up and Down browse the history, and Alt-Enter adds a line.
  TEXT
  KEYWORDS = %w[begin break case class def defined? disasm else elsif end ensure false module next nil
                rescue return self super true unless until when while yield].freeze
  HISTORY_SIZE = 1000

  def self.start(scope, options) = new(scope).run(**(options || {}))

  def initialize(scope)
    @scope = scope
    @line = 1
    scope.local_variable_set(:_, nil) unless scope.local_variable_defined?(:_)
  end

  def run(show_code: true)
    @origin = @scope.source_location if show_code
    whereami
    @history = terminal? ? stored_history : []
    while (entry = read)
      break if %w[exit quit].include?(entry.strip)

      obey(entry) unless entry.strip.empty?
    end
  end

  private

  def locals = @scope.local_variables.map(&:name)

  def read
    return edit(@history)&.tap { |entry| remember(entry) } if terminal?

    entry = STDIN.gets(chomp: true)&.scrub or return
    while unfinished?(entry) && (line = STDIN.gets(chomp: true))
      entry += "\n#{line.scrub}"
    end
    entry
  end

  def obey(entry)
    word, argument = entry.strip.split(" ", 2)
    return evaluate(entry) if locals.include?(word) || argument&.start_with?("=")
    return disasm(argument) if word == "disasm" && argument
    return puts(HELP) if word == "help" && !argument

    word == "whereami" && !argument ? whereami : evaluate(entry)
  rescue Exception => e # rubocop:disable Lint/RescueException
    raise if e.is_a?(SystemExit) || e.instance_of?(SignalException)

    report(e)
  ensure
    @line += entry.count("\n") + 1
  end

  def evaluate(entry)
    value = @scope.eval(entry, "(irb)", @line)
    @scope.local_variable_set(:_, value)
    puts "=> #{Kernel === value ? value.inspect : Kernel.instance_method(:to_s).bind_call(value)}" unless entry.rstrip.end_with?(";")
  end

  def report(error)
    trace = (error.backtrace || []).take_while { |line| !line.include?("Binding#eval") && !line.start_with?(__FILE__) }
    puts if error.is_a?(Interrupt) && terminal?
    puts [*trace.first, error.detailed_message(highlight: false)].join(": ")
    trace.drop(1).first(16).each { |line| puts "\tfrom #{line}" }
    puts "\t... #{trace.size - 17} levels..." if trace.size > 17
  end

  def disasm(code)
    target = method_named(code)
    target ||= @scope.eval(code) if locals.include?(code) || code.match?(/\A[\w:.@]*method\(:[^\s()]+\)\z/)
    if [Method, UnboundMethod, Proc].any? { |kind| kind === target }
      puts RubyVM::InstructionSequence.of(target)&.disasm || "#{code} is built in, and has no bytecode"
    else # a default that is never run declares each variable, and emits nothing
      used = locals & code.scan(/[[:word:]]+/)
      puts RubyVM::InstructionSequence.compile("#{"#{used.join(' = ')} = nil if false; " if used.any?}#{code}", "(irb)").disasm
    end
  end

  def method_named(code)
    case code
    when /\A([A-Z][\w:]*)#(\S+)\z/ then @scope.eval($1).instance_method($2)
    when /\A([A-Z][\w:]*)\.(\w+[?!=]?)\z/ then @scope.eval($1).method($2)
    when /\A[a-z_]\w*[?!]?\z/ then @scope.receiver.method(code) if !locals.include?(code) && @scope.receiver.respond_to?(code, true)
    end
  end

  def whereami
    path, line = @origin
    return unless path && File.file?(path)

    puts "From: #{path} @ line #{line} :"
    File.foreach(path, chomp: true, mode: "r:bom|utf-8").with_index(1) do |text, number|
      text = text.scrub.gsub(/[[:cntrl:]&&[^\t]]/) { |code| code.dump[1..-2] }
      puts format("%s %3d: %s", number == line ? "=>" : "  ", number, text) if (number - line).abs <= 5
    end
  end

  # Returns the word that text ends in, and then its completions. It runs none of text's calls.
  def complete(text)
    word = text[/(?:\$|@@?)?[[:word:]]*[?!]?\z/]
    before = text.delete_suffix(word)
    names =
      if before.end_with?(".") then receiver(before.sub(/&?\.\z/, ""))&.public_instance_methods
      elsif (scope = before[/([A-Z][\w:]*)::\z/, 1]) then @scope.eval(scope).constants
      else
        KEYWORDS + locals + global_variables + Object.constants + @scope.eval("instance_variables + methods + private_methods")
      end
    [word, *names.to_a.map(&:to_s).select { |name| name.start_with?(word) && name.match?(/\A[[:graph:]]+\z/) }.uniq.sort]
  end

  # Returns the class of the variable, constant or literal that text ends in.
  def receiver(text)
    name = text[/(?<![.:\w@$])(?:[$@]?[[:alpha:]_][[:word:]]*)(?:::[A-Z]\w*)*\z/]
    if name && (locals.include?(name) || name.match?(/\A(?:[A-Z$@]|(?:self|nil|true|false)\z)/))
      value = @scope.eval(name)
      return value.is_a?(Module) || value.singleton_methods.any? ? value.singleton_class : value.class
    end
    { /["']\z/ => String, /\]\z/ => Array, /\}\z/ => Hash, /:\w+\z/ => Symbol, /\d\.\d+\z/ => Float, /\b\d+\z/ => Integer }
      .find { |pattern, _| text.match?(pattern) }&.last
  end

  # The file has an entry on each line, as String#dump writes it.
  def history_path = ENV.fetch("GARV_HISTORY") { File.join(Dir.home, ".garv_history") }

  def stored_history
    File.readlines(history_path, chomp: true).last(HISTORY_SIZE).filter_map do |line|
      line.undump
    rescue RuntimeError
      nil
    end
  rescue SystemCallError, ArgumentError
    []
  end

  def remember(entry)
    return if entry.strip.empty? || entry == @history.last

    @history << entry
    File.write(history_path, "#{entry.dump}\n", mode: "a", perm: 0o600)
  rescue SystemCallError, ArgumentError
    nil # the history then lasts for this session only
  end

  self
end
