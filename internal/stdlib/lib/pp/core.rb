# frozen_string_literal: true

# How the core classes show themselves to PP.

class Array
  def pretty_print(printer) = printer.group(1, "[", "]") { printer.seplist(self) { printer.pp(it) } }
  def pretty_print_cycle(printer) = printer.text(empty? ? "[]" : "[...]")
end

class Hash
  def pretty_print(printer) = printer.pp_hash(self)
  def pretty_print_cycle(printer) = printer.text(empty? ? "{}" : "{...}")
end

class Set
  def pretty_print(printer)
    items = proc { printer.seplist(self) { printer.pp(it) } }
    return printer.group(1, "Set[", "]", &items) if instance_of?(Set)

    printer.object_group(self) do
      printer.text ":"
      printer.breakable
      printer.group(1, "{", "}", &items)
    end
  end

  def pretty_print_cycle(printer) = printer.text("#{self.class.name}[#{"..." unless empty?}]")
end

def ENV.pretty_print(printer) = printer.pp_hash(to_h.sort.to_h)

{ Struct => "struct", Data => "data" }.each do |record, kind|
  record.define_method(:pretty_print) do |printer|
    name = PP.mcall(self, Kernel, :class).name
    fields = record.instance_method(:to_h).bind_call(self)
    printer.group(1, name || record == Struct ? "#<#{kind} #{name}" : "#<#{kind}", ">") { printer.pp_fields(fields.to_a) }
  end
  record.define_method(:pretty_print_cycle) { |printer| printer.text("#<#{kind} #{PP.mcall(self, Kernel, :class).name}:...>") }
end

class Range
  def pretty_print(printer)
    unbounded = self.begin.nil? && self.end.nil?
    printer.pp(self.begin) if unbounded || !self.begin.nil?
    printer.breakable ""
    printer.text(exclude_end? ? "..." : "..")
    printer.breakable ""
    printer.pp(self.end) if unbounded || !self.end.nil?
  end
end

class String
  def pretty_print(printer)
    first, *rest = lines
    return printer.text(inspect) if rest.empty?

    printer.group do
      printer.pp first
      rest.each do |line|
        printer.text " +"
        printer.breakable
        printer.pp line
      end
    end
  end
end

class MatchData
  def pretty_print(printer)
    labels = regexp.named_captures.flat_map { |name, groups| groups.product([name]) }.to_h
    printer.object_group(self) do
      to_a.each_with_index do |part, index|
        printer.breakable
        printer.text("#{labels.fetch(index, index)}:") unless index.zero?
        printer.pp part
      end
    end
  end
end

[Numeric, Symbol, NilClass, TrueClass, FalseClass, Module].each do |atom|
  atom.define_method(:pretty_print_cycle) { |printer| printer.text(inspect) }
end
