# frozen_string_literal: true

module JSON
  # Turns the parser's options that name classes into the Procs that it calls for each value.
  module ParserOptions
    class << self
      def prepare(options)
        objects, arrays, decimals, additions, last =
          options.values_at(:object_class, :array_class, :decimal_class, :create_additions, :on_load)
        if additions && options[:symbolize_names]
          raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
        end

        options = options.merge(on_decimal: decimal_maker(decimals)) if decimals
        return options unless objects || arrays || additions

        options.merge(on_load: lambda do |value|
          kind = value.class
          value = value.each_with_object(objects.new) { |(key, item), all| all[key] = item } if objects && kind == Hash
          value = value.each_with_object(arrays.new) { |item, all| all << item } if arrays && kind == Array
          value = revive(value, options) if additions && kind == Hash
          value = revive_string(value, options[:match_string]) if additions && kind == String && options[:match_string]
          last ? last.call(value) : value
        end)
      end

      private

      def decimal_maker(type)
        name = %i[try_convert new].find { |candidate| type.respond_to?(candidate) }
        name ? type.method(name) : method(type.name)
      end

      def creatable?(type) = type.respond_to?(:json_creatable?) ? type.json_creatable? : type.respond_to?(:json_create)

      def revive_string(text, patterns)
        _, type = patterns.find { |pattern, candidate| creatable?(candidate) && pattern.match?(text) }
        type ? type.json_create(text) : text
      end

      def revive(fields, options)
        name = fields[options[:create_id] || JSON.create_id] or return fields
        type = class_named(name)
        return fields unless creatable?(type)

        if options[:create_additions] == :implicit
          JSON.deprecation_warning("JSON.load implicit support for `create_additions: true` is deprecated and will be removed in 3.0, " \
                                   "use JSON.unsafe_load or explicitly pass `create_additions: true`")
        end
        type.json_create(fields)
      end

      def class_named(name)
        Object.const_get(name)
      rescue NameError => e
        raise ArgumentError, "can't get const #{name}: #{e}"
      end
    end
  end
end
