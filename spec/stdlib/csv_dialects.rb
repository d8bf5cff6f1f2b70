require "csv"

def attempt = p((yield rescue $!.message))
# Only gets is asked of a source, and its chunks may end anywhere.
class Chunks
  def initialize(text, size) = @chunks = text.b.scan(/.{1,#{size}}/m).map { it.force_encoding(text.encoding) }
  def gets(_separator, _limit) = @chunks.shift
end
[1, 2, 5].each { |size| p CSV.new(Chunks.new(%(a,"b\r\n""c"""\r\n\r\n,d\r\n), size)).read }

# The second byte of ポ is "|" in Shift_JIS.
sjis = "ポ|表\n".encode("Shift_JIS")
p CSV.parse(sjis, col_sep: "|"), CSV.generate_line(["ポ".encode("Shift_JIS"), "a|b"], col_sep: "|").b
p CSV.parse(%(a,"b\nc"\n).encode("UTF-16BE")), ["a,", nil].map { it&.encode("UTF-16LE") }.to_csv

options = [{}, { strip: true }, { liberal_parsing: true }, { liberal_parsing: { backslash_quote: true, double_quote_outside_quote: true } },
           { quote_char: nil }, { skip_lines: "b" }, { max_field_size: 2 }]
[%( "a" , b ), %(""a"",\\"b), %("a\\"b"), "a\nb\r\n", %("abc), "a\n\xFF"].product(options) { |text, given| attempt { CSV.parse(text, **given) } }

table = Marshal.load(Marshal.dump(CSV.parse("a,b\n1,2\n", headers: true)))
p Marshal.dump(table), table["b"], table.first.to_h
