class A; end
class A::B < C
  x = 1
  def m; end
  def self.n = 1
  class << self
    def o; end
  end
rescue
  retry
end
p(module ::M; 1; end)
p(def a.m; end)
alias a b
alias :"a#{1}" :b
alias $a $b
alias $m $&
undef a, :b
BEGIN { p 1 }
END { p 2 }
END { }
