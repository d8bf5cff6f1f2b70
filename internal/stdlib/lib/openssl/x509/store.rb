# frozen_string_literal: true

module OpenSSL
  module X509
    # The settings that a Store passes on to each StoreContext.
    module Settings
      HONOURED = V_FLAG_USE_CHECK_TIME | V_FLAG_CRL_CHECK | V_FLAG_CRL_CHECK_ALL | V_FLAG_IGNORE_CRITICAL | V_FLAG_CHECK_SS_SIGNATURE |
                 V_FLAG_TRUSTED_FIRST | V_FLAG_PARTIAL_CHAIN | V_FLAG_NO_ALT_CHAINS | V_FLAG_NO_CHECK_TIME

      def flags=(flags)
        raise NotImplementedError, format("garv does not verify with the flags 0x%x", flags & ~HONOURED) if flags.anybits?(~HONOURED)

        settings[:flags] |= flags
      end

      def purpose=(purpose)
        settings[:purpose] = purpose.to_int
      end

      def time=(time)
        settings[:time] = Time.at(time.to_i)
      end

      def trust=(_trust)
        raise NotImplementedError, "garv has no trust settings apart from the purpose"
      end

      private

      def settings = @settings ||= { flags: 0 }
    end
    private_constant :Settings

    # The certificates to trust.
    class Store
      include Settings
      attr_reader :error, :error_string, :chain
      attr_accessor :verify_callback

      undef_method :initialize_copy

      def initialize(*args) = (warn "OpenSSL::X509::Store.new does not take any arguments", uplevel: 1 if args.any?)
      def set_default_paths = (@system = true) && nil
      def add_cert(certificate) = tap { added << DER.source(expect(certificate, Certificate)) }
      def add_crl(list) = tap { (@lists ||= []) << expect(list, CRL).dup }
      def add_path(path) = tap { (@folders ||= []).concat(Primitives.bytes(path).split(File::PATH_SEPARATOR)) }

      def add_file(path)
        blocks = PEM.blocks(File.binread(String.new(path)))
        certificates, lists = ["CERTIFICATE", "X509 CRL"].map { |wanted| blocks.filter_map { |label, der| der if label == wanted } }
        raise StoreError, "X509_LOOKUP_load_file: no certificate or crl found" if certificates.empty? && lists.empty?

        DER.as(StoreError) { certificates.each { |der| subject_of(der) } }
        added.concat(certificates)
        lists.each { |der| add_crl(CRL.new(der)) }
        self
      rescue SystemCallError, CRLError => e
        raise StoreError, "X509_LOOKUP_load_file: #{e.message}"
      end

      def verify(certificate, chain = nil, &block)
        context = StoreContext.new(self, certificate, chain)
        context.__send__(:settings)[:callback] = block if block
        context.verify.tap { @error, @error_string, @chain = context.error, context.error_string, context.chain }
      end

      private

      def expect(value, type) = value.is_a?(type) ? value : raise(TypeError, "wrong argument type #{value.class} (expected #{type})")
      def added = @added ||= (@pems || []).flat_map { |text| certificates_in(text) } # garv 0adea4a dumped @pems
      def certificates_in(text) = PEM.blocks(text).filter_map { |label, der| der if label == "CERTIFICATE" }
      def subject_of(der) = DER.read(der)[0].then { |body| body[body[0].tag == 0xa0 ? 5 : 4].to_der }

      def environment(name)
        ENV.fetch(name, nil)
      rescue SecurityError
        nil # an embedded VM may have no environment
      end

      def system_roots
        @system_roots ||= begin
          path = environment(DEFAULT_CERT_FILE_ENV)
          certificates_in((path ? (File.binread(path) if File.file?(path)) : Primitives.system_roots&.last) || "")
        end
      end

      # Only the certificates with this subject are parsed whole, since a system's bundle is long.
      def named(name)
        all = @system ? added + system_roots : added
        @index = [all.size, all.group_by { |der| Name.new(subject_of(der)) }] unless @index&.first == all.size
        (@index.last.fetch(name, []) + hashed(name, "").flat_map { |text| certificates_in(text) }).uniq.map { |der| Certificate.new(der) }
      end

      def revocations(name) = [*@lists, *hashed(name, "r").map { |text| CRL.new(text) }].select { |list| list.issuer == name }

      # In a folder, only files named for the hash of a subject count: 9d66eef0.0, 9d66eef0.1 and so on.
      def hashed(name, kind)
        folders = [*@folders, *(environment(DEFAULT_CERT_DIR_ENV)&.split(File::PATH_SEPARATOR) if @system)]
        folders.flat_map do |folder|
          paths = 0.step.lazy.map { |i| File.join(folder, format("%08x.%s%d", name.hash, kind, i)) }
          paths.take_while { |path| File.file?(path) }.map { |path| File.binread(path) }.to_a
        end
      end
    end

    # The checking of one certificate, as a callback sees it.
    class StoreContext
      include Settings
      MESSAGES = {
        0 => "ok", 1 => "unspecified certificate verification error", 2 => "unable to get issuer certificate",
        3 => "unable to get certificate CRL", 7 => "certificate signature failure", 8 => "CRL signature failure",
        9 => "certificate is not yet valid", 10 => "certificate has expired", 11 => "CRL is not yet valid", 12 => "CRL has expired",
        18 => "self-signed certificate", 19 => "self-signed certificate in certificate chain",
        20 => "unable to get local issuer certificate", 21 => "unable to verify the first certificate", 22 => "certificate chain too long",
        23 => "certificate revoked", 25 => "path length constraint exceeded", 26 => "unsuitable certificate purpose",
        32 => "key usage does not include certificate signing", 35 => "key usage does not include CRL signing",
        36 => "unhandled critical CRL extension", 47 => "permitted subtree violation", 48 => "excluded subtree violation",
        50 => "application verification failure", 51 => "unsupported name constraint type", 66 => "EE certificate key too weak",
        67 => "CA certificate key too weak", 68 => "CA signature digest algorithm too weak", 79 => "invalid CA certificate"
      }.freeze
      private_constant :MESSAGES

      attr_reader :chain, :error_depth, :current_cert, :current_crl
      attr_accessor :error

      undef_method :initialize_copy

      def initialize(store, certificate = nil, untrusted = nil)
        @store, @certificate, @untrusted = store, certificate, untrusted || []
        @settings = store.__send__(:settings).merge(callback: store.verify_callback)
        @error = @error_depth = 0
      end

      def cleanup = warn("OpenSSL::X509::StoreContext#cleanup is deprecated with no replacement", uplevel: 1)

      def error_string
        name = X509.constants.grep(/\AV_ERR_/).find { |constant| X509.const_get(constant) == error } unless MESSAGES.key?(error)
        (MESSAGES[error] || name&.then { name[6..].downcase.tr("_", " ") } || "unknown certificate verification error").dup
      end

      def verify
        raise CertificateError, "no cert set for us to verify" unless @certificate

        verification = Verification.new(@store, settings)
        @chain = verification.build(@certificate, @untrusted)
        verification.each_finding { |code, depth, list| return false unless report(code, depth, list) }
        true
      end

      private

      # A callback hears of each fault, and then of each certificate that has passed. It has the last word on both.
      def report(code, depth, list)
        @error_depth, @current_cert, @current_crl = depth, chain[depth], list
        @error = code unless code == V_OK
        return code == V_OK unless settings[:callback]
        return (@error = V_OK) && true if consult(code == V_OK) == true

        @error = V_ERR_CERT_REJECTED if @error == V_OK
        false
      end

      def consult(passed)
        settings[:callback].call(passed, self)
      rescue StandardError
        warn "exception in verify_callback is ignored", uplevel: 0
      end
    end
  end
end
