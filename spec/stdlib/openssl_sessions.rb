require "openssl"
SSL = OpenSSL::SSL
KEY = OpenSSL::PKey::EC.generate("prime256v1")
CERT = OpenSSL::X509::Certificate.new.tap do |cert|
  cert.version, cert.serial, cert.public_key, cert.not_before, cert.not_after = 2, 1, KEY, Time.now - 60, Time.now + 600
  cert.subject = cert.issuer = OpenSSL::X509::Name.parse("/CN=site")
  cert.sign(KEY, "SHA256")
end

def context(**settings) = SSL::SSLContext.new.tap { |made| settings.each { |name, value| made.public_send(:"#{name}=", value) } }
def server(**) = context(cert: CERT, key: KEY, **)
def client(**) = context(verify_mode: SSL::VERIFY_PEER, cert_store: OpenSSL::X509::Store.new.add_cert(CERT), **)

# Returns the client's session, and whether each end has resumed.
def talk(near_context, far_context, session = nil)
  near, far = UNIXSocket.pair.zip([near_context, far_context]).map { |io, settings| SSL::SSLSocket.new(io, settings) }
  serving = Thread.new { far.accept.puts("hi") }
  near.session = session if session
  near.connect.gets
  serving.join
  [near.session, near.session_reused?, far.session_reused?, near.peer_cert.subject.to_s].tap { [near, far].each(&:close) }
end

[SSL::TLS1_2_VERSION, SSL::TLS1_3_VERSION].each do |max_version|
  saved = nil
  caching = client(max_version:, session_cache_mode: SSL::SSLContext::SESSION_CACHE_CLIENT, session_new_cb: proc { |_, made| saved = made })
  site = server
  session, *first = talk(caching, site)
  p first, saved.class, saved == session, saved.time.class, saved.timeout, saved.id.size
  p again: talk(caching, site, saved).drop(1)
  p elsewhere: talk(caching, server, saved).drop(1)
  saved = nil
  talk(client(max_version:, session_new_cb: proc { saved = 1 }), site)
  p without_the_mode: saved
  forgetful = server(options: SSL::OP_NO_TICKET, session_cache_mode: SSL::SSLContext::SESSION_CACHE_OFF)
  p turned_off: talk(caching, forgetful, talk(caching, forgetful).first).drop(1)
end
