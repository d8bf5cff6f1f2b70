# frozen_string_literal: true

require "yaml"
require "pstore"

module Psych
  # A PStore that keeps YAML. A last Hash has options for dumping.
  class Store < PStore
    def initialize(*arguments)
      @options = arguments.last.is_a?(Hash) ? arguments.pop : {}
      super(*arguments)
    end

    def dump(table) = table.to_yaml(@options)
    def load(content) = Psych.unsafe_load(content) || {}
    def marshal_dump_supports_canonical_option? = false
    def empty_marshal_data = dump({})
    def empty_marshal_checksum = Digest::SHA512.digest(empty_marshal_data)
  end
end
