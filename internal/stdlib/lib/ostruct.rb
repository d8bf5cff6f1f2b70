# frozen_string_literal: true

# An object that gains an attribute when one is assigned.
class OpenStruct
  VERSION = "0.6.3"

  def initialize(fields = nil)
    @table = {}
    fields&.each_pair { |name, value| store!(name, value) }
  end

  InspectKey = :__inspect_key__

  def [](name) = @table[name.to_sym]

  def []=(name, value)
    raise!(FrozenError.new("can't modify frozen #{class!}: #{inspect!}", receiver: self)) if frozen?
    name = name.to_sym
    define_field!(name) unless @table.key?(name)
    @table[name] = value
  end
  alias store! []= # a subclass may write its []= over the setters
  private :store!

  def dig(name, *rest)
    raise!(TypeError, "#{name} is not a symbol nor a string") unless name.respond_to?(:to_sym)
    @table.dig(name.to_sym, *rest)
  end

  def to_h(&block) = block ? @table.to_h(&block) : @table.dup

  def each_pair(&block)
    return to_enum!(__callee__) { @table.size } unless block

    @table.each_pair(&block)
    self
  end

  def delete_field(name)
    field = name.to_sym
    unless @table.key?(field)
      return defined?(yield) ? yield : raise!(NameError.new("no field '#{field}' in #{self}", field))
    end

    [field, :"#{field}="].each { singleton_class!.remove_method(it) if singleton_class!.method_defined?(it, false) }
    @table.delete(field)
  end

  def ==(other) = OpenStruct === other && @table == other.table!
  def eql?(other) = OpenStruct === other && @table.eql?(other.table!)
  def hash = @table.hash

  def freeze
    @table.freeze
    super
  end

  def inspect
    showing = (Thread.current[InspectKey] ||= {}.compare_by_identity)
    return "#<#{class!} ...>" if showing.key?(self)

    begin
      showing[self] = true
      "#<#{class!}#{@table&.map { |name, value| " #{name}=#{value.inspect}" }&.join(",")}>"
    ensure
      showing.delete(self)
    end
  end
  alias to_s inspect

  def marshal_dump = @table

  # Old YAML has the whole table under the key "table", so a lone field of that name is written that way too.
  def encode_with(coder)
    fields = @table.keys == [:table] ? { table: { table: @table[:table] } } : @table
    fields.each { |name, value| coder[name.to_s] = value }
  end

  def init_with(coder) = marshal_load(coder.map.keys == ["table"] ? coder.map["table"] : coder.map)

  # A field may hide any method, so each has a twin that ends in "!".
  (public_instance_methods.grep(/\w\z/) + [:raise]).each { alias_method :"#{it}!", it }

  attr_reader :table
  alias table! table
  protected :table!

  private

  def marshal_load(fields)
    @table = {}
    fields.each_pair { |name, value| store!(name, value) }
  end

  def initialize_dup(original) = super.tap { marshal_load(original.table!) }
  def initialize_clone(_original, freeze: nil) = @table = @table.dup.then { freeze || (freeze.nil? && @table.frozen?) ? it.freeze : it }

  # A field hides a method of Object or OpenStruct, but not one that a subclass has defined.
  def define_field!(name)
    if class!.method_defined?(name) || class!.private_method_defined?(name)
      owner = class!.instance_method(name).owner
      return if name.end_with?("!") || !OpenStruct.ancestors.include?(owner)
    end
    return if singleton_class!.method_defined?(name, false)

    define_singleton_method!(name) { @table[name] }
    define_singleton_method!(:"#{name}=") { |value| @table[name] = value }
  end

  def method_missing(name, *args)
    if name.match?(/[^=!<>]=\z/)
      raise!(ArgumentError, "wrong number of arguments (given #{args.size}, expected 1)") unless args.size == 1
      store!(name[..-2], args.first)
    elsif args.empty?
      @table && @table[name]
    else
      super
    end
  rescue NoMethodError, ArgumentError => e
    e.backtrace.shift while e.backtrace.first&.start_with?(__FILE__) # the fault is the caller's
    raise!
  end

  def respond_to_missing?(name, _include_private) = @table&.key?(name) || super
end
