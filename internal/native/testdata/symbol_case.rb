# A case on Symbols compares pointers, and a clause that has never run is not compiled.
def subject(kind)
  case kind
  when :small then 1
  when :large then 2
  else raise "never"
  end
end
200.times { method(:subject).call(:small) + method(:subject).call(:large) }
