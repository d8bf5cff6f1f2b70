# Watch the CREF chain, and jump to "Singleton class": def goes where the CREF says, whatever self is.
class Note
  def plain = 1
  def self.classwide = 2
end

note = Note.new
Note.class_eval { def shared = 3 }
note.instance_eval do
  puts self.class
  def own = 4
end

p Note.instance_methods(false).sort, Note.singleton_methods, note.singleton_methods
