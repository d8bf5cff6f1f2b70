# frozen_string_literal: true

class Ripper
  # Covers a source with tokens: those of the lexer, the parts of literals from the tree, and the space between.
  class Tokens
    OPENERS = {
      /\A<</ => :heredoc_beg, /\A(:|%s)/ => :symbeg, %r{\A(/|%r)} => :regexp_beg, /\A(`|%x)/ => :backtick,
      /\A%w/ => :qwords_beg, /\A%W/ => :words_beg, /\A%i/ => :qsymbols_beg, /\A%I/ => :symbols_beg, // => :tstring_beg
    }.freeze
    FILLER = /(\r?\n)|(#.*\n?)|([ \t\f\v\r]+|\\\r?\n)|(^=begin(?m:.*?)^=end.*\n?)|(__END__\r?\n?)(?m:.*)|\xEF\xBB\xBF/n
    FILLER_KINDS = %i[ignored_nl comment sp embdoc __end__].freeze

    def initialize(source, program, tokens)
      @source = source
      @found = {} # the start of each token => its end and kind
      tokens.reduce(nil) { |before, token| add_token(token, before) }
      pending = [program]
      while (node = pending.pop)
        add_parts(node)
        pending.concat(node.values.flatten(1).grep(Hash))
      end
    end

    def to_a
      list = []
      done = 0
      @found.sort.each do |start, (finish, kind)|
        next if start < done

        fill(list, done, start)
        done = finish
        next list.last[2] += @source[[start, finish]] if kind == :nl && list.last&.[](1) == :on_comment && !list.last[2].end_with?("\n")

        list << entry([start, finish], kind)
      end
      fill(list, done, @source.size)
      list
    end

    private

    def entry(span, kind) = [@source.position(span.first), :"on_#{kind}", @source[span], nil]
    def add(span, kind) = span && span.first < span.last && (@found[span.first] = [span.last, kind])

    def fill(list, start, finish)
      @source[[start, finish]].b.scan(FILLER) do |groups|
        group = groups.index { it } or next
        list << entry(Regexp.last_match.byteoffset(group + 1).map { it + start }, FILLER_KINDS[group])
      end
    end

    def add_token(token, before)
      start, finish = token[:span]
      text = @source[token[:span]]
      if token[:opens_literal]
        add([start, finish], OPENERS.find { |pattern, _| pattern.match?(text) }.last)
      elsif text.match?(/\A:[^:]/)
        add([start, start + 1], :symbeg)
        add([start + 1, finish], @source.kind(text[1..]))
      elsif text == "\n" && @source[[start - 1, finish]] == "\r\n"
        add([start - 1, finish], :nl)
      else
        add([start, finish], @source.kind(text, keyword: token[:keyword] && !%w[. &.].include?(before)))
      end
      text
    end

    def add_parts(node)
      opening, closing = node.values_at(:opening_loc, :closing_loc)
      case node[:type]
      when :embedded_statements then add(opening, :embexpr_beg) && add(closing, :embexpr_end)
      when :embedded_variable then add(node[:operator_loc], :embvar)
      when :lambda then add(opening, :tlambeg) if @source[opening] == "{"
      when :array then add_words(node) if opening && @source[opening] != "["
      when /string|symbol|regular_expression|match_last_line/
        delimited = opening && closing
        add(node[:content_loc] || ([opening.last, closing.first] if delimited && !node[:parts]), :tstring_content) if delimited || !opening
        add_closer(opening, closing) if delimited
      end
    end

    def add_closer(opening, closing)
      kind = { heredoc_beg: :heredoc_end, regexp_beg: :regexp_end }[@found[opening.first]&.last]
      add(closing, kind || (@source[closing].end_with?("\":", "':") ? :label_end : :tstring_end))
    end

    def add_words(node)
      [node[:opening_loc], *node[:elements].map { it[:loc] }, node[:closing_loc]].each_cons(2) { |a, b| add([a.last, b.first], :words_sep) }
      node[:elements].each { add(it[:loc], :tstring_content) if it[:type] == :symbol }
      add(node[:closing_loc], :tstring_end)
    end
  end
end
