# frozen_string_literal: true

module JSON
  # A parser and a strict generator with fixed options. The block converts what JSON has no type for.
  class Coder
    def initialize(options = nil, &as_json)
      @options = { **options, strict: true, **(as_json ? { as_json: } : {}) }.freeze
    end

    def dump(object, io = nil) = State.generate(object, @options, io)
    def load(source) = JSON.parse(source, @options)
    def load_file(path) = JSON.load_file(path, @options)
    alias generate dump
    alias parse load
  end
end
