class Misspelled < StandardError
  include DidYouMean::Correctable

  def corrections = message == "broken" ? raise("no list") : message.chars
end

[{}, { highlight: false }, { did_you_mean: false }].each do |options|
  ["ab", "", "broken"].each { |message| p Misspelled.new(message).detailed_message(**options) }
end

Checker = Struct.new(:error) { def corrections = [error.message.reverse] }
class Backwards < StandardError; end
DidYouMean.correct_error(Backwards, Checker)
p Backwards.new("ab").spell_checker.class, Backwards.new("ab").detailed_message
