# The Ruby half of the sweep: awkward values, and the methods to try them on.
# Each value is source text, so every call gets a fresh one and a failure can be pasted into a script.
%w[stringio strscan json date time set digest securerandom bigdecimal zlib].each { require it }

# An object whose every conversion first empties the receiver of the call.
class Meddler
  def initialize(victim) = @victim = victim

  { to_int: 1, to_str: "a", to_ary: [1, 2], to_a: [1], to_hash: { a: 1 }, to_s: "a", inspect: "a", to_f: 1.5,
    hash: 1, "<=>": -1, "==": false, eql?: false, "===": true, coerce: [1, 2], call: 1 }.each do |name, result|
    define_method(name) do |*|
      Sweep.empty(@victim)
      result.dup
    end
  end
end

# An object whose every conversion gives the wrong type.
class Liar
  %i[to_int to_str to_ary to_a to_hash to_s inspect to_f to_r to_c to_i to_sym to_proc to_io to_path to_regexp
     hash <=> coerce size each succ divmod read write exception].each { |name| define_method(name) { |*| Object.new } }
end

module Sweep
  NUMBERS = %w[0 1 -1 2 3 -7 37 256 2**31 -2**31 2**46 2**62 2**63-1 -2**63 2**64 -2**70 0.0 -0.0 1.5 1e308 5e-324
               Float::NAN Float::INFINITY -Float::INFINITY 1r/3 2r**70 Complex(1,2) Complex(0.0,Float::NAN)].freeze
  STRINGS = <<~'LIST'.lines(chomp: true).freeze
    +""
    +"a"
    +"hello, wide world\n"
    "frozen".freeze
    +"é日本"
    +"a\xE3\x81"
    "\xFF\0".b
    "ab".encode("UTF-16LE")
    "\xD8\0a".dup.force_encoding("UTF-16BE")
    "abcde".dup.force_encoding("UTF-32LE")
    "\x82\xA0\x82".dup.force_encoding("Shift_JIS")
    "a".dup.force_encoding("UTF-7")
    +"%*d %-5s %c"
    +"z-a\\"
    +"a*@9U"
    :a
    :""
    :@a
    :Abc
    :+
  LIST
  OTHERS = <<~'LIST'.lines(chomp: true).freeze
    nil
    true
    []
    [3, 1, 2, 5, 4]
    [[1, 2], [3], nil, "a", 1.5]
    [1, 2].freeze
    [1].tap { it << it }
    [Meddler.new(r), 1, Meddler.new(r)]
    [].tap { |a| 5.times { a << Meddler.new(a) } }
    {}
    { a: 1, "b" => [2], 3 => nil }
    (1..20).to_h { [it, it] }
    {}.tap { it[:a] = it }
    {}.tap { |h| 3.times { h[Meddler.new(h)] = Meddler.new(h) } }
    { a: 1 }.compare_by_identity
    Set[1, "a", [2]]
    Set.new.tap { it << it }
    1..3
    3...-9
    ..2
    -2**63..2**63-1
    2**63-2..2**63-1
    "a".."e"
    0.5..2.5
    nil..nil
    (1..9).step(2)
    (9..).step(-2**62).lazy.take(2)
    (2..0).step(-2**63)
    [1, 2].each
    [1, 2].each + [3]
    Enumerator.product([1], [2, 3])
    Enumerator.new { it << 1 << 2 }
    /(?<a>l)(x)?|/
    /\xFF/n
    "héllo".match(/(?<a>l)(x)?/)
    Time.at(0)
    Time.at(2**62, in: "-09:30")
    Date.new(2000, 2, 29)
    DateTime.new(-4712, 1, 1)
    Struct.new(:a, :b).new(1, 2)
    Struct.new(:a)
    Data.define(:a).new(1)
    Data.define(:a)
    Object.new
    BasicObject.new
    Class.new
    Module.new
    Object.new.singleton_class
    proc { |a, b| a }
    ->(a, k: 1) { a }
    :size.to_proc
    1.method(:+)
    String.instance_method(:size)
    Object.new.instance_eval { binding }
    RuntimeError.new("x")
    Encoding::UTF_16LE
    Encoding::Converter.new("UTF-8", "UTF-16BE")
    Random.new(1)
    IO::Buffer.new(16)
    IO::Buffer.new(16).then { |whole| whole.slice(4, 8).tap { whole.resize(2) } }
    BigDecimal("-1.5")
    BigDecimal("1e1000000000")
    BigDecimal("NaN")
    Zlib::Deflate.new
    Zlib::Inflate.new
    Zlib::GzipReader.new(StringIO.new(Zlib.gzip("one\né")))
    Zlib::GzipWriter.new(StringIO.new)
    RubyVM::InstructionSequence.compile("1 + 1")
    TracePoint.new(:class) {}
    $stdin.dup
    $stdout.dup
    StringIO.new(+"one\ntwo é")
    StringIO.new(+"ab").tap { it.pos = 9 }
    StringScanner.new(+"one é").tap { it.scan(/(o)ne/) }
    StringScanner.new(+"one é").tap { it.scan(/(o)ne/); it.string.clear }
    Fiber.new {}
    Thread.new {}.join
    Queue.new([1]).close
    Mutex.new
    caller_locations(0)[0]
    Meddler.new(r)
    Meddler.new(r)
    Meddler.new(r)
    Liar.new
  LIST
  VALUES = NUMBERS + STRINGS + OTHERS
  BLOCKS = ["", "", "", " { |x| x }", " { nil }", " { -1 }", " { Sweep.empty(r); 1 }", " { Liar.new }", " { break }"].freeze
  KEYWORDS = %w[chomp exception half in by to encoding capacity random invalid replace timeout offset buffer base
                freeze precision step].freeze

  # These wait or run for ever by design, or would change the sweep's own world.
  SKIPPED = %i[sleep loop stop exit exit! abort fork daemon set_trace_func trace stress= default_external=
               default_internal= pass kill terminate].freeze
  UNFIT = %i[Sweep Meddler Liar].freeze

  def self.empty(victim)
    case victim
    when Array, String, Hash, Set then victim.clear
    when StringIO, StringScanner then victim.string.clear
    end
  end

  def self.modules(outer = Object, seen = {}.compare_by_identity)
    (outer.constants(false) - UNFIT).sort.each do |name|
      next if outer.autoload?(name) || outer == Errno
      inner = outer.const_get(name)
      next unless Module === inner && !seen[inner]
      seen[inner] = true
      modules(inner, seen)
    end
    seen.keys.select(&:name)
  end

  # Pairs of a receiver's source and the names of its methods. Those that all objects share are tried on a few.
  def self.targets
    receivers = VALUES.uniq + modules.grep(Class).map { "#{it}.allocate" }
    instances = receivers.filter_map do |source|
      value = eval("r = nil; (#{source})")
      names = value.methods + value.private_methods.grep(/\Ainitialize/)
      names -= Object.instance_methods.select { Object <= value.method(it).owner rescue true } - %i[dup clone]
      [source, names]
    rescue StandardError
      nil
    end
    singletons = modules.map { [it.name, it.singleton_methods(false) + (Class === it ? [:new] : [])] }
    (instances + singletons + [["Object.new", Object.instance_methods]])
      .map { |source, names| [source, (names - SKIPPED).uniq.sort] }
  end

  def self.calls
    targets.flat_map do |source, names|
      receiver = eval("r = nil; (#{source})")
      names.map { { receiver: source, name: it.inspect, arity: (receiver.method(it).arity rescue -1) } }
    end
  end

  def self.choices = { values: [NUMBERS, NUMBERS, STRINGS, STRINGS, OTHERS, OTHERS], blocks: BLOCKS, keywords: KEYWORDS }
end
