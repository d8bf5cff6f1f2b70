# frozen_string_literal: true

# Percent-encoding, and the application/x-www-form-urlencoded format.
module URI
  bytes = (0..255).map(&:chr)
  TBLENCURICOMP_ = bytes.to_h { |byte| [byte, -format("%%%02X", byte.ord)] }.freeze
  TBLENCWWWCOMP_ = TBLENCURICOMP_.merge(" " => "+").freeze
  digits = "0123456789abcdefABCDEF".chars
  TBLDECWWWCOMP_ = digits.product(digits).to_h { |high, low| ["%#{high}#{low}", bytes[(high + low).hex]] }.merge("+" => " ").freeze

  # The labels of the WHATWG Encoding Standard that are not also the names of their encodings in Ruby.
  LABELS = {
    "utf-8" => "unicode-1-1-utf-8 utf8", "ibm866" => "866 csibm866", "koi8-r" => "cskoi8r koi koi8 koi8_r", "koi8-u" => "koi8-ru",
    "windows-1252" => "ansi_x3.4-1968 ascii cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 iso88591 iso_8859-1 " \
                      "iso_8859-1:1987 l1 latin1 us-ascii x-cp1252",
    "windows-1254" => "csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 l5 latin5 x-cp1254",
    "windows-874" => "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620", "windows-1250" => "x-cp1250", "windows-1251" => "x-cp1251",
    "iso-8859-2" => "csisolatin2 l2 latin2", "iso-8859-3" => "l3 latin3", "iso-8859-4" => "l4 latin4", "iso-8859-5" => "cyrillic",
    "iso-8859-6" => "arabic", "iso-8859-7" => "greek", "iso-8859-8" => "hebrew", "iso-8859-10" => "l6 latin6", "iso-8859-15" => "l9",
    "macCyrillic" => "x-mac-cyrillic x-mac-ukrainian", "gbk" => "chinese csgb2312 gb2312 gb_2312 gb_2312-80 x-gbk",
    "big5" => "big5-hkscs cn-big5 csbig5 x-x-big5", "cp51932" => "cseucpkdfmtjapanese euc-jp x-euc-jp",
    "cp50221" => "csiso2022jp iso-2022-jp", "Windows-31J" => "csshiftjis ms932 ms_kanji shift-jis shift_jis x-sjis",
    "euc-kr" => "cseuckr korean ks_c_5601-1987 ksc5601 windows-949", "utf-16le" => "utf-16"
  }.flat_map { |name, labels| labels.split.product([name]) }.to_h.freeze
  private_constant :LABELS

  class << self
    def encode_www_form_component(value, encoding = nil) = percent_encode(value, encoding, TBLENCWWWCOMP_)
    def encode_uri_component(value, encoding = nil) = percent_encode(value, encoding, TBLENCURICOMP_)
    def decode_www_form_component(text, encoding = Encoding::UTF_8) = percent_decode(text, /\+|%\h\h/, encoding)
    def decode_uri_component(text, encoding = Encoding::UTF_8) = percent_decode(text, /%\h\h/, encoding)

    def encode_www_form(pairs, encoding = nil)
      pairs.map do |key, value|
        name = encode_www_form_component(key, encoding)
        next name if value.nil?

        (Array.try_convert(value) || [value]).map do |item|
          "#{name}=#{encode_www_form_component(item, encoding)}" unless item.nil?
        end.join("&")
      end.join("&")
    end

    def decode_www_form(text, encoding = Encoding::UTF_8, separator: "&", use__charset_: false, isindex: false)
      raise ArgumentError, "the input of URI.decode_www_form must be ASCII only string" unless text.ascii_only?
      return [] if text.empty?

      encoding = Encoding.find(encoding)
      fields = text.b.each_line(separator, chomp: true).to_a
      fields[0] = "=#{fields[0]}".b if isindex && !fields[0].include?("=")
      pairs = fields.map { |field| field.partition("=").values_at(0, 2).map { |part| part.gsub(/\+|%\h\h/, TBLDECWWWCOMP_) } }
      encoding = pairs.filter_map { |name, value| get_encoding(value) if name == "_charset_" }.first || encoding if use__charset_
      pairs.each { |pair| pair.each { |part| part.force_encoding(encoding).scrub! } }
    end

    def get_encoding(label)
      name = label.to_str.strip.downcase
      Encoding.find(LABELS.fetch(name, name)) unless %w[locale external internal filesystem].include?(name)
    rescue ArgumentError, NoMethodError
      nil
    end

    private

    def percent_encode(value, encoding, table)
      text = value.to_s
      if encoding && encoding != Encoding::BINARY && text.encoding != Encoding::BINARY
        text = text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).encode(encoding, fallback: ->(c) { "&##{c.ord};" })
      end
      text.b.gsub(/[^\w*.-]/, table).force_encoding(Encoding::US_ASCII)
    end

    def percent_decode(text, escapes, encoding)
      raise ArgumentError, "invalid %-encoding (#{text})" if text.b.match?(/%(?!\h\h)/)

      text.b.gsub(escapes, TBLDECWWWCOMP_).force_encoding(encoding)
    end
  end
end
