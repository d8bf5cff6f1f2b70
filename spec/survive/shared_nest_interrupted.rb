# A nest whose parts are shared has 2**60 leaves, so only an interrupt can end these.
require "timeout"
def nest = 60.times.inject([]) { |inner, _| [inner, inner] }
def table = 60.times.inject({}) { |inner, _| { a: inner, b: inner } }
[-> { nest.hash }, -> { nest == nest }, -> { nest.eql?(nest) }, -> { nest <=> nest }, -> { table.hash }, -> { table == table }].each do |work|
  p((Timeout.timeout(0.01) { work.call } rescue $!.class))
end
