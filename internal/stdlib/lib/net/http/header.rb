# frozen_string_literal: true

# The header fields of a request or response. Names have no case, and each may have several values.
module Net::HTTPHeader
  MAX_KEY_LENGTH = 1024
  MAX_FIELD_LENGTH = 65_536

  def initialize_http_header(fields)
    @header = {}
    fields&.each do |name, value|
      warn "net/http: duplicated HTTP header: #{name}", uplevel: 3 if $VERBOSE && key?(name)
      warn "net/http: nil HTTP header: #{name}", uplevel: 3 if $VERBOSE && value.nil?
      next if value.nil?

      text = value.strip
      raise ArgumentError, "too long (#{name.to_s.bytesize} bytes) header: #{name[0, 30].inspect}..." if name.to_s.bytesize > MAX_KEY_LENGTH
      raise ArgumentError, "header #{name} has too long field value: #{text.bytesize}" if text.bytesize > MAX_FIELD_LENGTH
      raise ArgumentError, "header #{name} has field value #{text.inspect}, this cannot include CR/LF" if text.b.match?(/[\r\n]/)

      @header[field_name(name)] = [text]
    end
  end

  def [](name) = @header[name.to_s.downcase]&.join(", ")
  def get_fields(name) = @header[name.to_s.downcase]&.dup
  def fetch(name, *default, &) = key?(name) ? self[name] : @header.fetch(name.to_s.downcase, *default, &)
  def key?(name) = @header.key?(name.to_s.downcase)
  def delete(name) = @header.delete(name.to_s.downcase)
  def to_hash = @header.dup
  def size = @header.size
  alias length size

  def []=(name, value)
    value ? @header[field_name(name)] = field_values(value) : delete(name)
  end

  def add_field(name, value) = field_values(value).then { |values| (@header[field_name(name)] ||= []).concat(values) }
  def each_header = block_given? ? @header.each { |name, values| yield name, values.join(", ") } : enum_for(__method__) { size }
  def each_capitalized = block_given? ? each_header { |name, value| yield capitalize(name), value } : enum_for(__method__) { size }
  def each_name(&) = block_given? ? @header.each_key(&) : enum_for(__method__) { size }
  def each_capitalized_name = block_given? ? each_name { |name| yield capitalize(name) } : enum_for(__method__) { size }
  def each_value = block_given? ? each_header { |_, value| yield value } : enum_for(__method__) { size }
  alias each each_header
  alias canonical_each each_capitalized
  alias each_key each_name

  def content_length
    self["Content-Length"]&.then { |text| text[/\d+/]&.to_i or raise Net::HTTPHeaderSyntaxError, "wrong Content-Length format" }
  end

  def content_length=(size)
    self["Content-Length"] = size&.to_i
  end

  def range
    text = self["Range"] or return
    unless text.match?(/\Abytes=[, \t]*(?:\d+-\d*|-\d+)(?:[ \t]*,(?:[ \t]*(?:\d+-\d*|-\d+))?)*\z/)
      raise Net::HTTPHeaderSyntaxError, "invalid syntax for byte-ranges-specifier: '#{text}'"
    end

    ranges = text.scan(/(\d*)-(\d*)/).map do |first, last|
      next -last.to_i..-1 if first.empty?
      next first.to_i..-1 if last.empty?
      if first.to_i > last.to_i
        raise Net::HTTPHeaderSyntaxError, "last-byte-pos MUST greater than or equal to first-byte-pos but '#{first}-#{last}'"
      end

      first.to_i..last.to_i
    end
    text.match?(/=\W*-0+\W*\z/) ? raise(Net::HTTPHeaderSyntaxError, "only one suffix-byte-range-spec with zero suffix-length") : ranges
  end

  def set_range(span, length = nil)
    span = span...span + length if span && length
    self["Range"] = span && "bytes=#{range_text(span)}"
    span
  end
  alias range= set_range

  def content_range
    text = self["Content-Range"] or return
    unit, first, last = text.match(%r{\A\s*(\w+)\s+(\d+)-(\d+)/(?:\d+|\*)})&.captures
    raise Net::HTTPHeaderSyntaxError, "wrong Content-Range format" unless unit

    first.to_i..last.to_i if unit == "bytes"
  end

  def range_length = content_range&.size
  def content_type = main_type && [main_type, *sub_type].join("/")
  def main_type = media_type&.at(0).then { |name| name || ("" if key?("Content-Type")) }
  def sub_type = media_type&.at(1)
  def type_params = self["Content-Type"].to_s.split(";").drop(1).to_h { |pair| pair.partition("=").values_at(0, 2).map(&:strip) }
  def set_content_type(type, params = {}) = (self["Content-Type"] = [[type, *params.map { |pair| pair.join("=") }].join("; ")])
  alias content_type= set_content_type

  def set_form_data(fields, separator = "&")
    self.body = URI.encode_www_form(fields).gsub("&", separator)
    self.content_type = "application/x-www-form-urlencoded"
  end
  alias form_data= set_form_data

  def set_form(fields, type = "application/x-www-form-urlencoded", options = {})
    raise ArgumentError, "invalid enctype: #{type}" unless %w[application/x-www-form-urlencoded multipart/form-data].include?(type.downcase)

    @body = @body_stream = nil
    @body_data, @form_option = fields, options
    self.content_type = type
  end

  def basic_auth(user, password) = (self["Authorization"] = [basic_encode(user, password)])
  def proxy_basic_auth(user, password) = (self["Proxy-Authorization"] = [basic_encode(user, password)])
  def chunked? = lists?("chunked", "Transfer-Encoding")
  def connection_close? = lists?("close", "Connection", "Proxy-Connection")
  def connection_keep_alive? = lists?("keep-alive", "Connection", "Proxy-Connection")

  private

  def capitalize(name) = name.to_s.split("-").map(&:capitalize).join("-")
  def basic_encode(user, password) = "Basic #{["#{user}:#{password}"].pack("m0")}"
  def lists?(word, *names) = names.any? { |name| self[name]&.b&.downcase&.split(",")&.any? { |item| item.strip == word } }
  def media_type = self["Content-Type"]&.[](/[^;]*/)&.split("/")&.map(&:strip)

  def field_name(name)
    name.to_s.b.match?(/[\r\n\0]/) ? raise(ArgumentError, "header name cannot include CR/LF: #{name.inspect}") : name.to_s.downcase
  end

  def field_values(value)
    return value.to_a.flat_map { |item| field_values(item) } if value.is_a?(Enumerable)

    value.to_s.b.match?(/[\r\n]/) ? raise(ArgumentError, "header field value cannot include CR/LF") : [value.to_s]
  end

  def range_text(span)
    return span.positive? ? "0-#{span - 1}" : "-#{-span}" if span.is_a?(Numeric)
    raise TypeError, "Range/Integer is required" unless span.is_a?(Range)

    first, last = span.begin, span.end ? span.end - (span.exclude_end? ? 1 : 0) : -1
    return first.negative? ? "-#{-first}" : "#{first}-" if last == -1
    raise Net::HTTPHeaderSyntaxError, "range.#{first.negative? ? "first" : "last"} is negative" if first.negative? || last.negative?
    raise Net::HTTPHeaderSyntaxError, "must be .first < .last" if first > last

    "#{first}-#{last}"
  end
end
