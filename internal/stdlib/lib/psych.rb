# frozen_string_literal: true

require "date"

# YAML. Loading goes from text to events, to nodes, and through Visitors::ToRuby to objects.
# Dumping goes back through Visitors::YAMLTree, a TreeBuilder and an Emitter.
module Psych
  VERSION = "5.3.1"
  LIBYAML_VERSION = "0.2.5" # the one whose dialect garv follows

  { Coder: "coder", Stream: "stream", Streaming: "stream", JSON: "json" }.each { |name, file| autoload name, "psych/#{file}" }

  class Exception < ::RuntimeError; end
  class BadAlias < Exception; end
  class Set < ::Hash; end
  class Omap < ::Hash; end

  class AliasesNotEnabled < BadAlias
    def initialize = super("Alias parsing was not enabled. To enable it, pass `aliases: true` to `Psych::load` or `Psych::safe_load`.")
  end

  class AnchorNotDefined < BadAlias
    def initialize(anchor) = super("An alias referenced an unknown anchor: #{anchor}")
  end

  class DisallowedClass < Exception
    def initialize(action, name) = super("Tried to #{action} unspecified class: #{name}")
  end

  class SyntaxError < Exception
    attr_reader :file, :line, :column, :offset, :problem, :context

    def initialize(*details)
      @file, @line, @column, @offset, @problem, @context = details
      super("(#{file || "<unknown>"}): #{[problem, context].compact.join(" ")} at line #{line} column #{column}")
    end
  end

  Config = Struct.new(:load_tags, :dump_tags, :domain_types)
  private_constant :Config
  @config = Config.new({}, {}, {})

  class << self
    attr_reader :config

    def load_tags = @config.load_tags
    def dump_tags = @config.dump_tags
    def domain_types = @config.domain_types
    Config.members.each { |name| define_method(:"#{name}=") { |table| @config[name] = table } }

    def libyaml_version = [0, 2, 5]
    def parser = Parser.new(TreeBuilder.new)

    def parse(yaml, filename: nil)
      Reader.new(yaml, filename).each_document { |document| return document } # rubocop:disable Lint/UnreachableLoop
      false
    end

    def parse_stream(yaml, filename: nil, &block)
      return parser.parse(yaml, filename).handler.root unless block

      Parser.new(Handlers::DocumentStream.new(&block)).parse(yaml, filename)
    end

    def parse_file(path, fallback: false) = open_file(path) { |file| parse(file, filename: path) } || fallback

    def unsafe_load(yaml, filename: nil, fallback: false, symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
      document = parse(yaml, filename:) or return fallback
      document.to_ruby(symbolize_names:, freeze:, strict_integer:, parse_symbols:)
    end

    def safe_load(yaml, permitted_classes: [], permitted_symbols: [], aliases: false, filename: nil, fallback: nil,
                  symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
      document = parse(yaml, filename:) or return fallback
      classes = ClassLoader::Restricted.new(permitted_classes.map(&:to_s), permitted_symbols.map(&:to_s))
      scanner = ScalarScanner.new(classes, strict_integer:, parse_symbols:)
      (aliases ? Visitors::ToRuby : Visitors::NoAliasRuby).new(scanner, classes, symbolize_names:, freeze:).accept(document)
    end

    def load(yaml, permitted_classes: [Symbol], permitted_symbols: [], aliases: false, filename: nil, fallback: nil,
             symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
      safe_load(yaml, permitted_classes:, permitted_symbols:, aliases:, filename:, fallback:,
                      symbolize_names:, freeze:, strict_integer:, parse_symbols:)
    end

    def load_file(path, **options) = open_file(path) { |file| load(file, filename: path, **options) }
    def safe_load_file(path, **options) = open_file(path) { |file| safe_load(file, filename: path, **options) }
    def unsafe_load_file(path, **options) = open_file(path) { |file| unsafe_load(file, filename: path, **options) }

    def load_stream(yaml, filename: nil, fallback: [], **options)
      return parse_stream(yaml, filename:) { |document| yield document.to_ruby(**options) } if block_given?

      objects = map_documents(yaml, filename) { |document| document.to_ruby(**options) }
      objects.empty? ? fallback : objects
    end

    def safe_load_stream(yaml, filename: nil, permitted_classes: [], aliases: false, &block)
      classes = ClassLoader::Restricted.new(permitted_classes.map(&:to_s), [])
      visitor = aliases ? Visitors::ToRuby : Visitors::NoAliasRuby
      objects = map_documents(yaml, filename) { |document| visitor.new(ScalarScanner.new(classes), classes).accept(document) }
      return objects unless block

      objects.each(&block)
      nil
    end

    def dump(object, io = nil, options = {}) = write(Visitors::YAMLTree, object, io, options)
    def safe_dump(object, io = nil, options = {}) = write(Visitors::RestrictedYAMLTree, object, io, options)
    def to_json(object) = write(Visitors::JSONTree, object, nil, {})

    def dump_stream(*objects)
      visitor = Visitors::YAMLTree.create
      visitor.start
      objects.each { |object| visitor << object }
      visitor.tree.yaml
    end

    def add_tag(tag, type)
      load_tags[tag] = type.name
      dump_tags[type] = tag
    end

    def add_domain_type(domain, type, &block)
      domain_types["tag:#{domain}:#{type}"] = domain_types["tag:#{type}"] = ["tag:#{domain}:#{type}", block]
    end

    def add_builtin_type(type, &block)
      tag = "tag:yaml.org,2002:#{type}"
      domain_types[tag] = [tag, block]
    end

    def remove_type(tag) = domain_types.delete(tag)

    private

    def open_file(path, &) = File.open(path, "rb", &)

    def map_documents(yaml, filename)
      results = []
      Reader.new(yaml, filename).each_document { |document| results << yield(document) }
      results
    end

    def write(visitor_class, object, io, options)
      return write(visitor_class, object, nil, io) if io.is_a?(Hash)

      visitor = visitor_class.create(options)
      visitor << object
      visitor.tree.yaml(io, options)
    end
  end
end

require "psych/tree"
require "psych/handlers"
require "psych/reader"
require "psych/classes"
require "psych/scalars"
require "psych/visitor"

class Object
  def self.yaml_tag(tag) = Psych.add_tag(tag, self)
  def to_yaml(options = {}) = Psych.dump(self, options)
end

# A Set is written as the Hash that it once was.
class Set
  def encode_with(coder)
    coder["hash"] = to_h { |item| [item, true] }
    instance_variables.each { |name| coder[name[1..]] = instance_variable_get(name) }
  end

  def init_with(coder)
    coder.map.each { |name, value| instance_variable_set(:"@#{name}", value) unless name == "hash" }
    replace(coder["hash"].keys)
  end
end

require "psych/y" if defined?(IRB)
