# frozen_string_literal: true

# How the core classes show themselves to PP.

class Array
  def pretty_print(printer) = PP.inspecting(self) { printer.group(1, "[", "]") { printer.seplist(self) { printer.pp(it) } } }
  def pretty_print_cycle(printer) = printer.text(empty? ? "[]" : "[...]")
end

class Hash
  def pretty_print(printer) = PP.inspecting(self) { printer.pp_hash(self) }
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
    fields = record.instance_method(:to_h).bind_call(self).select { |member, _| record == Struct || respond_to?(member, true) }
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

class File
  class Stat
    def pretty_print(printer)
      owner = ->(id, lookup) { "#{id}#{owner_name(lookup, id)}" }
      fields = { dev: format("0x%x", dev), ino:, mode: format("0%o (%s %s)", mode, ftype, permission_letters), nlink:,
                 uid: owner[uid, :getpwuid], gid: owner[gid, :getgrgid], rdev: format("0x%x (%d, %d)", rdev, rdev_major, rdev_minor),
                 size:, blksize:, blocks: }
      { atime:, mtime:, ctime: }.each { |name, time| fields[name] = "#{time.inspect} (#{time.to_i})" }
      printer.object_group(self) do
        printer.seplist(fields, -> { printer.text "," }) do |name, shown|
          printer.breakable
          printer.text "#{name}=#{shown}"
        end
      end
    end

    private

    def owner_name(lookup, id)
      require "etc"
      " (#{Etc.public_send(lookup, id).name})"
    rescue ArgumentError, SecurityError
      ""
    end

    def permission_letters
      [[6, 0o4000, "Ss"], [3, 0o2000, "Ss"], [0, 0o1000, "Tt"]].map do |shift, special, letters|
        "#{"-r"[mode[shift + 2]]}#{"-w"[mode[shift + 1]]}#{(mode.anybits?(special) ? letters : "-x")[mode[shift]]}"
      end.join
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
