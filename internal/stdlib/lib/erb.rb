# frozen_string_literal: true

require "erb/util"
require "strscan"

# Templates with Ruby between <% and %>.
class ERB
  VERSION = "6.0.1.1"

  # Turns a template into Ruby that keeps each piece on the line where it stood.
  class Compiler
    attr_accessor :put_cmd, :insert_cmd, :pre_cmd, :post_cmd
    attr_reader :percent, :trim_mode

    def initialize(mode)
      mode = [nil, ">", "<>"][mode] if mode.is_a?(Integer) && mode.between?(0, 2)
      unless mode.nil? || (mode.is_a?(String) && mode.match?(/\A(?:%|-|>|<>){1,2}\z/))
        warn "Invalid ERB trim mode: #{mode.inspect} (trim_mode: nil, 0, 1, 2, or String composed of '%' and/or '-', '>', '<>')", uplevel: 2
      end
      @percent = mode.to_s.include?("%")
      @trim_mode = ["-", "<>", ">"].find { |part| mode.to_s.include?(part) }
      @put_cmd = @insert_cmd = "print"
      @pre_cmd = []
      @post_cmd = []
    end

    # Returns the code, its encoding, and what a magic comment says of frozen literals.
    def compile(template)
      raise ArgumentError, "#{template.encoding} is not ASCII compatible" if template.encoding.dummy?

      @rest = StringScanner.new(template.b, fixed_anchor: true)
      comments = template.b[percent ? /\A(?:<%#.*%>|%#.*\n)+/ : /\A(?:<%#.*%>)+/].to_s
      encoding = Encoding.find(comments[/coding\s*[=:]\s*([\w-]+)/, 1]&.sub(/-(?:mac|dos|unix)\z/i, "") || template.encoding)
      frozen = comments[/frozen[-_]string[-_]literal\s*:\s*(\w+)/, 1]
      @code = "#coding:#{encoding}\n#{"#frozen-string-literal:#{frozen}\n" if frozen}".b
      @line = pre_cmd.dup
      @text = "".b
      step until @rest.eos?
      flush
      [(@code << (@line + post_cmd).join("; ")).force_encoding(encoding), encoding, frozen]
    end

    private

    def step
      if percent && @rest.skip(/^%%/) then @text << "%"
      elsif percent && @rest.scan(/^%(.*?)(?:\r?\n|\z)/) then statement("#{@rest[1]}\n")
      elsif @rest.skip("<%%") then @text << "<%"
      elsif trim_mode == "-" && @rest.skip(/^[ \t]*<%-|<%-/) then tag("")
      elsif @rest.scan(/<%([=#]?)/) then tag(@rest[1])
      else @text << @rest.scan(/[^<\n]+\n?|./m)
      end
    end

    def tag(kind)
      start = @rest.pos - @rest.matched_size
      body = @rest.scan(trim_mode == "-" ? /(?:%%>|(?!-?%>).)*+/m : /(?:%%>|(?!%>).)*+/m).gsub("%%>", "%>")
      closing = @rest.scan(/-?%>/) or return @text << body
      flush
      case kind
      when "=" then add_insert_cmd(@line, body)
      when "#" then body.count("\n").times { end_line }
      else statement(body)
      end
      end_line if trims?(closing, start) && @rest.skip(/\r?\n/)
    end

    def trims?(closing, start)
      return closing == "-%>" || trim_mode == ">" unless trim_mode == "<>"

      @rest.string[(@rest.string.rindex("\n", start) || -1) + 1, 2] == "<%"
    end

    def statement(code)
      flush
      @line << code.chomp
      end_line if code.end_with?("\n")
    end

    def flush
      add_put_cmd(@line, @text) unless @text.empty?
      @text = "".b
    end

    def end_line
      @code << @line.join("; ") << "\n"
      @line = []
    end

    def add_put_cmd(out, text) = out.push("#{put_cmd} #{text.dump}.freeze#{"\n" * text.count("\n")}")
    def add_insert_cmd(out, code) = out.push("#{insert_cmd}((#{code}).to_s)")
  end

  # Lets a class turn templates into methods.
  module DefMethod
    def def_erb_method(name, template)
      return template.def_method(self, name, template.filename || "(ERB)") unless template.is_a?(String)

      ERB.new(File.read(template)).def_method(self, name, template)
    end
    module_function :def_erb_method
    public :def_erb_method
  end

  attr_reader :src, :encoding
  attr_accessor :filename, :lineno

  def self.version = VERSION

  def initialize(template, trim_mode: nil, eoutvar: "_erbout")
    compiler = make_compiler(trim_mode)
    set_eoutvar(compiler, eoutvar)
    @src, @encoding, = compiler.compile(template)
    @filename = nil
    @lineno = 0
    @origin = self.class.singleton_class # Marshal cannot carry this, so loaded data never runs as code
  end

  def make_compiler(trim_mode) = Compiler.new(trim_mode)

  def set_eoutvar(compiler, eoutvar = "_erbout")
    compiler.put_cmd = compiler.insert_cmd = "#{eoutvar}.<<"
    compiler.pre_cmd = ["#{eoutvar} = +''"]
    compiler.post_cmd = [eoutvar]
  end

  def location=((filename, lineno))
    @filename = filename
    @lineno = lineno if lineno
  end

  def result(scope = TOPLEVEL_BINDING.dup) = eval(checked_source, scope, filename || "(erb)", lineno)
  def run(...) = print(result(...))

  def result_with_hash(variables)
    hidden = variables.keys.map(&:to_sym) & TOPLEVEL_BINDING.local_variables
    scope = hidden.empty? ? TOPLEVEL_BINDING.dup : TOPLEVEL_BINDING.eval("proc { |;#{hidden.join(",")}| binding }.call")
    variables.each { |name, value| scope.local_variable_set(name, value) }
    result(scope)
  end

  def def_method(mod, name, file = "(ERB)") = mod.module_eval("#{checked_source.sub(/^(?!#|$)/) { "def #{name}\n" }}\nend\n", file, -1)
  def def_module(name = "erb") = Module.new.tap { |mod| def_method(mod, name, filename || "(ERB)") }
  def def_class(parent = Object, name = "result") = Class.new(parent).tap { |type| def_method(type, name, filename || "(ERB)") }

  private

  def checked_source = @origin.equal?(self.class.singleton_class) ? @src : raise(ArgumentError, "not initialized")
end
