# const_get reaches a private constant anywhere in a path, as Active Record's join models need.
class Outer
  class Hidden
    INNER = 1
    private_constant :INNER
  end
  private_constant :Hidden
end

p Object.const_get("Outer::Hidden"), Object.const_get("Outer::Hidden::INNER"), Outer.const_get("Hidden::INNER", false)
p Object.const_defined?("Outer::Hidden::INNER")
p((Outer::Hidden rescue $!.message))
