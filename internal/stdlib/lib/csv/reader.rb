# frozen_string_literal: true

require "strscan"

class CSV
  # Splits input into rows of raw fields. It reads a line at a time, and one with no quotes needs only a split.
  class Reader
    attr_reader :lineno, :line, :row_sep

    def initialize(io, encoding, options)
      @io, @encoding, @lineno, @ahead = io, encoding, 0, []
      @wide = !encoding.ascii_compatible?
      @io = StringIO.new(io.read.encode(Encoding::UTF_8)) if @wide
      @separator, @quote, @liberal, @skip_blanks, @skip =
        options.values_at(:col_sep, :quote_char, :liberal_parsing, :skip_blanks, :skip_lines)
      raise ArgumentError, ":col_sep must be 1 or more characters: #{@separator.inspect}" if @separator.to_s.empty?
      raise ArgumentError, ":quote_char has to be nil or a single character String" if @quote && @quote.size != 1

      @limit = options[:max_field_size] || options[:field_size_limit]&.pred
      @row_sep = options[:row_sep] == :auto ? detect_row_sep : options[:row_sep].to_s
      prepare(options[:strip])
    end

    def eof? = @ahead.empty? && @io.eof?
    def quoted?(index) = @quoted.include?(index)

    def shift
      while (@line = next_line)
        text = @line.delete_suffix(@row_sep)
        next if @skip && (@skip.is_a?(String) ? text.include?(@skip) : @skip.match(text))

        @quoted.clear
        fields = @padding || @limit || text.match?(@unusual) ? scan : text.split(@splitter, -1).map! { |field| field unless field.empty? }
        next if fields.empty? && @skip_blanks

        @lineno += 1
        return @wide ? fields.map { |field| field&.encode(@encoding) } : fields
      end
    end

    private

    def prepare(strip)
      separator, quote = Regexp.escape(@separator), Regexp.escape(@quote.to_s)
      @quoted = []
      @splitter = @separator == " " ? / / : @separator
      @unusual = /[\r\n#{quote}]/
      @unquoted = /(?:(?!#{separator}|#{Regexp.escape(@row_sep)})[^\r\n#{quote unless @liberal}])*+/
      @inside = /[^#{quote}]*+/ if @quote
      @padding = /(?:(?!#{separator})[#{strip == true ? " \t\f\v" : Regexp.escape(strip)}])+/ if strip
      @trailing = /#{@padding}\z/ if strip
    end

    def detect_row_sep
      first = @io.gets("\n") or return "\n"
      ending = String.new(first.b[/\r\n?|\n/] || "\n", encoding: Encoding::UTF_8)
      @ahead = (ending == "\r" ? first + @io.read : first).lines(ending)
      ending
    end

    def next_line
      text = @ahead.shift || @io.gets(@row_sep)
      text.nil? || text.valid_encoding? ? text : raise(InvalidEncodingError.new(text.encoding, @lineno + 1))
    end

    def refuse(message) = raise(MalformedCSVError.new(message, @lineno += 1))

    def scan
      rest = StringScanner.new(@line = @line.dup)
      fields = []
      loop do
        rest.skip(@padding) if @padding
        quoted = @quote && rest.skip(@quote)
        @quoted << fields.size if quoted
        fields << (quoted ? quoted_field(rest) : plain_field(rest))
        refuse("Field size exceeded") if @limit && fields.last.to_s.size > @limit
        next if rest.skip(@separator)
        return fields == [nil] ? [] : fields if rest.eos? || rest.skip(@row_sep)

        refuse(complaint(rest, quoted, fields.last))
      end
    end

    def complaint(rest, quoted, field)
      return "Any value after quoted field isn't allowed" if quoted

      ending = rest.scan(/\r\n?|\n/) or return "Illegal quoting"
      field ? "Unquoted fields do not allow new line <#{ending.inspect}>" : "New line must be <#{@row_sep.inspect}> not <#{ending.inspect}>"
    end

    def plain_field(rest)
      text = rest.scan(@unquoted)
      text = text.sub(@trailing, "") if @padding
      text unless text.empty?
    end

    def quoted_field(rest)
      text = rest.scan(@inside)
      loop do
        if rest.eos?
          refuse("Field size exceeded") if @limit && text.size > @limit
          rest << (next_line || refuse("Unclosed quoted field"))
        elsif @liberal.is_a?(Hash) && @liberal[:backslash_quote] && text.end_with?("\\") then text[-1] = rest.getch
        elsif rest.skip(@quote) && rest.skip(@quote) then text << @quote # rubocop:disable Lint/BinaryOperatorWithIdenticalOperands
        else break
        end
        text << rest.scan(@inside)
      end
      rest.skip(@padding) if @padding
      tail = plain_field(rest) if @liberal
      tail ? "#{@quote}#{text}#{@quote}#{tail}" : text
    end
  end
end
