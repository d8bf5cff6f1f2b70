# Calls each method that has to do with the operating system, and gives the names of those that are never refused.
require "pathname"

shapes = [[], ["x"], ["x", "y"], [0], [0, "x"], [0, 0], ["x", 0], [0, 0, "x"], [0, 0, 0],
          ["USR1", "DEFAULT"], [{ "x" => "y" }], [nil, nil, "x"], [:CORE], ["e", "x"], [[]]]
subjects = [File, Dir, IO, FileTest, Process, Process::Sys, Process::UID, Process::GID, Process::Status, Signal, ENV].map { [it, it.singleton_methods] }
subjects << [File::Stat, [:new]] << [Pathname("x"), Pathname.instance_methods(false)] << [Pathname, Pathname.singleton_methods]
subjects << [Kernel, %i[` exec exit! fork load open spawn syscall system test trap]]

subjects.flat_map do |subject, names|
  names.reject do |name|
    shapes.any? do |args|
      next if name == :select && args.flatten.empty? # it would wait for ever

      subject.public_send(name, *args) { "" }
      false
    rescue SecurityError, NotImplementedError
      true
    rescue Exception # rubocop:disable Lint/RescueException
      false
    end
  end.map { |name| "#{subject.is_a?(Pathname) ? "Pathname#" : "#{subject}."}#{name}" }
end.sort
