# frozen_string_literal: true

# Message digests. The hash functions are in Go.
module Digest
  VERSION = "3.2.1"

  def self.hexencode(bytes) = String.new(bytes).unpack1("H*")

  # Everything that follows from update, finish, reset and block_length.
  module Instance
    %i[update finish reset block_length].each do |name|
      define_method(name) { |*| raise "#{self.class} does not implement #{name}()" }
    end
    alias << update
    private :finish

    def new = dup.reset
    def digest(text = (omitted = true)) = omitted ? clone.__send__(:finish) : reset.update(text).digest!
    def digest! = finish.tap { reset }
    def hexdigest(*) = digest(*).unpack1("H*")
    def hexdigest! = digest!.unpack1("H*")
    def base64digest(text = nil) = [text ? digest(text) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def digest_length = digest.bytesize
    def length = digest_length
    alias size length
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
    def ==(other) = other.is_a?(Instance) ? digest == other.digest : hexdigest == String.try_convert(other)

    def file(path)
      File.open(path, "rb") do |io|
        buffer = +""
        update(buffer) while io.read(65_536, buffer)
      end
      self
    end
  end

  class Class
    def self.digest(text, *) = new(*).update(text).__send__(:finish)
    def self.hexdigest(*) = digest(*).unpack1("H*")
    def self.base64digest(*) = [digest(*)].pack("m0")
    def self.file(path, *) = new(*).file(path)
  end

  # SHA256, SHA384 or SHA512, by the number of bits.
  class SHA2 < Class
    def initialize(bits = 256)
      super()
      @bits = bits
      @state =
        { 256 => SHA256, 384 => SHA384, 512 => SHA512 }.fetch(bits) { raise ArgumentError, "unsupported bit length: #{bits.inspect}" }.new
    end

    def update(text) = tap { @state << text }
    alias << update
    def reset = tap { @state.reset }
    def block_length = @state.block_length
    def inspect = "#<#{self.class}:#{@bits} #{hexdigest}>"

    private

    def finish = @state.digest!
    def initialize_copy(_other) = (@state = @state.clone)
  end
end

def Digest(name)
  Digest.const_defined?(name, false) ? Digest.const_get(name) : raise(LoadError, "library not found for class Digest::#{name}")
end
