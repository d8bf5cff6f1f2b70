# frozen_string_literal: true

module OpenSSL
  class Cipher
    # A mode that turns each byte into a byte. Go works from the start of a block, so the input of an unfinished one is kept.
    class Stream
      def initialize(kind, encrypting, key, iv, _tag_len = nil)
        @kind, @encrypting, @key, @iv = kind, encrypting, key, iv
        @pending = "".b
      end

      def final(_) = "".b

      def update(text, _ = nil)
        known = @pending.size
        text = @pending + text unless known.zero?
        @pending = text.byteslice(text.size - (text.size % @kind.unit)..)
        run(text).byteslice(known..)
      end

      private

      def run(text)
        output, @iv = Primitives.crypt(@kind.algorithm, @kind.mode, @encrypting, @key, @iv, text)
        output
      end

      def encrypt_block(block) = Primitives.crypt("aes", "ecb", true, @key, "", block)[0]
      def zeros(size) = "\0".b * size
    end

    # ECB and CBC, with the padding of PKCS #7.
    class Blocks < Stream
      def update(text, padding)
        text = @pending + text
        held = text.size % @kind.unit
        held = @kind.unit if held.zero? && padding && !@encrypting && !text.empty? # it may be the last
        @pending = text.byteslice(text.size - held..)
        run(text.byteslice(0, text.size - held))
      end

      def final(padding)
        rest, @pending = @pending, "".b
        missing = @kind.unit - rest.size
        return run(rest + (missing.chr * missing)) if padding && @encrypting
        raise CipherError, "cipher final failed: wrong final block length" unless missing.zero? || (rest.empty? && !padding)

        padding ? unpadded(run(rest)) : run(rest)
      end

      private

      def unpadded(block)
        size = block.getbyte(-1).clamp(1, block.size)
        Primitives.same?(block[-size..], size.chr * size) ? block[0...-size] : raise(CipherError, "cipher final failed: bad decrypt")
      end
    end

    # A stream, and a MAC over the associated data, the ciphertext and their lengths.
    class Authenticated < Stream
      attr_reader :tag

      def initialize(...)
        super
        @associated = 0
        @size = nil # until the associated data ends
      end

      def associate(text)
        raise CipherError, "couldn't set additional authenticated data" if @size

        @mac << text
        @associated += text.size
      end

      def update(text, _ = nil)
        raise CipherError, "cipher update failed: set a new IV first" if @tag

        @mac << zeros(-@associated % 16) unless @size
        @size = @size.to_i + text.size
        super.tap { |output| @mac << (@encrypting ? output : text) }
      end

      def final(expected)
        update("".b) unless @tag
        @tag ||= finish(@mac << zeros(-@size % 16))
        return "".b if @encrypting || (expected && Primitives.same?(expected, @tag[0, expected.size]))

        raise AuthTagError, "AEAD authentication tag verification failed"
      end

      private

      def initialize_copy(_other) = (@mac = @mac.dup)
    end

    # NIST SP 800-38D.
    class GCM < Authenticated
      def initialize(...)
        super
        @mac = Primitives.mac("ghash", encrypt_block(zeros(16)))
        @iv = @iv.size == 12 ? @iv + [1].pack("N") : (@mac.dup << @iv << zeros(-@iv.size % 16) << [0, @iv.size * 8].pack("Q>2")).digest
        @mask = run(zeros(16))
      end

      private

      def finish(mac) = Primitives.xor((mac << [@associated * 8, @size * 8].pack("Q>2")).digest, @mask)
    end

    # RFC 8439.
    class Poly1305 < Authenticated
      def initialize(...)
        super
        @iv = zeros(4) + @iv
        @mac = Primitives.mac("poly1305", run(zeros(64))[0, 32])
      end

      private

      def finish(mac) = (mac << [@associated, @size].pack("Q<2")).digest
    end

    # RFC 3610. Its MAC starts with the message's length, so the message must come in one piece.
    class CCM < Stream
      attr_reader :tag
      attr_writer :expected_size

      def initialize(*, tag_len)
        super
        @tag_len = tag_len || 12
        @associated = "".b
      end

      def associate(text) = @associated += text
      def final(expected) = @tag ? "".b : update("".b, expected)

      def update(text, expected)
        size = expected&.size || @tag_len
        usable = !@tag && [nil, text.size].include?(@expected_size) && text.size < 256**width && size.even? && size >= 4
        raise CipherError, "cipher update failed" unless usable

        mask, output = Primitives.crypt("aes", "ctr", true, @key, header(0, 0), zeros(16) + text)[0].unpack("a16a*")
        tag = Primitives.xor(checksum(@encrypting ? text : output, size), mask)[0, size]
        raise CipherError, "cipher update failed" unless @encrypting || (expected && Primitives.same?(expected, tag))

        @tag = tag
        output
      end

      private

      def width = 15 - @iv.size
      def header(flags, number) = (flags | (width - 1)).chr.b + @iv + [number].pack("Q>")[-width..]
      def padded(text) = text + zeros(-text.size % 16)

      def checksum(text, size)
        length = @associated.size < 0xff00 ? [@associated.size].pack("n") : [0xfffe, @associated.size].pack("nN")
        start = @associated.empty? ? header((size - 2) * 4, text.size) : header(0x40 | ((size - 2) * 4), text.size) + length + @associated
        Primitives.crypt("aes", "cbc", true, @key, zeros(16), padded(start) + padded(text))[1]
      end
    end

    private_constant :Stream, :Blocks, :Authenticated, :GCM, :Poly1305, :CCM
  end
end
