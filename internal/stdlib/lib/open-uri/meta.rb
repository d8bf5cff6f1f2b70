# frozen_string_literal: true

module OpenURI
  RE_LWS = /[\r\n\t ]+/n
  RE_TOKEN = %r{[^\x00- ()<>@,;:\\"/\[\]?={}\x7f]+}n
  RE_QUOTED_STRING = /"(?:[^"\\]|\\.)*"/mn
  RE_PARAMETERS = /(?:;#{RE_LWS}?#{RE_TOKEN}#{RE_LWS}?=#{RE_LWS}?(?:#{RE_TOKEN}|#{RE_QUOTED_STRING})#{RE_LWS}?)*/n

  # What the server said about the text.
  module Meta
    def self.init(object, source = nil)
      object.extend(self).instance_variable_set(:@metas, {})
      return unless source

      object.status, object.base_uri = source.status, source.base_uri
      source.metas.each { |name, values| object.meta_add_field2(name, values) }
    end

    attr_accessor :status, :base_uri
    attr_reader :metas

    def meta = metas.transform_values { |values| values.join(", ") }
    def meta_add_field(name, value) = meta_add_field2(name, [value])
    def content_type = content_type_parse&.first || "application/octet-stream"
    def content_encoding = meta["content-encoding"].to_s.downcase.scan(/[^,\s]+/)
    def last_modified = meta["last-modified"]&.then { |text| Time.httpdate(text) }

    def meta_add_field2(name, values)
      metas[name.downcase] = values
      meta_setup_encoding if name.casecmp?("content-type")
    end

    def meta_setup_encoding
      name = charset
      encoding = Encoding.name_list.find { |known| known.casecmp?(name) } if name
      respond_to?(:force_encoding) ? force_encoding(encoding || "BINARY") : set_encoding(encoding || "BINARY")
    end

    def content_type_parse
      type, parameters = meta["content-type"].to_s.b.match(%r{\A\s*(#{RE_TOKEN}/#{RE_TOKEN})(.*)}mo)&.captures
      return unless type

      pairs = parameters.scan(/;\s*(#{RE_TOKEN})\s*=\s*(#{RE_TOKEN}|#{RE_QUOTED_STRING})/o)
      [type.downcase, *pairs.map { |name, value| [name.downcase, value.start_with?('"') ? value[1..-2].gsub(/\\(.)/m, '\1') : value] }]
    end

    def charset
      type, *parameters = content_type_parse
      parameters.assoc("charset")&.last&.downcase || (block_given? ? yield : ("utf-8" if type&.start_with?("text/")))
    end
  end
end
