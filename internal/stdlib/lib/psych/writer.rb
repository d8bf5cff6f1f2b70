# frozen_string_literal: true

module Psych
  # Lays nodes out as text, with libyaml's choices of quoting, indentation and folding.
  class Writer
    Scalar = Nodes::Scalar
    UNPRINTABLE = /[^\n -~\u0085\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/
    NOT_PLAIN = /\A(?:---|\.\.\.|[ #,\[\]{}&*!|>'"%@`]|[-?](?: |\z))|:(?: |\z)| #| \z|[\n\u0085\u2028\u2029]/
    NOT_PLAIN_IN_FLOW = /[,?\[\]{}:]/
    ESCAPED = /[^ !#-\[\]-~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/
    ESCAPES = "\0\a\b\t\n\v\f\r\e\"\\\u0085\u2028\u2029".chars.zip('0abtnvfre"\\NLP'.chars).to_h.freeze
    private_constant(*constants)

    def initialize(options)
      @step = (2..9).cover?(options[:indentation]) ? options[:indentation] : 2
      @width = options[:line_width] || 80
      @width = @width.negative? ? Float::INFINITY : 80 if @width <= 2 * @step
      @out = +""
      @column = 0
      @flow = false
      @spaced = true # nothing needs to be put before the next token
      @fresh = true # the line has only indentation and entry markers so far
    end

    def stream(node)
      raise "expected STREAM-START" unless node.stream?

      node.children.each_with_index { |child, i| document(child, i.zero?) }
      @out
    end

    private

    def put(text)
      @out << text
      @column += text.length
      @spaced = @fresh = false
    end

    def token(text)
      put(" ") unless @spaced
      put(text)
    end

    def newline
      @out << "\n"
      @column = 0
      @spaced = @fresh = true
    end

    def move_to(indent)
      newline if !@fresh || @column > indent || (@column == indent && !@spaced)
      put(" " * (indent - @column)) if indent > @column
      @spaced = @fresh = true
    end

    def marker(text, indent)
      move_to(indent)
      put(text)
      @fresh = true
    end

    def document(node, first)
      directives = node.tag_directives.map { |pair| "%TAG #{pair.join(" ")}\n" }
      directives.unshift("%YAML #{node.version.join(".")}\n") unless node.version.empty?
      @out << directives.join
      token("---") unless node.implicit && first && directives.empty?
      @open_ended = false
      write(node.root, nil)
      move_to(0)
      @out << "...\n" if !node.implicit_end || @open_ended
    end

    # outer is the indentation of the collection that node is in, and role is :key, :value or nil.
    def write(node, outer, role = nil)
      @open_ended = false
      return token(role == :key ? "*#{node.anchor} " : "*#{node.anchor}") if node.alias?

      token("&#{node.anchor}") if node.anchor
      return scalar(node, (outer || 0) + @step, role == :key) if node.scalar?

      tag(node.tag) if node.tag && !node.implicit
      return flow(node, (outer || 0) + @step) if @flow || node.style == Nodes::Mapping::FLOW || node.children.empty?

      indent = outer ? outer + @step : 0
      node.mapping? ? block_mapping(node, indent) : block_sequence(node, role == :value && !@fresh ? outer : indent)
    end

    def tag(name)
      name = name.sub(/\Atag:yaml\.org,2002:/, "!!")
      token(name.start_with?("!") ? name : "!<#{name}>")
    end

    def block_sequence(node, indent)
      node.children.each do |child|
        marker("-", indent)
        write(child, indent)
      end
    end

    def block_mapping(node, indent)
      node.children.each_slice(2) do |key, value|
        if simple_key?(key)
          move_to(indent)
          write(key, indent, :key)
          put(":")
        else
          marker("?", indent)
          write(key, indent, :value)
          marker(":", indent)
        end
        write(value, indent, :value)
      end
    end

    def simple_key?(node) = node.scalar? ? node.value.bytesize <= 128 && !node.value.include?("\n") : node.alias? || node.children.empty?

    def flow(node, indent)
      was_flow, @flow = @flow, true
      token(node.mapping? ? "{" : "[")
      @spaced = true
      node.children.each_slice(node.mapping? ? 2 : 1).with_index do |(key, value), i|
        put(",") if i.positive?
        move_to(indent) if @column > @width
        token("?") if value && !simple_key?(key)
        write(key, indent, value && simple_key?(key) ? :key : nil)
        next unless value

        simple_key?(key) ? put(":") : token(":")
        write(value, indent)
      end
      put(node.mapping? ? "}" : "]")
      @flow = was_flow
    end

    def scalar(node, indent, key)
      text = node.value.ascii_only? ? node.value : node.value.encode(Encoding::UTF_8)
      explicit = node.tag && !node.plain && !node.quoted
      style = choose_style(text, node.style, key, explicit || node.plain)
      tag(explicit ? node.tag : "!") if explicit || (!node.quoted && style != Scalar::PLAIN)
      case style
      when Scalar::PLAIN then plain(text, indent, key)
      when Scalar::SINGLE_QUOTED then single_quoted(text, indent, key)
      when Scalar::DOUBLE_QUOTED then double_quoted(text, indent, key)
      else block_scalar(text, indent, style == Scalar::FOLDED)
      end
    end

    def choose_style(text, wanted, key, may_be_plain)
      return Scalar::DOUBLE_QUOTED if wanted == Scalar::DOUBLE_QUOTED || text.match?(UNPRINTABLE) || text.include?(" \n")
      return @flow || key || text.empty? || text.end_with?(" ") ? Scalar::DOUBLE_QUOTED : wanted if wanted >= Scalar::LITERAL

      if wanted <= Scalar::PLAIN && may_be_plain && !text.match?(NOT_PLAIN)
        return Scalar::PLAIN unless text.empty? ? @flow || key : @flow && text.match?(NOT_PLAIN_IN_FLOW)
      end
      text.include?("\n ") ? Scalar::DOUBLE_QUOTED : Scalar::SINGLE_QUOTED
    end

    # Writes text, with a line break in place of a single space once the line is too long.
    def fill(text, indent, key)
      return put(text) if key || @column + text.length <= @width

      text.split(/(?<=[^ ]) (?=[^ ])/).each_with_index do |word, i|
        @column > @width ? move_to(indent) : put(" ") if i.positive?
        put(word)
      end
    end

    def plain(text, indent, key)
      return if text.empty?

      token("")
      fill(text, indent, key)
    end

    def single_quoted(text, indent, key)
      token("'")
      text.gsub("'", "''").split(/(\n+)/).each do |part|
        next fill(part, indent, key) unless part.start_with?("\n")

        (part.size + 1).times { newline }
        move_to(indent)
      end
      put("'")
    end

    def double_quoted(text, indent, key)
      token('"')
      words = text.gsub(ESCAPED) { |char| escape(char) }.split(/(?<=[^ ]) (?!\z)/, -1)
      words.each_with_index do |word, i|
        if i.positive? && @column > @width && !key
          move_to(indent)
          put("\\") if word.start_with?(" ") || word.empty?
        elsif i.positive? then put(" ")
        end
        put(word)
      end
      put('"')
    end

    def escape(char)
      return "\\#{ESCAPES[char]}" if ESCAPES.key?(char)

      format(["\\x%02X", "\\u%04X", "\\U%08X"][[0xff, 0xffff].count { |limit| char.ord > limit }], char.ord)
    end

    def block_scalar(text, indent, folded)
      keep = text == "\n" || text.end_with?("\n\n")
      token("#{folded ? ">" : "|"}#{@step if text.start_with?(" ", "\n")}#{"+" if keep}#{"-" unless text.end_with?("\n")}")
      newline
      text = text.gsub(/^[^ \n].*\n(?=\n*[^ \n])/) { |line| "#{line}\n" } if folded
      text.each_line do |line|
        unless line == "\n"
          move_to(indent)
          fill(line.chomp, indent, !folded || line.start_with?(" "))
        end
        newline if line.end_with?("\n")
      end
      @open_ended = keep
    end
  end
end
