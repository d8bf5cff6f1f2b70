# frozen_string_literal: true

require "openssl"
require "openssl/oids"

module OpenSSL
  # The encoding of keys and certificates (X.690), for garv's own use. A tag here is the whole first byte.
  module DER
    class Malformed < StandardError; end

    NULL = "\x05\x00".b.freeze

    # An element that has been read. Each reader checks the tag, and so the shape of what it is given.
    class Node
      attr_reader :tag, :content, :to_der

      def initialize(tag, content, whole)
        @tag, @content, @to_der = tag, content, whole
      end

      def of(*tags) = tags.include?(tag) ? content : raise(Malformed, "wrong tag")
      def children = @children ||= tag.anybits?(0x20) ? DER.read_all(content) : raise(Malformed, "wrong tag")
      def [](index) = children[index] || raise(Malformed, "field missing")
      def tagged(wanted) = children.find { |child| child.tag == wanted }
      def integer = DER.signed(of(0x02, 0x0a))
      def octets = of(0x04)
      def bits = of(0x03).byteslice(1..) || raise(Malformed, "invalid bit string")
      def oid = DER.dotted(of(0x06)).then { |number| OIDs.short(number) || number }
      def time = DER.parse_time(of(0x17, 0x18), tag == 0x17)
    end

    class << self
      def read(bytes) = read_all(bytes.b, 1).first || raise(Malformed, "not enough data")

      def read_all(bytes, most = nil)
        nodes, at = [], 0
        while at < bytes.size && nodes.size != most
          start, size = span(bytes, at + 1)
          raise Malformed, "indefinite length or long tag" if size.nil? || bytes.getbyte(at).allbits?(0x1f)

          nodes << Node.new(bytes.getbyte(at), bytes.byteslice(start, size), bytes.byteslice(at...start + size))
          at = start + size
        end
        nodes
      end

      # Reads the length at an offset. It returns where the content starts, and its size unless that is indefinite.
      def span(bytes, at)
        first = bytes.getbyte(at) or raise Malformed, "header too long"
        count = first > 0x80 ? first - 0x80 : 0
        size = count.zero? ? (first unless first == 0x80) : Primitives.number(bytes.byteslice(at + 1, count))
        at + 1 + count + size.to_i > bytes.size ? raise(Malformed, "too long") : [at + 1 + count, size]
      end

      def signed(bytes) = Primitives.number(bytes).then { |number| bytes.getbyte(0).to_i < 0x80 ? number : number - (256**bytes.size) }

      def dotted(bytes)
        first, *rest = bytes.unpack("w*")
        raise Malformed, "invalid object encoding" if first.nil? || bytes.getbyte(-1) >= 0x80

        [*(first < 80 ? first.divmod(40) : [2, first - 80]), *rest].join(".")
      end

      def parse_time(text, short)
        text = (text < "5" ? "20" : "19") + text if short
        parts = text.match(/\A(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?Z\z/) or raise Malformed, "bad time format"
        Time.utc(*parts.captures.map(&:to_i))
      rescue ArgumentError
        raise Malformed, "bad time format"
      end

      def length(size) = size < 0x80 ? size.chr : Primitives.octets(size).then { |bytes| (0x80 | bytes.size).chr + bytes }
      def element(tag, *parts) = parts.compact.map(&:b).join.b.then { |content| tag.chr.b << length(content.size) << content }
      def sequence(*parts) = element(0x30, *parts)
      def set(*parts) = element(0x31, *parts.sort)
      def octets(bytes) = element(0x04, bytes)
      def bits(bytes) = element(0x03, "\0", bytes)
      def integer(number) = element(0x02, twos_complement(number.to_i))
      def twos_complement(number) = ((number.bit_length / 8) + 1).then { |size| Primitives.octets(number % (256**size), size) }
      def oid(name) = element(0x06, oid_content(name))

      def oid_content(name)
        first, second, *rest = (OIDs.dotted(name) or raise Malformed, "invalid object identifier: #{name}").split(".").map(&:to_i)
        raise Malformed, "invalid object identifier: #{name}" if first < 2 && second >= 40

        [(first * 40) + second, *rest].pack("w*")
      end

      def time(time)
        time = Time.at(time.to_i).utc
        time.year.between?(1950, 2049) ? element(0x17, time.strftime("%y%m%d%H%M%SZ")) : element(0x18, time.strftime("%Y%m%d%H%M%SZ"))
      end

      # Makes a malformed input in the block an error of the class at hand.
      def as(error)
        yield
      rescue Malformed, Primitives::Failure => e
        raise error, e.message, cause: nil
      end

      # The bytes of a String, of an IO, or of whatever has to_der.
      def source(input) = Primitives.bytes(input.respond_to?(:to_der) ? input.to_der : input.respond_to?(:read) ? input.read : input)

      def hex(bytes) = bytes.unpack1("H*").scan(/../).join(":")
      def hex_lines(bytes, width, indent) = "#{hex(bytes).scan(/.{1,#{width * 3}}/).map { |line| (" " * indent) + line }.join("\n")}\n"
    end
  end

  # RFC 7468.
  module PEM
    def self.write(label, der, headers = nil) = "-----BEGIN #{label}-----\n#{headers}#{[der].pack("m48")}-----END #{label}-----\n"

    # The label, bytes and headers of each block.
    def self.blocks(text)
      text.b.scan(/-----BEGIN ([A-Z0-9 ]+)-----[ \t]*\r?\n((?:[\w-]+:[^\n]*\n)*+)([^-]*+)-----END \1-----/)
          .map { |label, headers, body| [label, body.unpack1("m"), headers] }
    end

    # The contents of the blocks with a label. DER is looked for first, since it may have PEM inside it.
    def self.contents(text, label) = der?(text) ? [text] : blocks(text).filter_map { |name, der| der if label === name }

    def self.der?(text)
      text.start_with?("0") && DER.read(text).children.all? { |field| field.tag < 0x31 || field.tag >= 0x80 }
    rescue DER::Malformed
      false
    end
  end
  private_constant :DER, :PEM
end
