require_relative "scratch"

ENV.replace("A" => "1", "B" => "2")
ENV["C"] = "3"
p ENV, ENV.to_s, ENV["A"].frozen?, ENV.keys, ENV.key("2"), ENV.slice("A", "Z"), ENV.values_at("B", "Z"), ENV.map { |k, v| k + v }
p ENV.fetch("Z", 0), ENV.delete("A"), ENV.merge!("B" => "x") { |_, old, new| old + new }.to_h, ENV.reject! { false }
p ENV.keep_if { |name, _| name == "B" }.to_a, `echo $B`
show { ENV.fetch("Z") }
show { ENV["a=b"] = "c" }
show { ENV["a"] = "\0" }
show { ENV[:a] }
show { ENV.dup }
