$VERBOSE = true
def Warning.warn(message, **) = puts(message[/warning: .*/].sub(/ defined at .*/, ""))

# A built-in with two names is not lost when one of them is redefined.
class Array
  def to_s = inspect
end

# A block is taken to be duck typing if any namesake uses one, even a namesake that is never defined.
eval <<~RUBY
  if RUBY_VERSION
    def check = nil
  else
    def check = yield
  end
  def ignore = nil
  check { 1 }
  ignore { 1 }
RUBY
