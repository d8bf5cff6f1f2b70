# frozen_string_literal: true

module Psych
  # Makes Ruby objects of nodes. Every class that a tag leads to is asked of the ClassLoader, which may refuse it.
  class Loader
    def initialize(classes, aliases: true, symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
      @classes, @aliases, @symbolize, @freeze = classes, aliases, symbolize_names, freeze
      @scanner = ScalarScanner.new(classes, strict_integer:, parse_symbols:)
      @anchors = {}
    end

    def accept(node)
      object = node.tag ? tagged(node) : untagged(node)
      return object unless @freeze

      object.is_a?(String) ? -object : object.freeze
    end

    private

    def remember(node, object)
      @anchors[node.anchor] = object if node.anchor
      object
    end

    def untagged(node)
      case node
      when Nodes::Scalar then remember(node, node.quoted ? node.value : @scanner.tokenize(node.value))
      when Nodes::Mapping then fill_hash(remember(node, {}), node)
      when Nodes::Sequence then fill_array(remember(node, []), node)
      when Nodes::Alias then @aliases ? @anchors.fetch(node.anchor) { raise AnchorNotDefined, node.anchor } : raise(AliasesNotEnabled)
      when Nodes::Document then accept(node.root)
      else fill_array([], node)
      end
    end

    def fill_array(list, node) = node.children.each_with_object(list) { |child, all| all.push(accept(child)) }

    def fill_hash(table, node, symbolize = @symbolize)
      node.children.each_slice(2) do |key_node, value_node|
        key = accept(key_node)
        value = accept(value_node)
        if key == "<<" && key_node.tag != "tag:yaml.org,2002:str" && (sources = merge_sources(value, value_node))
          table.merge!({}.merge(*sources.reverse))
        else
          table[(symbolize && key.is_a?(String)) ? key.to_sym : key] = value
        end
      end
      table
    end

    def merge_sources(value, node)
      sources = node.sequence? ? value : [value]
      sources if sources.all?(Hash)
    end

    def fields(node) = fill_hash({}, node, false)

    def tagged(node)
      kind, name = node.tag.delete_prefix("tag:yaml.org,2002:").delete_prefix("!").split(":", 2)
      object = if (registered = Psych.load_tags[node.tag]) then instance(@classes.load(registered), node)
               elsif node.scalar? then remember(node, scalar(node, kind, name))
               elsif node.sequence? then sequence(node, kind, name)
               else mapping(node, kind, name)
               end
      full_tag, convert = Psych.domain_types["tag:#{node.tag.sub(%r{\A(?:[!/]+|tag:)}, "").sub(%r{(,\d+)/}, '\1:')}"]
      convert ? convert.call(full_tag, object) : object
    end

    def scalar(node, kind, name)
      text = node.value
      case kind
      when "binary" then text.unpack1("m")
      when "str", "ruby/string" then name ? @classes.load(name).allocate.replace(text) : text
      when "float" then Float(@scanner.tokenize(text))
      when "ruby/sym", "ruby/symbol" then @classes.symbolize(text)
      when "ruby/class", "ruby/module" then @classes.load(text)
      when "ruby/encoding" then @classes.load("Encoding").find(text)
      when "ruby/regexp" then regexp(text)
      when "ruby/range" then range(text)
      when "ruby/object" then number(name, text)
      else @scanner.tokenize(text)
      end
    end

    def regexp(text)
      source, flags = text.match(%r{\A/(.*)/([mixn]*)\z}m)&.captures || [text, ""]
      @classes.load("Regexp").new(source, flags.chars.uniq.sum { |flag| { "i" => 1, "x" => 2, "m" => 4, "n" => 32 }[flag] })
    end

    def range(text)
      first, dots, last = text.partition(/\.{2,3}/)
      @classes.load("Range").new(@scanner.tokenize(first), @scanner.tokenize(last), dots == "...")
    end

    def number(name, text)
      case name
      when "BigDecimal" then @classes.load(name)._load(text)
      when "DateTime" then @classes.load(name) && @scanner.parse_time(text).to_datetime
      when "Complex", "Rational" then @classes.load(name) && Kernel.public_send(name, text)
      else @scanner.tokenize(text)
      end
    end

    def sequence(node, kind, name)
      case kind
      when "omap" then node.children.each_with_object(remember(node, Omap.new)) { |pair, table| fill_hash(table, pair) }
      when "seq", "ruby/array" then fill_array(remember(node, name ? @classes.load(name).allocate : []), node)
      else untagged(node)
      end
    end

    def mapping(node, kind, name)
      case kind
      when "ruby/object" then instance(@classes.load(name || "Object"), node)
      when "ruby/struct", "ruby/data", "ruby/data-with-ivars" then record(node, name)
      when "ruby/exception" then exception(remember(node, @classes.load(name || "Exception").allocate), fields(node))
      when "ruby/range" then remember(node, @classes.load("Range").new(*fields(node).values_at("begin", "end", "excl")))
      when "set" then fill_hash(remember(node, @classes.load("Psych::Set").new), node)
      when "omap" then fill_hash(remember(node, @classes.load("Psych::Omap").new), node)
      when "map", "ruby/hash" then name ? subclassed_hash(@classes.load(name), node) : untagged(node)
      when "ruby/hash-with-ivars" then container(node, name || "Hash", "elements")
      when "ruby/array" then container(node, name || "Array", "internal")
      when "str", "ruby/string" then container(node, name, "str")
      when "ruby/marshalable" then remember(node, @classes.load(name).allocate).tap { |it| it.marshal_load(fields(node).values) }
      else untagged(node)
      end
    end

    def subclassed_hash(type, node)
      type.method_defined?(:init_with) ? instance(type, node) : fill_hash(remember(node, type.allocate), node)
    end

    def container(node, name, contents)
      object = remember(node, name ? @classes.load(name).allocate : +"")
      table = fields(node)
      object.replace(table.delete(contents)) if table.key?(contents)
      assign(object, contents == "str" ? table : table["ivars"] || {})
    end

    def instance(type, node)
      return remember(node, Complex(*fields(node).values_at("real", "image"))) if type == Complex
      return remember(node, Rational(*fields(node).values_at("numerator", "denominator"))) if type == Rational

      object = remember(node, type.allocate)
      return object.merge(fields(node).fetch("hash", {}).keys) if object.is_a?(::Set)

      coder = Coder.new(node.tag)
      if node.scalar? then coder.scalar = node.value
      elsif node.sequence? then coder.seq = fill_array([], node)
      else coder.map = fields(node)
      end
      object.respond_to?(:init_with) ? object.tap { object.init_with(coder) } : assign(object, coder.map)
    end

    def assign(object, variables)
      variables.each { |name, value| object.instance_variable_set(:"@#{name.to_s.delete_prefix("@")}", value) }
      object
    end

    def record(node, name)
      type = name && @classes.load(name)
      object = type && remember(node, type.allocate)
      table = fields(node)
      table = table["members"].merge(table["ivars"]) if node.tag.include?("-with-ivars")
      table = table.transform_keys(&:to_sym)
      return remember(node, @classes.load("Struct").new(*table.keys).new(*table.values)) unless type

      assign(object, table.except(*type.members))
      members = table.slice(*type.members)
      object.is_a?(Struct) ? members.each { |key, value| object[key] = value } : object.__send__(:initialize, **members)
      object
    end

    def exception(error, table)
      ::Exception.instance_method(:initialize).bind_call(error, table.delete("message"))
      error.set_backtrace(table.delete("backtrace"))
      assign(error, table)
    end
  end
end
