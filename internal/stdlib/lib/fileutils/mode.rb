# frozen_string_literal: true

module FileUtils
  # Permissions and owners, as chmod and chown write them.
  module Mode
    CLASSES = { "u" => 0o4700, "g" => 0o2070, "o" => 0o1007, "a" => 0o7777 }.freeze
    RIGHTS = { "r" => 0o444, "w" => 0o222, "x" => 0o111, "s" => 0o6000, "t" => 0o1000 }.freeze
    SHIFTS = { "u" => 6, "g" => 3, "o" => 0 }.freeze

    module_function

    def show(mode) = mode.is_a?(String) ? mode : mode.to_s(8)
    def show_owner(user, group) = group ? "#{user}:#{group}" : user || ":"
    def change(mode, path) = File.symlink?(path) || File.chmod(apply(mode, path), path)

    # Returns the bits that path gets from a number, or from clauses such as "u+x,go=r".
    def apply(mode, path)
      return mode unless mode.is_a?(String)

      stat = File.stat(path)
      mode.split(",").reduce(stat.mode & 0o7777) do |bits, clause|
        who, *changes = clause.split(/(?=[-+=])/).then { it.first&.match?(/\A[-+=]/) ? ["a", *it] : it }
        raise ArgumentError, "invalid file mode: #{mode}" if changes.empty?

        mask = who.chars.map { CLASSES[it] or raise ArgumentError, "invalid 'who' symbol in file mode: #{it}" }.reduce(:|)
        changes.reduce(bits) { |now, change| edit(now, change[0], mask, mask & rights(change[1..], now, stat)) }
      end
    end

    def edit(bits, operator, mask, chosen)
      return bits & ~chosen if operator == "-"

      (operator == "=" ? bits & ~mask : bits) | chosen
    end

    def rights(letters, bits, stat)
      letters.chars.map do |letter|
        next stat.directory? ? 0o111 : 0 if letter == "X"
        next ((bits >> SHIFTS[letter]) & 7) * 0o111 if SHIFTS.key?(letter)

        RIGHTS[letter] or raise ArgumentError, "invalid 'perm' symbol in file mode: #{letter}"
      end.reduce(0, :|)
    end

    def ids(user, group)
      require "etc"
      [id(user) { Etc.getpwnam(it).uid }, id(group) { Etc.getgrnam(it).gid }]
    end

    def id(name) = name.is_a?(String) ? Integer(name, 10, exception: false) || yield(name) : name
  end
end
