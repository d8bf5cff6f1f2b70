# frozen_string_literal: true

module JSON
  # Turns the parser's options that name classes into the Procs that it calls for each value.
  module Hooks
    class << self
      def add_to(options)
        objects, arrays, decimals, additions, last =
          options.values_at(:object_class, :array_class, :decimal_class, :create_additions, :on_load)
        if additions && options[:symbolize_names]
          raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
        end

        on_load = lambda do |value|
          kind = value.class
          value = value.each_with_object(objects.new) { |(key, item), all| all[key] = item } if objects && kind == Hash
          value = value.each_with_object(arrays.new) { |item, all| all << item } if arrays && kind == Array
          value = revive(value, options[:create_id] || JSON.create_id) if additions && kind == Hash
          last ? last.call(value) : value
        end
        options.merge(on_load:, on_decimal: decimals && decimal_maker(decimals))
      end

      private

      def decimal_maker(type)
        name = %i[try_convert new].find { |candidate| type.respond_to?(candidate) }
        name ? type.method(name) : method(type.name)
      end

      def revive(fields, id)
        name = fields[id] or return fields
        type = Object.const_get(name)
        creatable = type.respond_to?(:json_creatable?) ? type.json_creatable? : type.respond_to?(:json_create)
        creatable ? type.json_create(fields) : fields
      rescue NameError => e
        raise if type

        raise ArgumentError, "can't get const #{name}: #{e}"
      end
    end
  end
end
