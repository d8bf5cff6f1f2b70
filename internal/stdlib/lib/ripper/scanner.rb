# frozen_string_literal: true

class Ripper
  # start and finish are byte offsets. See syntax.Token for separates and indent.
  Token = Struct.new(:event, :text, :line, :column, :state, :start, :finish, :separates, :indent, :index, :value)

  # Sends the tokens of a source to a Ripper, in the order of reading, and keeps what it answers.
  class Scanner
    Fault = Struct.new(:event, :message, :token, :index)
    SPACE = %i[on_sp on_nl on_ignored_nl on_semicolon on_comment on_embdoc_beg on_embdoc on_embdoc_end].to_set.freeze
    SETTING = /([^\s'":;]+)\s*:\s*(?:"((?:\\.|[^"])*)"|([^\s";]+))/n

    attr_reader :filename, :encoding, :current, :failed, :end_seen, :tokens, :fault

    def initialize(ripper, source, filename, first_line)
      @ripper = ripper
      @source = source
      @filename = filename
      @first_line = first_line
      @encoding = source.is_a?(String) ? source.encoding : Encoding::UTF_8
      @failed = @end_seen = false
    end

    # Sends every token. If the source is valid, the block gets the tree first, and may have them sent bit by bit.
    def run(tree: true)
      return if @tokens

      program = read(tree)
      result = yield program if program
      send_through(@tokens.size - 1)
      send_fault if @fault && !@failed
      result
    ensure
      @current = nil
    end

    def fire(...) = @ripper.__send__(...)

    # Sends the tokens up to the one at index.
    def send_through(index)
      while @sent <= index
        send_fault if @fault&.index == @sent
        send_token(@tokens[@sent])
        @sent += 1
      end
    end

    def starting_at(offset) = (@starts ||= @tokens.to_h { [it.start, it] })[offset]
    def ending_at(offset) = (@ends ||= @tokens.to_h { [it.finish, it] })[offset]

    # The nearest token in a direction (1 or -1) that is not space, a comment or a separator.
    def beside(token, direction)
      index = token.index + direction
      index += direction while index >= 0 && SPACE.include?(@tokens[index]&.event)
      @tokens[index] if index >= 0
    end

    private

    def read(tree)
      rows, fault, @warnings, encoding, program = Ripper.__send__(:read_source, text, @first_line, tree)
      @encoding = Encoding.find(encoding)
      @tokens = rows.map.with_index { |row, index| Token.new(*row, index) }
      @fault = fault&.then { |event, message, row, index| Fault.new(event, message, Token.new(*row), index) }
      @sent = 0
      program
    end

    def text
      return @source unless @source.respond_to?(:gets)

      lines = []
      while (line = @source.gets)
        lines << (String.try_convert(line) or raise TypeError, "gets returned #{line.class} (expected String or nil)")
      end
      lines.empty? ? "" : lines.join
    end

    def send_token(token)
      send_warning while @current && @warnings.any? && @warnings.first.first < token.line
      @current = token
      case token.event
      when :on_invalid then return
      when :on_comment then send_settings(token.text)
      when :on___end__ then @end_seen = true
      end
      token.value = fire(token.event, token.text.dup)
      send_warning while token.equal?(@tokens.last) && @warnings.any?
    end

    def send_warning
      _, message, verbose = @warnings.shift
      fire(verbose ? :warning : :warn, message.gsub("%", "%%")) if !verbose || $VERBOSE
    end

    def send_fault
      @failed = true
      @current = @fault.token
      fire(@fault.event, @fault.message)
    end

    # A magic comment is one "key: value", or any number between two -*- marks.
    def send_settings(comment)
      return unless comment.include?(":")

      bytes = comment.b
      settings = bytes[/-\*-(.*?)-\*-/n, 1]&.scan(SETTING) || bytes.scan(/\A#\s*#{SETTING}\s*\z/no)
      settings.each do |key, quoted, plain|
        fire(:on_magic_comment, key.tr("-", "_").force_encoding(@encoding), (quoted || plain).force_encoding(@encoding))
      end
    end
  end
end
