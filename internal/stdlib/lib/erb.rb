# frozen_string_literal: true

require "erb/util"
require "erb/compiler"

# Templates with Ruby between <% and %>.
class ERB
  VERSION = "6.0.1.1"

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
    hidden = variables.keys.map { |name| name.is_a?(String) ? name.to_sym : name } & TOPLEVEL_BINDING.local_variables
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
