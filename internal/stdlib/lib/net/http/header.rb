# frozen_string_literal: true

# The header fields of a request or response. Names have no case, and each may have several values.
module Net::HTTPHeader
  def initialize_http_header(fields)
    @header = {}
    fields&.each { |name, value| self[name] = value.is_a?(String) ? value.strip : value }
  end

  def [](name) = get_fields(name)&.join(", ")
  def get_fields(name) = @header[name.to_s.downcase]&.dup
  def fetch(name, *default, &) = @header.transform_values { |values| values.join(", ") }.fetch(name.to_s.downcase, *default, &)
  def key?(name) = @header.key?(name.to_s.downcase)
  def delete(name) = @header.delete(name.to_s.downcase)
  def to_hash = @header.dup
  def size = @header.size
  alias length size

  def []=(name, value)
    value ? @header[field_name(name)] = field_values(name, value) : delete(name)
  end

  def add_field(name, value) = (@header[field_name(name)] ||= []).concat(field_values(name, value))

  def each_header
    return enum_for(:each_header) { size } unless block_given?

    @header.each { |name, values| yield name, values.join(", ") }
  end
  alias each each_header

  def each_capitalized
    return enum_for(:each_capitalized) { size } unless block_given?

    each_header { |name, value| yield name.split("-").map(&:capitalize).join("-"), value }
  end
  alias canonical_each each_capitalized

  def each_name(&) = @header.each_key(&)
  alias each_key each_name
  def each_value(&) = each_header.map { |_, value| value }.each(&)

  def content_length
    self["Content-Length"]&.then { |text| text[/\d+/]&.to_i or raise Net::HTTPHeaderSyntaxError, "wrong Content-Length format" }
  end

  def content_length=(size)
    self["Content-Length"] = size&.to_i
  end

  def content_type = self["Content-Type"]&.[](/[^;]*/)&.strip
  def main_type = content_type&.split("/")&.first
  def sub_type = content_type&.split("/")&.at(1)
  def type_params = self["Content-Type"].to_s.split(";").drop(1).to_h { |pair| pair.partition("=").values_at(0, 2).map(&:strip) }
  def set_content_type(type, params = {}) = (self["Content-Type"] = [type, *params.map { |pair| pair.join("=") }].join("; "))
  alias content_type= set_content_type

  def set_form_data(fields, separator = "&")
    self.body = URI.encode_www_form(fields).gsub("&", separator)
    self.content_type = "application/x-www-form-urlencoded"
  end
  alias form_data= set_form_data

  def basic_auth(user, password) = (self["Authorization"] = credentials(user, password))
  def proxy_basic_auth(user, password) = (self["Proxy-Authorization"] = credentials(user, password))
  def chunked? = lists?("Transfer-Encoding", "chunked")
  def connection_close? = lists?("Connection", "close")
  def connection_keep_alive? = lists?("Connection", "keep-alive")

  private

  def credentials(user, password) = "Basic #{["#{user}:#{password}"].pack('m0')}"
  def lists?(name, word) = self[name].to_s.downcase.split(",").map(&:strip).include?(word)

  def field_name(name)
    name.to_s.match?(/\A[!-9;-~]+\z/) ? name.to_s.downcase : raise(ArgumentError, "invalid header name: #{name.inspect}")
  end

  def field_values(name, value)
    [value].flatten.map(&:to_s).each do |text|
      raise ArgumentError, "header #{name} has field value #{text.inspect}, this cannot include CR/LF" if text.b.match?(/[\r\n]/)
    end
  end
end
