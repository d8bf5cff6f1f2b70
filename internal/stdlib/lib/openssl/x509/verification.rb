# frozen_string_literal: true

module OpenSSL
  module X509
    # Builds a chain up to a trusted root and checks it, with OpenSSL's rules and in its order (see its verification options).
    #
    # A chain is trusted only if it ends in a self-signed certificate of the store. Issuers are sought in the store first,
    # and once one has come from there, the rest must too.
    class Verification
      MAX_DEPTH = 100
      # By security level, the least sizes of an RSA key and of a curve.
      KEY_BITS = [[0, 0], [1024, 160], [2048, 224], [3072, 256], [7680, 384], [15_360, 512]].freeze

      # Apart from those of a Store, the settings may have :depth, and :level for TLS.
      def initialize(store, settings)
        @store, @settings = store, settings
        @now = settings[:time] || Time.now
      end

      def build(leaf, untrusted)
        @chain, @stored = [leaf], stored?(leaf) && (self_signed?(leaf) || flag?(V_FLAG_PARTIAL_CHAIN))
        untrusted = untrusted.first(MAX_DEPTH)
        until trusted? || self_signed?(@chain.last) || too_long?
          trusted = issuer_among(@store.__send__(:named, @chain.last.issuer))
          issuer = trusted || (issuer_among(untrusted) unless @stored) or break
          @stored = !trusted.nil?
          @chain << issuer
        end
        @chain
      end

      # Yields an error's number, the depth and any CRL for each fault, and V_OK for each certificate at the end.
      def each_finding(&report)
        @report = report
        fault(untrusted_reason, @chain.size - 1) if !trusted? || too_long?
        @chain.each_index { |depth| check_extensions(depth) }
        @chain.each_index { |depth| check_strength(depth) } if @settings[:level]&.positive?
        (flag?(V_FLAG_CRL_CHECK_ALL) ? @chain.size : 1).times { |depth| check_revocation(depth) } if flag?(V_FLAG_CRL_CHECK)
        (@chain.size - 1).downto(0) { |depth| check_link(depth) }
      end

      private

      def flag?(bit) = @settings[:flags].anybits?(bit)
      def fault(code, depth, list = nil) = @report.call(code, depth, list)
      def stored?(certificate) = @store.__send__(:named, certificate.subject).include?(certificate)
      def trusted? = @stored && (self_signed?(@chain.last) || flag?(V_FLAG_PARTIAL_CHAIN))
      def too_long? = @chain.size > (@settings[:depth] || MAX_DEPTH) + (trusted? ? 2 : 1)
      def self_signed?(certificate) = issued?(certificate, certificate)
      def current?(certificate) = @now.between?(certificate.not_before, certificate.not_after)
      def signer(depth) = @chain[depth + 1] || (@chain[depth] if self_signed?(@chain[depth]))

      def issued?(certificate, issuer)
        return false unless certificate.issuer == issuer.subject

        wanted, own = certificate.authority_key_identifier, issuer.subject_key_identifier
        wanted.nil? || own.nil? || wanted == own
      rescue ASN1::ASN1Error
        false
      end

      def issuer_among(candidates)
        found = candidates.select { |candidate| issued?(@chain.last, candidate) && !@chain.include?(candidate) }
        found.find { |candidate| current?(candidate) } || found.first
      end

      def untrusted_reason
        return V_ERR_CERT_CHAIN_TOO_LONG if too_long?
        return @chain.size == 1 ? V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT : V_ERR_SELF_SIGNED_CERT_IN_CHAIN if self_signed?(@chain.last)

        @stored ? V_ERR_UNABLE_TO_GET_ISSUER_CERT : V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY
      end

      def check_extensions(depth)
        rules = Constraints.new(@chain[depth])
        # A certificate that an authority has issued to itself, for a new key, counts towards no limit.
        below = (0...depth).select { |i| i.zero? || @chain[i].subject != @chain[i].issuer }
        fault(V_ERR_UNHANDLED_CRITICAL_EXTENSION, depth) if rules.unknown_critical? && !flag?(V_FLAG_IGNORE_CRITICAL)
        fault(V_ERR_INVALID_CA, depth) if depth.positive? && !rules.authority?(depth == @chain.size - 1)
        fault(V_ERR_INVALID_PURPOSE, depth) unless rules.serves?(@settings[:purpose], depth.zero?)
        fault(V_ERR_PATH_LENGTH_EXCEEDED, depth) if depth > 1 && rules.path_length&.<(below.size - 1)
        return unless @chain[depth].find_extension("nameConstraints")

        below.each { |i| rules.violation(Constraints.new(@chain[i]).names(i.zero?))&.then { |code| fault(code, i) } }
      rescue DER::Malformed, NameError
        fault(V_ERR_INVALID_EXTENSION, depth)
      end

      # A root's own signature proves nothing, and so may be weak.
      def check_strength(depth)
        key = key_of(@chain[depth])
        least = KEY_BITS[@settings[:level].clamp(0, 5)][key.is_a?(PKey::RSA) ? 0 : 1]
        fault(depth.zero? ? V_ERR_EE_KEY_TOO_SMALL : V_ERR_CA_KEY_TOO_SMALL, depth) if key.nil? || key.__send__(:material).bits < least
        return if depth == @chain.size - 1

        _, hash = @chain[depth].__send__(:scheme, DER.read(@chain[depth].to_der)[1])
        fault(V_ERR_CA_MD_TOO_WEAK, depth) if %w[MD5 SHA1].include?(hash)
      rescue DER::Malformed
        fault(V_ERR_CA_MD_TOO_WEAK, depth)
      end

      def check_revocation(depth)
        lists = @store.__send__(:revocations, @chain[depth].issuer)
        list = lists.max_by { |one| [one.last_update <= @now ? 1 : 0, one.last_update] }
        return fault(V_ERR_UNABLE_TO_GET_CRL, depth) unless list
        return fault(V_ERR_UNABLE_TO_GET_CRL_ISSUER, depth, list) unless signer(depth)

        fault(V_ERR_KEYUSAGE_NO_CRL_SIGN, depth, list) unless Constraints.new(signer(depth)).allows?("keyUsage", :cRLSign)
        fault(V_ERR_CRL_SIGNATURE_FAILURE, depth, list) unless signed?(list, signer(depth))
        check_life(list.last_update, list.next_update, V_ERR_CRL_NOT_YET_VALID, depth, list)
        fault(V_ERR_UNHANDLED_CRITICAL_CRL_EXTENSION, depth, list) if list.extensions.any?(&:critical?) && !flag?(V_FLAG_IGNORE_CRITICAL)
        fault(V_ERR_CERT_REVOKED, depth, list) if list.revoked.any? { |entry| entry.serial == @chain[depth].serial }
      end

      def check_link(depth)
        certificate, issuer = @chain[depth], @chain[depth + 1] || (signer(depth) if flag?(V_FLAG_CHECK_SS_SIGNATURE))
        fault(V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE, 0) if @chain.size == 1 && !signer(0) && !trusted?
        fault(V_ERR_CERT_SIGNATURE_FAILURE, depth) if issuer && !signed?(certificate, issuer)
        check_life(certificate.not_before, certificate.not_after, V_ERR_CERT_NOT_YET_VALID, depth)
        fault(V_OK, depth)
      end

      # The code for "has expired" follows that for "not yet valid".
      def check_life(start, finish, early, depth, list = nil)
        return if flag?(V_FLAG_NO_CHECK_TIME)

        fault(early, depth, list) if start.nil? || @now < start
        fault(early + 1, depth, list) if finish && @now > finish
      end

      def key_of(certificate)
        certificate.public_key
      rescue OpenSSLError, NotImplementedError
        nil
      end

      def signed?(item, issuer)
        key_of(issuer)&.then { |key| item.verify(key) }
      rescue OpenSSLError
        false
      end
    end
  end
end
