# frozen_string_literal: true

module OpenSSL
  module X509
    # What a certificate's extensions allow it to do. Its methods raise DER::Malformed for an extension that is not well formed.
    class Constraints
      UNDERSTOOD = %w[basicConstraints keyUsage extendedKeyUsage subjectAltName nameConstraints nsCertType certificatePolicies
                      crlDistributionPoints policyConstraints policyMappings inhibitAnyPolicy].freeze
      # For each purpose: the extended usage, the key usages of which one is needed, and Netscape's type.
      PURPOSES = {
        PURPOSE_SSL_CLIENT => ["clientAuth", %i[digitalSignature keyAgreement], :client],
        PURPOSE_SSL_SERVER => ["serverAuth", %i[digitalSignature keyEncipherment keyAgreement], :server],
        PURPOSE_NS_SSL_SERVER => ["serverAuth", %i[keyEncipherment], :server], PURPOSE_CRL_SIGN => [nil, %i[cRLSign]],
        PURPOSE_SMIME_SIGN => ["emailProtection", %i[digitalSignature nonRepudiation], :email],
        PURPOSE_SMIME_ENCRYPT => ["emailProtection", %i[keyEncipherment], :email],
        PURPOSE_TIMESTAMP_SIGN => ["timeStamping", %i[digitalSignature nonRepudiation]]
      }.freeze

      def initialize(certificate)
        @certificate = certificate
        @extensions = certificate.extensions
        @nodes = @extensions.select { |one| UNDERSTOOD.include?(one.oid) }.to_h { |one| [one.oid, DER.read(one.value_der)] }
        raise DER::Malformed, "an extension is repeated" if @extensions.uniq(&:oid).size < @extensions.size
      end

      def unknown_critical? = @extensions.any? { |one| one.critical? && !UNDERSTOOD.include?(one.oid) }
      def path_length = @nodes["basicConstraints"]&.tagged(0x02)&.integer
      def allows?(oid, *uses) = !@nodes[oid] || ExtensionText.flags(oid, @nodes[oid]).intersect?(uses)

      # A root may be older than basicConstraints.
      def authority?(root)
        return false unless allows?("keyUsage", :keyCertSign)
        return ![nil, "\0"].include?(@nodes["basicConstraints"].tagged(0x01)&.content) if @nodes["basicConstraints"]

        root && (@nodes.key?("keyUsage") || (@certificate.version.zero? && @certificate.subject == @certificate.issuer))
      end

      def serves?(purpose, leaf)
        extended, uses, type = PURPOSES[purpose] || (return true)
        listed = @nodes["extendedKeyUsage"]&.children&.map(&:oid)
        return !leaf || (listed == [extended] && allows?("keyUsage", *uses)) if purpose == PURPOSE_TIMESTAMP_SIGN
        return false if extended && listed && !listed.include?(extended)

        !leaf || (allows?("keyUsage", *uses) && (!type || allows?("nsCertType", type)))
      end

      # The tag and content of each name that an authority may constrain. A leaf's common name counts where it may be taken for a host.
      def names(leaf)
        found = @nodes["subjectAltName"]&.children&.map { |name| [name.tag, name.content] } || []
        entries = @certificate.subject.to_a
        hosts = entries.filter_map { |type, text| [0x82, text] if type == "CN" && text.match?(/\A[\w*.-]+\z/) }
        [*found, *(hosts if leaf && !found.assoc(0x82)), *entries.filter_map { |type, text| [0x81, text] if type == "emailAddress" },
         *([[0xa4, @certificate.subject.to_der]] if entries.any?)]
      end

      # The error for the first of the names that this authority may not vouch for, if any.
      def violation(names)
        rules = @nodes["nameConstraints"] or return
        permitted, excluded = [0xa0, 0xa1].map { |tag| rules.tagged(tag)&.children || [] }
        return V_ERR_SUBTREE_MINMAX if (permitted + excluded).any? { |tree| tree.children.size > 1 }

        names.each do |tag, name|
          inside, outside = [permitted, excluded].map { |trees| trees.filter_map { |tree| tree[0].content if tree[0].tag == tag } }
          return V_ERR_UNSUPPORTED_CONSTRAINT_TYPE if (inside + outside).any? && ![0x81, 0x82, 0x86, 0x87, 0xa4].include?(tag)
          return V_ERR_PERMITTED_VIOLATION if inside.any? && inside.none? { |base| within?(tag, name, base) }
          return V_ERR_EXCLUDED_VIOLATION if outside.any? { |base| within?(tag, name, base) }
        end
        nil
      end

      private

      def on_host?(host, base) = base.start_with?(".") ? host.downcase.end_with?(base.downcase) : host.casecmp?(base)

      def within?(tag, name, base)
        case tag
        when 0x82 then base.empty? || on_host?(name, base) || on_host?(name, ".#{base}")
        when 0x81 then base.include?("@") ? name.casecmp?(base) : on_host?(name.rpartition("@").last, base)
        when 0x86 then on_host?(name[%r{://(?:[^/?#]*@)?([^:/?#]+)}, 1] || raise(DER::Malformed), base)
        when 0x87
          network, mask = base.unpack("a#{name.size}a*").map { |bytes| Primitives.number(bytes) }
          base.size == name.size * 2 && (Primitives.number(name) ^ network).nobits?(mask)
        when 0xa4 then Name.new(name).__send__(:canonical).start_with?(Name.new(base).__send__(:canonical))
        end
      end
    end
  end
end
