# frozen_string_literal: true

module Psych
  # Makes nodes of Ruby objects. An object that is met again becomes an alias.
  class Dumper
    Scalar = Nodes::Scalar
    private_constant :Scalar
    attr_reader :tree

    def self.create(options = {}) = new(options)

    def initialize(options = {})
      @options = options
      @tree = Nodes::Stream.new
      @seen = {}.compare_by_identity
      @anchors = 0
      @scanner = ScalarScanner.new(ClassLoader.new)
    end

    def push(object)
      document = Nodes::Document.new(@options[:header] ? [1, 1] : @options[:version] || [])
      document.children << accept(object)
      document.implicit_end = true
      tree.children << document
      self
    end
    alias << push

    def accept(object)
      if (earlier = @seen[object])
        return Nodes::Alias.new(earlier.anchor ||= (@anchors += 1).to_s)
      end
      return coded(object) if object.respond_to?(:encode_with)

      case object
      when String then string(object)
      when Integer, true, false then Scalar.new(object.to_s)
      when Symbol then object.empty? ? tagged("", "!ruby/symbol") : Scalar.new(":#{object}")
      when nil then Scalar.new("", nil, "tag:yaml.org,2002:null")
      when Float then Scalar.new(object.finite? ? object.to_s : object.to_s.sub("Infinity", ".inf").sub("NaN", ".nan"))
      when Hash then table(object)
      when Array then list(object)
      else value(object) || composite(object)
      end
    end

    private

    def tagged(text, tag, style = Scalar::ANY) = Scalar.new(text, nil, tag, false, false, style)
    def suffix(object, usual) = object.instance_of?(usual) || object.class.name.nil? ? "" : ":#{object.class.name}"

    def variables(object, prefix = "")
      names = object.respond_to?(:to_yaml_properties) ? object.to_yaml_properties : object.instance_variables
      names.map { |name| ["#{prefix}#{name[1..]}", object.instance_variable_get(name)] }
    end

    def variable_table(object) = variables(object, "@").to_h.transform_keys(&:to_sym)

    def mapping(object, tag, pairs, style = Nodes::Mapping::BLOCK)
      node = @seen[object] = Nodes::Mapping.new(nil, tag, tag.nil?, style)
      pairs.each { |key, item| node.children << accept(key) << accept(item) }
      node
    end

    def sequence(object, tag, items, style = Nodes::Sequence::BLOCK)
      node = @seen[object] = Nodes::Sequence.new(nil, tag, tag.nil?, style)
      items.each { |item| node.children << accept(item) }
      node
    end

    def string(text)
      tag = "!ruby/string#{suffix(text, String)}" unless text.instance_of?(String) && text.instance_variables.empty?
      return mapping(text, tag, [[+"str", String.new(text)], *variables(text)]) if tag && !text.instance_variables.empty?
      return tagged([text].pack("m0"), "!binary", Scalar::LITERAL) if text.encoding == Encoding::BINARY && !text.ascii_only?
      return tagged(text, "tag:yaml.org,2002:str", Scalar::SINGLE_QUOTED) if text == "<<"

      text = text.encode(Encoding::UTF_8) unless text.ascii_only?
      Scalar.new(text, nil, tag, tag.nil?, tag.nil?, string_style(text))
    end

    def string_style(text)
      width = @options[:line_width]
      return Scalar::LITERAL if text.match?(/\n(?!\Z)/)
      return Scalar::DOUBLE_QUOTED if text.match?(/\A[yYnN]\z/)
      return Scalar::FOLDED if width && width >= 0 && text.length > width
      return Scalar::DOUBLE_QUOTED if text.match?(/^[^[:word:]][^"]*$/)

      @scanner.tokenize(text).is_a?(String) && !text.match?(/\A0[0-7]*[89]/) ? Scalar::PLAIN : Scalar::SINGLE_QUOTED
    end

    def table(hash)
      if hash.instance_of?(Hash)
        mapping(hash, nil, @options[:stringify_names] ? hash.transform_keys { |key| key.is_a?(Symbol) ? key.to_s : key } : hash)
      elsif hash.is_a?(Set) then mapping(hash, "!set", hash)
      elsif hash.is_a?(Omap) then sequence(hash, "!omap", hash.map { |key, item| { key => item } })
      elsif hash.instance_variables.empty? then mapping(hash, "!ruby/hash:#{hash.class}", hash)
      else mapping(hash, "!ruby/hash-with-ivars:#{hash.class}", { "ivars" => variable_table(hash), "elements" => {}.merge(hash) })
      end
    end

    def list(array)
      return sequence(array, nil, array) if array.instance_of?(Array) && array.instance_variables.empty?

      tag = "!ruby/array:#{array.class}"
      return sequence(array, tag, array) if array.instance_variables.empty?

      mapping(array, tag, { "internal" => [*array], "ivars" => variable_table(array) })
    end

    def timestamp(time, utc) = time.strftime(utc ? "%Y-%m-%d %H:%M:%S.%9N Z" : "%Y-%m-%d %H:%M:%S.%9N %:z")

    def value(object)
      node = case object
             when Time then Scalar.new(timestamp(object, object.utc?))
             when DateTime then tagged(timestamp(object.italy, object.offset.zero?), "!ruby/object:DateTime")
             when Date then Scalar.new(object.gregorian.iso8601)
             when Regexp then tagged(object.inspect, "!ruby/regexp")
             when Encoding then tagged(object.name, "!ruby/encoding")
             when Module
               kind = object.is_a?(Class) ? "class" : "module"
               tagged(object.name || raise(TypeError, "can't dump anonymous #{kind}: #{object}"), "!ruby/#{kind}", Scalar::SINGLE_QUOTED)
             when Numeric then return object.respond_to?(:_dump) && tagged(object._dump, "!ruby/object:#{object.class}")
             end
      @seen[object] = node if node
    end

    def composite(object)
      tag, pairs = case object
                   when Range then ["range", { "begin" => object.begin, "end" => object.end, "excl" => object.exclude_end? }]
                   when Rational then ["object:Rational", { "denominator" => object.denominator, "numerator" => object.numerator }]
                   when Complex then ["object:Complex", { "real" => object.real, "image" => object.imag }]
                   when ::Set then ["object:#{object.class}", { "hash" => object.to_h { |item| [item, true] } }]
                   when Struct then ["struct#{suffix(object, Struct)}", members(object)]
                   when Data then ["data#{suffix(object, Data)}", members(object)]
                   when ::Exception then ["exception:#{object.class}", { "message" => object.message, "backtrace" => object.backtrace }]
                   else ["object#{suffix(object, Object)}", []]
                   end
      node = mapping(object, Psych.dump_tags[object.class] || "!ruby/#{tag}", [*pairs, *variables(object)])
      node.children.each_slice(2) { |name, _| name.style = Scalar::ANY if name.scalar? }
      node
    end

    def members(record) = record.members.map(&:to_s).zip(record.deconstruct)

    def coded(object)
      coder = Coder.new(Psych.dump_tags[object.class] || "!ruby/object#{suffix(object, Object)}")
      object.encode_with(coder)
      case coder.type
      when :scalar then Scalar.new(coder.scalar, nil, coder.tag, coder.tag.nil?, false, coder.style)
      when :seq then sequence(object, coder.tag, coder.seq, coder.style)
      when :map then mapping(object, coder.tag, coder.map, coder.style)
      else accept(coder.object)
      end
    end

    # Refuses what safe_load would.
    class Restricted < Dumper
      BASIC = [TrueClass, FalseClass, NilClass, Integer, Float, String, Array, Hash].freeze

      def accept(object)
        raise BadAlias, "Tried to dump an aliased object" if @seen.key?(object) && !@options[:aliases]

        permitted = BASIC.include?(object.class) || @options[:permitted_classes]&.include?(object.class)
        if object.is_a?(Symbol)
          raise DisallowedClass.new("dump", "Symbol(#{object.inspect})") unless permitted || @options[:permitted_symbols]&.include?(object)
        elsif !permitted
          raise DisallowedClass.new("dump", object.class.name || object.class.inspect)
        end
        super
      end
    end
  end
end
