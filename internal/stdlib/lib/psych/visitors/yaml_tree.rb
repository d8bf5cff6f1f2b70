# frozen_string_literal: true

require "psych"

module Psych
  module Visitors
    # Tells a handler, usually a TreeBuilder, the events of Ruby objects. An object that is met again becomes an alias.
    #
    # Subclasses, RubyGems' among them, use @emitter, and override the private register and format_time.
    class YAMLTree < Visitor
      # Remembers the node of each object, and numbers those that need an anchor.
      class Registrar
        def initialize
          @nodes = {}.compare_by_identity
          @ids = {}.compare_by_identity
        end

        def register(object, node) = @nodes[object] = node
        def key?(object) = @nodes.key?(object)
        def node_for(object) = @nodes[object]
        def id_for(object) = @ids[object] ||= @ids.size + 1
      end

      Scalar = Nodes::Scalar
      BLOCK = Nodes::Mapping::BLOCK
      private_constant :Scalar, :BLOCK

      attr_reader :started, :finished
      alias started? started
      alias finished? finished

      def self.create(options = {}, emitter = nil) = new(emitter || TreeBuilder.new, ScalarScanner.new(ClassLoader.new), options)

      def initialize(emitter, scanner, options)
        @emitter, @scanner, @options = emitter, scanner, options
        @started = @finished = false
        @seen = Registrar.new
        @visits = {}.compare_by_identity
        @width = options[:line_width]
        raise ArgumentError, "Invalid line_width #{@width}, must be non-negative or -1 for unlimited." if @width && @width < -1
      end

      def start(encoding = Nodes::Stream::UTF8)
        @started = true
        @emitter.start_stream(encoding)
      end

      def finish
        @finished = true
        @emitter.end_stream
      end

      def tree
        finish unless finished?
        @emitter.root
      end

      def push(object)
        start unless started?
        @emitter.start_document(version, [], false)
        accept(object)
        @emitter.end_document(!@emitter.streaming?)
      end
      alias << push

      def accept(object)
        return @emitter.alias(@seen.node_for(object).anchor = @seen.id_for(object).to_s) if @seen.key?(object)

        object.respond_to?(:encode_with) ? coded(object) : visit(object)
      end

      def visit_NilClass(_) = @emitter.scalar("", nil, "tag:yaml.org,2002:null", true, false, Scalar::ANY)
      def visit_Integer(number) = plain(number.to_s)
      alias visit_TrueClass visit_Integer
      alias visit_FalseClass visit_Integer
      def visit_Float(number) = plain(number.finite? ? number.to_s : number.to_s.sub("Infinity", ".inf").sub("NaN", ".nan"))
      def visit_Symbol(name) = name.empty? ? tagged("", "!ruby/symbol") : plain(":#{name}")
      def visit_BigDecimal(number) = tagged(number._dump, "!ruby/object:BigDecimal")
      def visit_Encoding(encoding) = tagged(encoding.name, "!ruby/encoding")
      def visit_Regexp(pattern) = register(pattern, tagged(pattern.inspect, "!ruby/regexp"))
      def visit_Time(time) = register(time, plain(format_time(time)))
      def visit_Date(date) = register(date, plain(format_date(date.gregorian)))
      def visit_Module(type) = named(type, "module")
      def visit_Class(type) = named(type, "class")
      def visit_Rational(number) = record(number, "!ruby/object:Rational", denominator: number.denominator, numerator: number.numerator)
      def visit_Complex(number) = record(number, "!ruby/object:Complex", real: number.real, image: number.imag)
      def visit_Range(range) = record(range, "!ruby/range", begin: range.begin, end: range.end, excl: range.exclude_end?)
      def visit_Struct(struct) = record(struct, "!ruby/struct#{suffix(struct)}", members(struct), variables(struct))
      def visit_Psych_Set(set) = mapping(set, "!set") { entries(set) }
      def visit_Psych_Omap(table) = sequence(table, "tag:yaml.org,2002:omap", table.map { |key, value| { key => value } })
      def visit_Enumerator(items) = sequence(items, nil, items)
      def visit_Object(object) = record(object, object_tag(object), variables(object))
      alias visit_Delegator visit_Object
      def visit_NameError(error) = exception(error, error.message.to_s)
      def visit_Exception(error) = exception(error, ::Exception.instance_method(:to_s).bind_call(error))

      def visit_BasicObject(object)
        mapping(object, Psych.dump_tags[object.class] || "!ruby/marshalable:#{object.class.name}") { entries(object.marshal_dump) }
      end

      def visit_DateTime(time)
        zone = time.offset.zero? ? "Z" : "%:z"
        register(time, tagged(time.italy.strftime("%Y-%m-%d %H:%M:%S.%9N #{zone}"), "!ruby/object:DateTime"))
      end

      def visit_Data(data)
        extra = variables(data).transform_keys { |name| "@#{name}" }
        return record(data, "!ruby/data#{suffix(data)}", members(data)) if extra.empty?

        mapping(data, "!ruby/data-with-ivars#{suffix(data)}") do
          plain("members")
          record(Object.new, nil, members(data))
          entries("ivars" => extra)
        end
      end

      def visit_String(text)
        tag = "!ruby/string:#{text.class}" unless text.instance_of?(String)
        return record(text, tag, { str: String.new(text) }, variables(text)) if tag && !text.instance_variables.empty?
        return tagged([text].pack("m0"), "!binary", Scalar::LITERAL) if text.encoding == Encoding::BINARY && !text.ascii_only?
        return tagged(text, "tag:yaml.org,2002:str", Scalar::SINGLE_QUOTED) if text == "<<"

        @emitter.scalar(text, nil, tag, !tag, !tag, string_style(text.ascii_only? ? text : text.encode(Encoding::UTF_8)))
      end

      def visit_Hash(table)
        return mapping(table, nil) { entries(table) } if table.instance_of?(Hash)
        return mapping(table, "!ruby/hash:#{table.class}") { entries(table) } if table.instance_variables.empty?

        mapping(table, "!ruby/hash-with-ivars:#{table.class}") do
          entries("ivars" => variables(table).transform_keys { |name| :"@#{name}" })
          plain("elements")
          mapping(Object.new, nil) { entries(table) }
        end
      end

      def visit_Array(list)
        return sequence(list, nil, list) if list.instance_of?(Array)
        return sequence(list, "!ruby/array:#{list.class}", list) if list.instance_variables.empty?

        record(list, "!ruby/array:#{list.class}", internal: [*list.each], ivars: variables(list).transform_keys { |name| :"@#{name}" })
      end

      private

      # Takes the method for the nearest class that has one.
      def visit(object) = __send__(@visits[object.class] ||= method_for(object.class), object)

      def method_for(type)
        name = :"visit_#{type.name&.gsub("::", "_")}"
        respond_to?(name) ? name : method_for(type.superclass)
      end

      def register(object, node)
        @seen.register(object, node)
        node
      end

      def format_time(time) = time.strftime(time.utc? ? "%Y-%m-%d %H:%M:%S.%9N Z" : "%Y-%m-%d %H:%M:%S.%9N %:z")
      def format_date(date) = date.strftime("%Y-%m-%d")

      def version
        case (wanted = @options.fetch(:version, @options[:header]))
        when nil, false then []
        when String then wanted.split(".").map(&:to_i)
        when Array then wanted
        else [1, 1]
        end
      end

      def plain(text) = @emitter.scalar(text, nil, nil, true, false, Scalar::ANY)
      def tagged(text, tag, style = Scalar::ANY) = @emitter.scalar(text, nil, tag, false, false, style)
      def suffix(object) = object.class.name ? ":#{object.class.name}" : ""
      def object_tag(object) = Psych.dump_tags[object.class] || "!ruby/object#{suffix(object) unless object.class == Object}"
      def members(record) = record.members.to_h { |name| [name, record.__send__(name)] }
      def variables(object) = object.instance_variables.to_h { |name| [name[1..], object.instance_variable_get(name)] }

      def named(type, kind)
        raise TypeError, "can't dump anonymous #{kind}: #{type}" unless type.name

        register(type, tagged(type.name, "!ruby/#{kind}", Scalar::SINGLE_QUOTED))
      end

      def exception(error, message)
        record(error, "!ruby/exception:#{error.class.name}", { message:, backtrace: error.backtrace }, variables(error))
      end

      def string_style(text)
        return Scalar::LITERAL if text.match?(/\n(?!\Z)/)
        return Scalar::DOUBLE_QUOTED if text.match?(/\A[yYnN]\z/)
        return Scalar::FOLDED if @width && @width >= 0 && text.length > @width
        return Scalar::DOUBLE_QUOTED if text.match?(/^[^[:word:]][^"]*$/)

        @scanner.tokenize(text).is_a?(String) && !text.match?(/\A0[0-7]*[89]/) ? Scalar::PLAIN : Scalar::SINGLE_QUOTED
      end

      def sequence(object, tag, items, style = BLOCK)
        register(object, @emitter.start_sequence(nil, tag, tag.nil?, style))
        items.each { |item| accept(item) }
        @emitter.end_sequence
      end

      def mapping(object, tag, style = BLOCK, implicit = tag.nil?)
        register(object, @emitter.start_mapping(nil, tag, implicit, style))
        yield
        @emitter.end_mapping
      end

      def entries(table)
        stringify = @options[:stringify_names]
        table.each do |key, value|
          accept(stringify && key.is_a?(Symbol) ? key.to_s : key)
          accept(value)
        end
      end

      # Writes a mapping whose keys are names, which are never quoted.
      def record(object, tag, *tables)
        mapping(object, tag) do
          tables.each do |table|
            table.each do |name, value|
              plain(name.to_s)
              accept(value)
            end
          end
        end
      end

      def coded(object)
        coder = Coder.new(object_tag(object))
        object.encode_with(coder)
        case coder.type
        when :scalar then @emitter.scalar(coder.scalar, nil, coder.tag, coder.tag.nil?, false, coder.style)
        when :seq then sequence(object, coder.tag, coder.seq, coder.style)
        when :map then mapping(object, coder.tag, coder.style, coder.implicit) { entries(coder.map) }
        else accept(coder.object)
        end
      end
    end

    # Refuses what safe_load would.
    class RestrictedYAMLTree < YAMLTree
      DEFAULT_PERMITTED_CLASSES = [TrueClass, FalseClass, NilClass, Integer, Float, String, Array, Hash].to_h { |type| [type, true] }
                                                                                                        .compare_by_identity.freeze

      def accept(object)
        raise BadAlias, "Tried to dump an aliased object" if @seen.key?(object) && !@options[:aliases]
        raise DisallowedClass.new("dump", object.class.name || object.class.inspect) unless Symbol === object || permitted?(object.class)

        super
      end

      def visit_Symbol(name)
        return super if permitted?(Symbol) || Array(@options[:permitted_symbols]).include?(name)

        raise DisallowedClass.new("dump", "Symbol(#{name.inspect})")
      end

      private

      def permitted?(type) = DEFAULT_PERMITTED_CLASSES.key?(type) || Array(@options[:permitted_classes]).include?(type)
    end
  end
end
