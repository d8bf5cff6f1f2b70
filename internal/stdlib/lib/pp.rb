# frozen_string_literal: true

require "prettyprint"

# Shows objects as inspect does, but over several lines where one is too narrow.
class PP < PrettyPrint
  VERSION = "0.6.3"

  class << self
    def pp(object, out = $stdout, width = width_for(out))
      new(out, width).then { |q| q.guard_inspect_key { q.pp(object) } && q.flush }
      out << "\n"
    end

    def singleline_pp(object, out = $stdout)
      SingleLine.new(out).then { |q| q.guard_inspect_key { q.pp(object) } }
      out
    end

    def width_for(out)
      require "io/console" if (terminal = out.is_a?(IO) && out.tty?)
      [terminal ? out.winsize.last : 0, ENV["COLUMNS"].to_i, 80].find(&:positive?) - 1
    rescue SecurityError
      79
    end

    def mcall(object, owner, name, ...) = owner.instance_method(name).bind_call(object, ...)

    attr_writer :sharing_detection

    def sharing_detection = @sharing_detection || false
  end

  # What a pretty_print method may ask of its printer.
  module PPMethods
    # The objects being shown are kept for the whole fiber, since an inspect method may call pp again.
    def guard_inspect_key
      outer = Thread.current[:__pp_showing__]
      Thread.current[:__pp_showing__] = outer || {}.compare_by_identity
      yield
      self
    ensure
      Thread.current[:__pp_showing__] = outer
    end

    def check_inspect_key(object) = Thread.current[:__pp_showing__]&.key?(object)
    def push_inspect_key(object) = (Thread.current[:__pp_showing__] ||= {}.compare_by_identity)[object] = true
    def pop_inspect_key(object) = Thread.current[:__pp_showing__].delete(object)

    def pp(object)
      object = object.__getobj__ if defined?(::Delegator) && ::Delegator === object
      return group { object.pretty_print_cycle(self) } if check_inspect_key(object)

      begin
        push_inspect_key(object)
        printable = Kernel === object || PP.mcall(object, Kernel, :respond_to?, :pretty_print)
        group { printable ? object.pretty_print(self) : pp_basic(object) }
      ensure
        pop_inspect_key(object) unless PP.sharing_detection
      end
    end

    def object_group(object, &) = group(1, "#<#{object.class.name}", ">", &)
    def object_address_group(object, &) = group(1, PP.mcall(object, Kernel, :to_s).chop, ">", &)

    def comma_breakable
      text ","
      breakable
    end

    def seplist(list, separator = nil, iterator = :each)
      count = 0
      list.__send__(iterator) do |*item|
        separator ? separator.call : comma_breakable if (count += 1) > 1
        yield(*item, **{}) # so that a last Hash is never taken for keywords
      end
    end

    def pp_object(object)
      names = object.pretty_print_instance_variables
      object_address_group(object) { pp_fields(names.map { [it, PP.mcall(object, Kernel, :instance_variable_get, it)] }) }
    end

    def pp_hash(hash)
      group(1, "{", "}") { seplist(hash, nil, :each_pair) { |key, value| group { pp_hash_pair(key, value) } } }
    end

    def pp_hash_pair(key, value)
      if Symbol === key
        text({ key => 0 }.inspect[1..-4])
      else
        pp key
        text " =>"
      end
      pp_indented(value, " ")
    end

    # Shows pairs of names and values, as in " a=1, b=2".
    def pp_fields(pairs)
      seplist(pairs, -> { text "," }) do |name, value|
        breakable
        text "#{name}="
        pp_indented(value, "")
      end
    end

    private

    def pp_basic(object) = text(PP.mcall(object, Kernel, :respond_to?, :inspect) ? object.inspect : PP.mcall(object, Kernel, :to_s))

    def pp_indented(value, separator)
      group(1) do
        breakable separator
        pp value
      end
    end
  end
  include PPMethods

  class SingleLine < PrettyPrint::SingleLine
    include PPMethods
  end

  # How any object shows itself: by its own inspect if it has one, and else by its instance variables.
  module ObjectMixin
    def pretty_print(printer)
      plain = PP.mcall(self, Kernel, :respond_to?, :inspect, true) && PP.mcall(self, Kernel, :method, :inspect).owner == Kernel
      plain || !respond_to?(:inspect) ? printer.pp_object(self) : printer.text(inspect)
    end

    def pretty_print_cycle(printer)
      printer.object_address_group(self) do
        printer.breakable
        printer.text "..."
      end
    end

    def pretty_print_instance_variables
      chosen = instance_variables_to_inspect if respond_to?(:instance_variables_to_inspect)
      (chosen ? instance_variables & chosen : instance_variables).sort
    end

    def pretty_print_inspect
      raise "pretty_print is not overridden for #{self.class}" if PP.mcall(self, Kernel, :method, :pretty_print).owner == ObjectMixin

      PP.singleline_pp(self, +"")
    end
  end
end

class Object
  include PP::ObjectMixin
end

module Kernel
  def pretty_inspect = PP.pp(self, +"")
end

require_relative "pp/core"
