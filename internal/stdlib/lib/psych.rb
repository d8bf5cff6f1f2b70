# frozen_string_literal: true

require "date"

# YAML. Text becomes Psych::Nodes in Go, and a Loader makes objects of those; a Dumper and a Writer go the other way.
module Psych
  VERSION = "5.3.1"
  LIBYAML_VERSION = "0.2.5"

  { Loader: "loader", ScalarScanner: "scalars", ClassLoader: "scalars", Dumper: "dumper", Writer: "writer", Coder: "coder",
    Handler: "events", Parser: "events", TreeBuilder: "events", Emitter: "events", Visitors: "events" }.each do |name, file|
    autoload name, "psych/#{file}"
  end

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

  @load_tags = {}
  @dump_tags = {}
  @domain_types = {}

  class << self
    attr_accessor :load_tags, :dump_tags, :domain_types

    def libyaml_version = [0, 2, 5]
    def parser = Parser.new(TreeBuilder.new)

    def parse(yaml, filename: nil)
      documents(yaml, filename) { |document| return document }
      false
    end

    def parse_stream(yaml, filename: nil, &block)
      return documents(yaml, filename, &block) if block

      Nodes::Stream.new.tap { |stream| documents(yaml, filename) { |document| stream.children << document } }
    end

    def parse_file(path, fallback: false) = parse(read(path), filename: path) || fallback

    def unsafe_load(yaml, filename: nil, fallback: false, **options)
      document = parse(yaml, filename:)
      document ? document.to_ruby(**options) : fallback
    end

    def safe_load(yaml, permitted_classes: [], permitted_symbols: [], aliases: false, filename: nil, fallback: nil, **options)
      document = parse(yaml, filename:) or return fallback
      Loader.new(ClassLoader::Restricted.new(permitted_classes, permitted_symbols), aliases:, **options).accept(document)
    rescue AnchorNotDefined
      aliases ? raise : raise(AliasesNotEnabled)
    end

    def load(yaml, permitted_classes: [Symbol], **) = safe_load(yaml, permitted_classes:, **)
    def load_file(path, **) = load(read(path), filename: path, **)
    def safe_load_file(path, **) = safe_load(read(path), filename: path, **)
    def unsafe_load_file(path, **) = unsafe_load(read(path), filename: path, **)

    def load_stream(yaml, filename: nil, fallback: [], **options)
      return parse_stream(yaml, filename:) { |document| yield document.to_ruby(**options) } if block_given?

      objects = parse_stream(yaml, filename:).children.map { |document| document.to_ruby(**options) }
      objects.empty? ? fallback : objects
    end

    def safe_load_stream(yaml, filename: nil, permitted_classes: [], aliases: false, &block)
      objects = parse_stream(yaml, filename:).children.map do |document|
        Loader.new(ClassLoader::Restricted.new(permitted_classes, []), aliases:).accept(document)
      end
      block ? objects.each(&block) && nil : objects
    end

    def dump(object, io = nil, options = {})
      return dump(object, nil, io) if io.is_a?(Hash)

      (Dumper.new(options) << object).tree.yaml(io, options)
    end

    def safe_dump(object, io = nil, options = {})
      return safe_dump(object, nil, io) if io.is_a?(Hash)

      (Dumper::Restricted.new(options) << object).tree.yaml(io, options)
    end

    def dump_stream(*objects) = objects.inject(Dumper.new, :<<).tree.yaml

    def add_tag(tag, type)
      load_tags[tag] = type.name
      dump_tags[type] = tag
    end

    def add_domain_type(domain, type, &block)
      domain_types["tag:#{domain}:#{type}"] = domain_types["tag:#{type}"] = ["tag:#{domain}:#{type}", block]
    end

    def add_builtin_type(type, &) = add_domain_type("yaml.org,2002", type, &)
    def remove_type(tag) = domain_types.delete(tag)

    private

    def read(path) = File.read(path, mode: "r:bom|utf-8")

    def documents(yaml, filename, &)
      yaml = yaml.read if yaml.respond_to?(:read)
      yaml = yaml.encode(Encoding::UTF_8) if yaml.is_a?(String) && !yaml.ascii_only? && !yaml.encoding.name.match?(/ASCII/)
      each_document(yaml, filename, &)
    end

    def refuse(file, line, column, offset, problem, context)
      anchor = problem[/\Aunknown anchor '(.*)' referenced/, 1]
      raise anchor ? AnchorNotDefined.new(anchor) : SyntaxError.new(file, line, column, offset, problem, context)
    end
  end
end

require "psych/nodes"

class Object
  def self.yaml_tag(tag) = Psych.add_tag(tag, self)
  def to_yaml(options = {}) = Psych.dump(self, options)
end
