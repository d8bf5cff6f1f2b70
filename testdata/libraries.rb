# Each library that needs nothing outside the VM, in ordinary use.
def use(*libraries)
  libraries.each { require it }
  puts "#{libraries.first}: #{yield.inspect}"
rescue SecurityError => e
  puts "#{libraries.first}: #{e.message} at #{e.backtrace.first(2)}"
end

def captured
  original = $stdout
  $stdout = StringIO.new
  yield
  $stdout.string
ensure
  $stdout = original
end

use("English") { ("ab" =~ /b/) && [$PREMATCH, $ERROR_INFO] }
use("base64") { Base64.urlsafe_decode64(Base64.urlsafe_encode64("hi?")) }
use("benchmark", "stringio") { [Benchmark.realtime { 1 }.class, Benchmark.measure { 1 }.total.class, captured { Benchmark.bm { it.report("a") { 1 } } }.lines.size] }
use("benchmark") { captured { Benchmark.bmbm { it.report("a") { 1 } } }.lines.size }
use("bigdecimal", "bigdecimal/util", "bigdecimal/math") { ["1.1".to_d * 3, BigMath.sqrt(BigDecimal(4), 5).to_i] }
use("cgi/escape") { [CGI.escapeHTML("<a>"), CGI.unescape("a+%41")] }
use("csv") { [CSV.parse("a,b\n1,2\n", headers: true, converters: :all).map(&:to_h), CSV.generate { it << [1, nil] }] }
use("date") { [Date.parse("2020-02-29").next_year.to_s, Date.today.class, DateTime.now.class] }
use("delegate") { SimpleDelegator.new([1]).size }
use("did_you_mean") { [DidYouMean::SpellChecker.new(dictionary: %w[foo]).correct("fooo"), (1.zeor? rescue $!.detailed_message(highlight: false)[/^Did.*/])] }
use("digest") { [Digest::SHA256.hexdigest("a")[0, 8], Digest::MD5.base64digest("a")] }
use("erb") { [ERB.new("<%= a %>\n", trim_mode: "-").result_with_hash(a: 1), ERB::Util.h("<")] }
use("forwardable") { Class.new { extend Forwardable; def_delegator :to_s, :class, :kind }.new.kind }
use("ipaddr") { [IPAddr.new("10.0.0.0/8").include?("10.1.2.3"), IPAddr.new("::1").to_s] }
use("json") { JSON.parse(JSON.pretty_generate(a: [1, nil])) }
use("logger", "stringio") { StringIO.new.tap { Logger.new(it).info("hi") }.string[/INFO.*/] }
use("logger") { Logger.new($stdout, formatter: ->(*, text) { "#{text}\n" }).warn("warned") }
use("monitor") { Monitor.new.synchronize { 1 } }
use("objspace") { ObjectSpace.memsize_of("a" * 100).positive? }
use("observer") { Class.new { include Observable }.new.count_observers }
use("openssl") { [OpenSSL::HMAC.hexdigest("SHA256", "k", "v")[0, 8], OpenSSL::Random.random_bytes(4).size] }
use("optparse") do
  parser = OptionParser.new("usage") { it.on("-n", "--number N", Integer, "a number") }
  [parser.parse(%w[a --num 3 b], into: options = {}), options, parser.help, (parser.parse!(%w[--nubmer]) rescue $!.message[/.*/])]
end
use("optparse") { [OptionParser.new.help.class, OptionParser.new.getopts(%w[-a], "a")] }
use("ostruct") { OpenStruct.new(a: 1).to_h }
use("pathname") { [(Pathname("/a/b") + "../c").cleanpath.to_s, Pathname("/a/b").relative_path_from("/a").to_s, Pathname("a.rb").extname] }
use("pp") { [{ a: [1] * 50 }.pretty_inspect.lines.size, pp(1)] }
use("prettyprint") { PrettyPrint.format(+"", 4) { it.text("a") } }
use("random/formatter") { Random.new(1).hex(2) }
use("rbconfig") { RbConfig::CONFIG["MAJOR"] }
use("ripper") { Ripper.tokenize("a + 1") }
use("securerandom") { [SecureRandom.uuid.size, SecureRandom.uuid_v7.size, SecureRandom.alphanumeric(3).size] }
use("shellwords") { "a 'b c'".shellsplit.shelljoin }
use("singleton") { Class.new { include Singleton }.then { it.instance.equal?(it.instance) } }
use("strscan") { StringScanner.new("ab").scan(/a/) }
use("time") { [Time.parse("2020-01-02 03:04 +0100").utc.iso8601, Time.strptime("2020", "%Y").year, Time.now.httpdate.class] }
use("timeout") { Timeout.timeout(0.001) { sleep } rescue $!.class }
use("tsort") { TSort.tsort(->(&b) { [1, 2].each(&b) }, ->(n, &b) { b.call(2) if n == 1 }) }
use("uri") { [URI.join("http://a/b/c", "../d").to_s, URI.encode_www_form(a: "b c")] }
use("weakref") { WeakRef.new(Object).name }
use("yaml") { YAML.safe_load({ "a" => [1, Date.new(2020)] }.to_yaml, permitted_classes: [Date])["a"].map(&:to_s) }
use("zlib") { [Zlib.gunzip(Zlib.gzip("a")), Zlib::GzipReader.new(StringIO.new(Zlib.gzip("b"))).read] }
use("rubygems") { Gem::Requirement.new("~> 1.2").satisfied_by?(Gem::Version.new("1.3")) }
use("set") { [Marshal.load(Marshal.dump(Set[1])), Random.new.rand(1), Time.now.zone.class, (raise "a" rescue $!.full_message(highlight: false).class)] }
