%w[bigdecimal csv date json json/generic_object optparse yaml].each { require it }
require_relative "fixture"

def rescued
  yield
rescue StandardError => e
  e.tap { it.set_backtrace([]) }
end

o = fixture do
  table = CSV.parse("a,b,a\n1,2,3\n4,,6\n", headers: true)
  {
    row: table[0], header_row: CSV::Row.new(%w[x y], %w[x y], true), table:, by_col: table.by_col,
    empty_table: CSV.parse("a,b\n", headers: true), field_info: CSV::FieldInfo.new(0, 1, "a", false),
    csv_error: rescued { CSV.parse("a\n\"b") },
    decimals: %w[1.25 -0 NaN -Infinity 1e-30].map { BigDecimal(it) },
    dates: [Date.new(2024, 2, 29), Date.new(1500, 1, 1, Date::JULIAN), DateTime.new(2024, 1, 2, 3, 4, 5.5r, "+09:30")],
    infinity: Date::Infinity.new(-1),
    generic: JSON::GenericObject.new(a: 1), fragment: JSON::Fragment.new("[1]"), json_error: rescued { JSON.parse("[1,\n x]") },
    state: JSON::State.new(indent: " ", array_nl: "\n"), json_coder: JSON::Coder.new(symbolize_names: true),
    option_error: OptionParser::InvalidOption.new("--nope"),
    stream: YAML.parse_stream("a: &x [1, 'b']\nc: *x\n"), set: Psych::Set["a", nil], omap: Psych::Omap["b", 1],
    coder: Psych::Coder.new("!t").tap { it["k"] = 1 }, yaml_error: rescued { YAML.load("a: [") },
    scanner: Psych::ScalarScanner.new(Psych::ClassLoader.new, strict_integer: true), parser: Psych::Parser.new
  }
end

p o[:row].to_a, o[:row]["a", 1], o[:row].field_row?, o[:header_row].header_row?, (o[:row].dup << %w[z 9]).to_csv
p o[:table].to_csv, o[:table]["b"], o[:table].mode, o[:by_col][1], o[:empty_table].headers, o[:field_info].to_a
p o[:csv_error].message, o[:csv_error].line_number
p o[:decimals], o[:decimals][0] * 4, o[:dates].map { (it + 1).to_s }, o[:infinity] < 0
p o[:generic].a, JSON.generate([o[:fragment]]), o[:json_error].line
p o[:state].generate([1]), o[:json_coder].load('{"a":1}'), o[:json_coder].dump([1])
p o[:option_error].message, o[:option_error].args
p o[:stream].to_ruby, o[:stream].to_yaml, o[:set].to_yaml, o[:omap].to_a, o[:coder].map, o[:yaml_error].line
p o[:scanner].tokenize("1,000"), o[:parser].parse("a").class
