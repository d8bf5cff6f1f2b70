# The Ruby half of the fuzz targets: their seeds, and what to do with an input.
$VERBOSE = nil
%w[date bigdecimal].each { require it }

Point = Struct.new(:x, :y)
Size = Data.define(:width)
Text = Class.new(String)
List = Class.new(Array)
Table = Class.new(Hash)
Mark = Module.new

class Plain
  def initialize = (@a, @b = 1, self)
end

class Dumped
  def _dump(_depth) = "dumped"
  def self._load(_text) = new
end

class Marshalled
  def marshal_dump = [1, "two"]
  def marshal_load(parts) = @parts = parts
end

def marshal_seeds
  shared = +"shared"
  [
    [nil, true, false, 0, -124, 300, 2**31, -2**70], [1.5, -0.0, Float::NAN, 1e300], [2r / 3, Complex(1, 2.5)],
    [:a, :a, :é], ["é", "\xFF".b, "a".encode("UTF-16LE")], [shared, shared], [].tap { it << it }, /a(?<b>c)/mi,
    { a: 1, "b" => [2] }, Hash.new(1), { a: 1 }.compare_by_identity, Hash.ruby2_keywords_hash({ k: 1 }), Set[1, [2]],
    1..2, ("a"...), Point.new(1, 2), Size.new(3), Text.new("t"), List[1], Table[1, 2], Plain.new, Plain.new.extend(Mark),
    Dumped.new, Marshalled.new, [String, Kernel, File::Stat], Time.at(1, 5, :nsec, in: "+09:00"), Time.utc(2**40),
    RuntimeError.new("x").tap { it.set_backtrace(["a:1"]) }, KeyError.new("k", key: 1), NameError.new("n", :n),
    Errno::ENOENT.new, Date.new(2000, 2, 29), DateTime.new(1, 2, 3, 4), BigDecimal("-1.5e9")
  ].map { [Marshal.dump(it)] }
end

def attempt
  yield
rescue StandardError, NoMemoryError, SystemStackError
  nil
end

# What has loaded may be half made, so it is also put to use.
def try_marshal(data)
  attempt { Marshal.load(data, :itself.to_proc, freeze: true) }
  value = attempt { Marshal.load(data) }
  %i[inspect to_s hash dup].each { |name| attempt { value.__send__(name) } }
  attempt { value == Marshal.load(Marshal.dump(value)) }
  nil
end

def template_seeds
  ["a3 A* Z2", "b5B*h3H*", "cCs<S>i!l_qQjJ", "nNvV", "U*", "w2", "dDfFeEgG", "m0 m u M", "x2X@5 # note\nC", "p P2",
   "%d %+05x %#o %-8b", "%.3f %e %10.2g %a", "%s %p %c %%", "%1$*2$d", "%<a>5.1f %{b}", "% .*B",
   "%Y-%m-%d %H:%M:%S.%3N", "%^a %-10B %_5j %::z %Ey %s %G%V"].flat_map do |template|
    [[template, "YWJj\n=41 é\xFF\0\x81\x01 and some more bytes for the wide directives", -300], [template, "12.5", 7]]
  end
end

def try_template(template, data, number)
  float = [number].pack("q").unpack1("d")
  fields = attempt { data.unpack(template) }
  attempt { data.unpack1(template, offset: number % 8) }
  attempt { fields.pack(template, buffer: data.dup) }
  [number, number**3, float, number / 7r, data].each do |value|
    attempt { Array.new(8, value).pack(template) }
    attempt { format(template, value, number % 50, value, value) }
    attempt { format(template.b, a: value, b: data) }
  end
  attempt { Time.at(number / 7r, in: "-03:30").strftime(template) }
  nil
end
