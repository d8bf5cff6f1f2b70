# frozen_string_literal: true

module FileUtils
  # What the commands share: reading their operands, and showing themselves on a stream.
  # These methods end up in any object that includes FileUtils, so their names have a prefix.
  module StreamUtils_
    private

    def fu_output_message(message) = (@fileutils_output || $stdout).puts("#{@fileutils_label}#{message}")

    def fu_command(verbose, noop, *words)
      fu_output_message(words.flatten.compact.join(" ")) if verbose
      yield unless noop
    end

    def fu_each(verbose, noop, words, list, &)
      paths = Tree.paths(list)
      fu_command(verbose, noop, words, paths) { paths.each(&) }
    end

    # Yields each source with its target, which lies inside target if that is a directory.
    def fu_pairs(verbose, noop, words, source, target, into: true, create: false, distinct: true)
      sources = Tree.paths(source)
      target = File.path(target)
      fu_command(verbose, noop, words, sources, target) do
        raise ArgumentError, "extra target #{sources}" if !into && sources.size > 1

        into &&= source.respond_to?(:to_ary) || File.directory?(target) || (create && target.end_with?("/"))
        Tree.make_path(into ? target : File.dirname(target), nil) if create
        results = sources.map do |from|
          to = into ? File.join(target, File.basename(from)) : target
          Tree.check_distinct(from, to) if distinct
          yield from, to
        end
        source.respond_to?(:to_ary) ? source.to_ary : results.first
      end
    end
  end
end
