# frozen_string_literal: true

module OpenSSL
  module SSL
    # What a client keeps of one connection in order to shorten the handshake of the next.
    class Session
      class SessionError < OpenSSLError; end

      attr_accessor :timeout
      attr_reader :time

      def self.from_ticket(ticket, timeout) = allocate.tap { |session| session.__send__(:start, ticket, timeout) }
      private_class_method :from_ticket

      def initialize(socket)
        raise NotImplementedError, "garv cannot read a saved TLS session" unless socket.is_a?(SSLSocket)

        other = socket.session or raise SessionError, "no session available"
        start(other.ticket, other.timeout, other.time)
      end

      def time=(moment)
        @time = Time.at(moment.to_i)
      end

      def id = Digest.digest("SHA256", ticket.first)
      def ==(other) = other.is_a?(Session) && ticket == other.ticket
      def inspect = to_s # the state holds a secret

      %i[to_der to_pem to_text].each do |name|
        define_method(name) { raise NotImplementedError, "garv has no Session##{name}" }
      end

      protected

      attr_reader :ticket

      private

      def start(ticket, timeout, time = Time.now)
        @ticket, self.timeout, self.time = ticket, timeout, time
      end

      def usable_ticket = (ticket if Time.now < time + timeout)
    end
  end
end
