# frozen_string_literal: true

require "openssl"

module OpenSSL
  # The sections of a file in the format of openssl.cnf. It follows no .include.
  class Config
    include Enumerable
    DEFAULT_CONFIG_FILE = "/etc/ssl/openssl.cnf"

    def self.parse(text) = allocate.tap { |config| config.__send__(:read, text) }.freeze

    def self.parse_config(source)
      config = parse(source.respond_to?(:read) ? source.read : source)
      config.sections.to_h { |name| [name, config[name]] }
    end

    singleton_class.alias_method :load, :new

    def initialize(path = nil)
      read(path ? File.read(path) : "")
      freeze
    end

    def sections = @sections.keys
    def [](section) = @sections.fetch(section, {}).dup
    def get_value(section, key) = @sections.dig(section, key) || (ENV[key] if section == "ENV") || @sections["default"][key]
    def each = tap { @sections.each { |section, pairs| pairs.each { |key, value| yield [section, key, value] } } }

    def to_s
      filled = @sections.reject { |_, pairs| pairs.empty? }
      filled.map { |section, pairs| "[ #{section} ]\n#{pairs.map { |key, value| "#{key}=#{value}\n" }.join}\n" }.join
    end

    def inspect = "#<#{self.class} sections=#{sections.inspect}>"

    private

    def read(text)
      @sections = { (section = "default") => {} }
      text.delete_prefix("\uFEFF").gsub(/\\\r?\n/, "").each_line.with_index(1) do |line, number|
        case line[/\A(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^#])*/].strip
        when "" then next
        when /\A\.(?:include|pragma)\b/ then raise NotImplementedError, "garv reads no #{$&} in an OpenSSL::Config"
        when /\A\[\s*([^\]]*?)\s*\]/ then @sections[section = $1] ||= {}
        when /\A(?:(\w+)::)?([^\s=]+)\s*=\s*(.*)/ then (@sections[$1 || section] ||= {})[$2] = expand($3, section, number)
        else raise ConfigError, "error in line #{number}: missing #{line.lstrip.start_with?("[") ? "close square bracket" : "equal sign"}"
        end
      end
    end

    def expand(value, section, number)
      value.gsub(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)|\$[{(]([\w:]+)[})]|\$(\w+(?:::\w+)?)/) do
        double, single, escaped, *variable = Regexp.last_match.captures
        next double&.gsub(/\\(.)/, '\1') || single || escaped.tr("nrbt", "\n\r\b\t") if variable.none?

        get_value(*[section, *variable.join.split("::")].last(2)) or raise ConfigError, "error in line #{number}: variable has no value"
      end
    end
  end
end
