# Requires a library, and prints constants and public methods, one to a line. With a second argument, these are just
# the ones that the library has added, each where it is defined. Without, they are all that there are, inherited or not.
ADDED = ARGV.size > 1
LOADERS = %i[Gem Bundler DidYouMean ErrorHighlight SyntaxSuggest].freeze # looking into these would load every library

def survey(scope = Object, path = "Object", names = [])
  names.concat(scope.public_instance_methods(!ADDED).map { "#{path}##{it}" })
  names.concat(scope.singleton_class.public_instance_methods(!ADDED).map { "#{path}.#{it}" })
  (Module.instance_method(:constants).bind_call(scope, !ADDED && scope != Object) - LOADERS).sort.each do |name|
    next if ADDED && scope == Object && scope.autoload?(name)

    names << (full = scope == Object ? name.to_s : "#{path}::#{name}")
    value = scope.const_get(name)
    survey(value, full, names) if Module === value && value != Object && inside?(value, full)
  rescue ScriptError, StandardError
    next # an autoload of something optional
  end
  names
end

# A second name for a class is followed only where all names are wanted, and not for ever.
def inside?(scope, path) = Module.instance_method(:name).bind_call(scope) == path || (!ADDED && path.count(":") <= 4)

$VERBOSE = nil
before = ADDED ? survey : []
require ARGV[0]
puts survey - before
