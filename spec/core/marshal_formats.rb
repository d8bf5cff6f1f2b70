# Marshal writes CRuby's bytes, and reads them back.
module Tagged; end
Point = Struct.new(:x, :y)
Size = Data.define(:width)
class Note < String; end
class Plain
  def initialize = (@a, @me = 1, self)
end
class Packed
  def marshal_dump = [1, :a]
  def marshal_load(data) = (@data = data)
end
class Flat
  def _dump(_) = "é"
  def self._load(text) = [text, text.encoding]
end

shared = +"twice"
[
  nil, true, 0, 122, 123, -123, -124, 255, 256, -256, -257, 2**30 - 1, 2**30, -2**30, -2**30 - 1, 2**64, -2**70,
  0.0, -0.0, 1.5, 100.0, 1e-4, 1e-5, 1.25e20, Float::INFINITY, [0.5, 0.5], 3r / 4, 1 + 2i,
  :a, [:a, :a], :é, "é".encode("ISO-8859-1").to_sym, "", "\xff".b, "a".encode("US-ASCII"), ["a".encode("EUC-JP"), "b".encode("EUC-JP")],
  [shared, shared], Note.new("n"), "x".dup.extend(Tagged), [].tap { it << it }, [1].tap { it.instance_variable_set(:@v, 2) },
  {a: 1}, Hash.new(7), {1 => 2}.compare_by_identity, Hash.ruby2_keywords_hash({k: 1}), Set[1, :b], 1..2, ("a"...), /a.b/mi, /é/,
  Point.new(1, [2]), Size.new(3), String, Comparable, File::Stat, Encoding::UTF_8, Time.utc(2020, 1, 2, 3, 4, 5),
  KeyError.new("gone", receiver: 1, key: 2), SystemExit.new(3), Flat.new
].each do |value|
  data = Marshal.dump(value)
  puts "#{data.dump[9..-2]}  #{Marshal.load(data).inspect.dump}"
end

plain = Marshal.load(Marshal.dump(Plain.new))
p plain.instance_variable_get(:@me).equal?(plain)
p Marshal.load(Marshal.dump(Packed.new)).instance_variable_get(:@data)
p Marshal.load(Marshal.dump([1..2, Size.new(1), Point.new])).map(&:frozen?)
p Marshal.load(Marshal.dump([+"a", +"a", {b: []}]), freeze: true).then { [it[0].equal?(it[1]), it[2][:b].frozen?] }
p Marshal.load(Marshal.dump([1, [2]]), -> { Integer === it ? it * 10 : it })

IO.pipe do |reader, writer|
  Marshal.dump("first", writer)
  Marshal.dump(2, writer)
  writer << "rest"
  writer.close
  p Marshal.load(reader), Marshal.load(reader), reader.read
end
