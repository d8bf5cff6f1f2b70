require "ripper"

<<~'PROGRAMS'.split("\n\n").each do |source|
  expect { account.pay(-5, note: "é #{x}") }.to change { total }.by 1 # why

  class A < B::C
    def self.f(a, b = 1, *c, d:, **e, &g) = a&.b[1] += 2
  end

  items.each do |(k, v), i|
    next unless k =~ /a#{v}/i
    x, *y = :s, %w[a b], ?c
  rescue Error => e
    log(*e, 1.5)
  end

  case v
  in { a: Integer | nil => n } then ->(z) { z }
  else puts(<<-TEXT)
    hi
  TEXT
  end
PROGRAMS
  p Ripper.sexp(source), Ripper.lex(source)
end
p Ripper.sexp("1 +"), Ripper.tokenize("a = 1\r\n")
