# frozen_string_literal: true

module DidYouMean
  # Each subclass knows, for one kind of error, what was asked for and what there was to choose from.
  class Checker
    def initialize(error)
      @error = error
    end

    def corrections = SpellChecker.new(dictionary: choices.uniq).correct(input)

    private

    def input = @error.name
    def ask(name, ...) = Kernel.instance_method(name).bind_call(receiver, ...)

    def receiver
      @error.receiver
    rescue ArgumentError
      nil
    end
  end
  private_constant :Checker

  class MethodNameChecker < Checker
    KEYWORDS = %i[alias case def defined? elsif end ensure for rescue super undef unless until when while yield].freeze

    def corrections = input.nil? ? [] : super - (receiver.nil? ? nil.methods : [])

    private

    def choices
      names = ask(:methods) + (@error.private_call? ? ask(:private_methods) + KEYWORDS : [])
      input.end_with?("=") ? names.grep(/=\z/) : names
    end
  end

  # For any NameError but a NoMethodError.
  class NameChecker < Checker
    KEYWORDS = MethodNameChecker::KEYWORDS +
               %i[BEGIN END and begin break class else false module next nil not redo retry return self then true __LINE__ __FILE__]

    def corrections
      return constants if @error.original_message.include?("uninitialized constant")
      return [] unless @error.original_message.match?(/undefined (local variable or )?method|uninitialized class variable|no member/)

      input == :foo ? super - %i[fork for] : super
    end

    private

    def choices
      owner = Module === receiver ? receiver : ask(:class)
      @error.local_variables + ask(:methods) + ask(:private_methods) + ask(:instance_variables) + owner.class_variables + KEYWORDS
    end

    # Looks in the module that lacked the constant, in those around it, and at the top level.
    def constants
      path = Module === receiver ? receiver.name.to_s.split("::") : []
      scopes = path.each_index.map { path[..it].join("::") }.grep_v(/\A(#|Object\z)/).map { [Object.const_get(it), "#{it}::"] }
      names = [*scopes, [Object, ""]].flat_map { |scope, prefix| scope.constants.map { [it, "#{prefix}#{it}"] } }
      SpellChecker.new(dictionary: names.map(&:first)).correct(input).flat_map do |name|
        names.filter_map { |short, full| full if short == name }.reverse
      end
    end
  end

  class KeyErrorChecker < Checker
    # A key that differs only in its class, as :a does from "a", is the best guess.
    def corrections
      twins = receiver ? choices.select { it.to_s == input.to_s && it != input } : []
      (receiver && twins.empty? ? super : twins).map(&:inspect)
    end

    private

    def input = @error.key
    def choices = receiver.respond_to?(:keys) ? receiver.keys : []
  end

  class PatternKeyNameChecker < KeyErrorChecker
    private

    def receiver = @error.matchee
  end

  class RequirePathChecker < Checker
    private

    def input = @error.path.to_s
    def choices = LIBRARIES.select { it.count("/") == input.count("/") }
  end
end
