# frozen_string_literal: true

require "psych"

module Psych
  module Visitors
    # Makes Ruby objects of nodes. Every class that a tag leads to is asked of the ClassLoader, which may refuse it.
    #
    # Gems override or call the private register, revive_hash, init_with and resolve_class.
    class ToRuby < Visitor
      DATA_INITIALIZE = Data.instance_method(:initialize)
      attr_reader :class_loader

      def self.create(symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
        classes = ClassLoader.new
        new(ScalarScanner.new(classes, strict_integer:, parse_symbols:), classes, symbolize_names:, freeze:)
      end

      def initialize(scanner, class_loader, symbolize_names: false, freeze: false)
        @scanner, @class_loader, @symbolize, @freeze = scanner, class_loader, symbolize_names, freeze
        @anchors = {}
      end

      def accept(node)
        object = visit(node)
        object = in_domain(node.tag, object) if node.tag
        return object unless @freeze

        object.instance_of?(String) ? -object : object.freeze
      end

      def visit_Psych_Nodes_Stream(node) = fill_array([], node)
      def visit_Psych_Nodes_Document(node) = accept(node.root)
      def visit_Psych_Nodes_Alias(node) = @anchors.fetch(node.anchor) { raise AnchorNotDefined, node.anchor }
      def visit_Psych_Nodes_Sequence(node) = node.tag ? tagged(node, :sequence) : fill_array(register(node, []), node)
      def visit_Psych_Nodes_Mapping(node) = node.tag ? tagged(node, :mapping) : revive_hash(register(node, {}), node)

      def visit_Psych_Nodes_Scalar(node)
        return register(node, tagged(node, :scalar)) if node.tag

        register(node, node.quoted ? node.value : @scanner.tokenize(node.value))
      end

      private

      def register(node, object)
        @anchors[node.anchor] = object if node.anchor
        object
      end

      def resolve_class(name) = class_loader.load(name)
      def allocate(node, name) = register(node, resolve_class(name).allocate)
      def fields(node) = revive_hash({}, node, true)

      def fill_array(list, node)
        node.children.each { |child| list.push(accept(child)) }
        list
      end

      # The keys of a tagged mapping name an object's fields, and so stay Strings.
      def revive_hash(table, node, tagged = false)
        children = node.children
        i = 0
        while i < children.size
          key = accept(children[i])
          value = accept(children[i + 1])
          if !(String === key) then table[key] = value
          elsif key == "<<" && (merged = merger(children[i], children[i + 1], value)) then table.merge!(merged)
          else table[(@symbolize && !tagged) ? key.to_sym : -key] = value
          end
          i += 2
        end
        table
      end

      # Returns what a "<<" key brings in, or nil if it is an ordinary key. Of several mappings, the first wins.
      def merger(key_node, value_node, value)
        sources = value_node.sequence? ? value : [value]
        {}.merge(*sources.reverse) if key_node.tag != "tag:yaml.org,2002:str" && sources.is_a?(Array) && sources.all?(Hash)
      end

      def in_domain(tag, object)
        return object if Psych.domain_types.empty?

        name = tag.sub(%r{\A[!/]*}, "").sub(%r{(,\d+)/}, '\1:')
        full_tag, convert = Psych.domain_types[name.start_with?("tag:", "x-private") ? name : "tag:#{name}"]
        convert ? convert.call(full_tag, object) : object
      end

      # A tag such as "!ruby/object:Point" has a kind and a class name.
      def tagged(node, shape)
        registered = Psych.load_tags[node.tag]
        return init_with(allocate(node, registered), contents(node), node) if registered

        kind, name = node.tag.delete_prefix("tag:yaml.org,2002:").delete_prefix("!").split(":", 2)
        __send__(shape, node, kind, name == "" ? nil : name)
      end

      def contents(node)
        return node.value if node.scalar?

        node.sequence? ? fill_array([], node) : fields(node)
      end

      def init_with(object, contents, node)
        return node.mapping? ? assign(object, contents) : object unless object.respond_to?(:init_with)

        coder = Coder.new(node.tag)
        if node.scalar? then coder.scalar = contents
        elsif node.sequence? then coder.seq = contents
        else coder.map = contents
        end
        object.init_with(coder)
        object
      end

      def assign(object, variables)
        variables.each { |name, value| object.instance_variable_set(:"@#{name.to_s.delete_prefix("@")}", value) }
        object
      end

      def scalar(node, kind, name)
        text = node.value
        case kind
        when "binary" then text.unpack1("m")
        when "str", "ruby/string" then name ? resolve_class(name).allocate.replace(text) : text
        when "float" then Float(@scanner.tokenize(text))
        when "ruby/sym", "ruby/symbol" then class_loader.symbolize(text)
        when "ruby/class", "ruby/module" then resolve_class(text)
        when "ruby/encoding" then resolve_class("Encoding").find(text)
        when "ruby/regexp" then regexp(text)
        when "ruby/range" then range(text)
        when "ruby/object" then quantity(name, text)
        else @scanner.tokenize(text)
        end
      end

      def regexp(text)
        source, flags = text.match(%r{\A/(.*)/([mixn]*)\z}m)&.captures || [text, ""]
        options = flags.chars.uniq.sum { |flag| { "i" => 1, "x" => 2, "m" => 4, "n" => 32 }[flag] }
        class_loader.regexp.new(source.gsub(/\\./m) { |escape| escape == "\\/" ? "/" : escape }, options)
      end

      def range(text)
        first, dots, last = text.partition(/\.{2,3}/)
        class_loader.range.new(@scanner.tokenize(first), @scanner.tokenize(last), dots == "...")
      end

      def quantity(name, text)
        case name
        when "BigDecimal" then class_loader.big_decimal._load(text)
        when "Complex", "Rational" then resolve_class(name) && Kernel.public_send(name, text)
        when "DateTime"
          *clock, offset = @scanner.time_fields(text)
          class_loader.date_time.civil(*clock, offset.is_a?(Integer) ? Rational(offset, 86_400) : 0)
        else @scanner.tokenize(text)
        end
      end

      def sequence(node, kind, name)
        case kind
        when "omap" then node.children.each_with_object(register(node, Omap.new)) { |pair, table| revive_hash(table, pair) }
        when "seq", "ruby/array" then fill_array(name ? allocate(node, name) : register(node, []), node)
        else fill_array(register(node, []), node)
        end
      end

      def mapping(node, kind, name)
        case kind
        when "ruby/object" then instance(node, name || "Object")
        when "ruby/struct" then struct(node, name)
        when "ruby/data", "ruby/data-with-ivars" then data(node, name, kind.end_with?("ivars"))
        when "ruby/exception" then exception(node, name || "Exception")
        when "ruby/range" then instance(node, "Range")
        when "ruby/marshalable" then marshalable(node, name)
        when "ruby/hash-with-ivars" then container(node, name || "Hash", "elements")
        when "ruby/array" then container(node, name || "Array", "internal")
        when "str", "ruby/string" then string(node, name)
        when "map", "ruby/hash" then name ? subclassed_hash(node, name) : revive_hash(register(node, {}), node)
        when "omap" then revive_hash(register(node, class_loader.psych_omap.new), node)
        else revive_hash(register(node, node.tag.match?(%r{\A(?:!|tag:yaml.org,2002:)set\z}) ? class_loader.psych_set.new : {}), node)
        end
      end

      def subclassed_hash(node, name)
        table = allocate(node, name)
        table.respond_to?(:init_with) ? init_with(table, fields(node), node) : revive_hash(table, node)
      end

      def string(node, name)
        text = name ? allocate(node, name) : register(node, +"")
        table = fields(node)
        text.replace(table.delete("str") || "")
        init_with(text, table, node)
      end

      # Variables go first, since the []= of a subclass may need them.
      def container(node, name, items_key)
        object = allocate(node, name)
        parts = node.children.each_slice(2).to_h { |key, value| [accept(key), value] }
        parts.each do |key, part|
          if key == "ivars" then assign(object, fields(part))
          elsif key == items_key && part.mapping? then revive_hash(object, part)
          elsif key == items_key then object.replace(accept(part))
          end
        end
        object
      end

      def instance(node, name)
        type = resolve_class(name)
        case name
        when "Complex" then register(node, Complex(*fields(node).values_at("real", "image")))
        when "Rational" then register(node, Rational(*fields(node).values_at("numerator", "denominator")))
        when "Range" then register(node, type.new(*fields(node).values_at("begin", "end", "excl")))
        when "Hash" then revive_hash(register(node, {}), node)
        else init_with(register(node, type.allocate), fields(node), node)
        end
      end

      def struct(node, name)
        object = allocate(node, name) if name
        type = class_loader.struct unless name
        table = fields(node).transform_keys { |key| class_loader.symbolize(key) }
        return register(node, type.new(*table.keys).new(*table.values)) unless name

        members, variables = table.partition { |key, _| object.members.include?(key) }
        members.each { |key, value| object[key] = value }
        init_with(object, variables.to_h.transform_keys(&:to_s), node)
      end

      def data(node, name, with_variables)
        object = allocate(node, name) if name
        type = class_loader.data unless name
        table = fields(node)
        members = (with_variables ? table["members"] : table).transform_keys { |key| class_loader.symbolize(key) }
        object ||= register(node, type.define(*members.keys).allocate)
        assign(object, table["ivars"]) if with_variables
        DATA_INITIALIZE.bind_call(object, **members)
        object
      end

      def exception(node, name)
        error = allocate(node, name)
        table = fields(node)
        ::Exception.instance_method(:initialize).bind_call(error, table.delete("message"))
        error.set_backtrace(table.delete("backtrace"))
        init_with(error, table, node)
      end

      def marshalable(node, name)
        object = allocate(node, name)
        return init_with(object, fields(node), node) if object.respond_to?(:init_with)
        raise ArgumentError, "Cannot deserialize #{name}" unless object.respond_to?(:marshal_load)

        object.marshal_load(fields(node))
        object
      end
    end

    class NoAliasRuby < ToRuby
      def visit_Psych_Nodes_Alias(_node) = raise(AliasesNotEnabled)
    end
  end
end
