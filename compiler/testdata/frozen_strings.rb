# frozen_string_literal: true
p "a", "a" "b", "a#{"b"}", "a#{b}", ["a", "b"], {"a" => "b"}, "a".."b", __FILE__
def m(k: "a") = k
p 1 if "a"
