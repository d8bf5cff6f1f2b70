# frozen_string_literal: true

require "strscan"

class ERB
  # Turns a template into Ruby that keeps each piece on the line where it stood.
  #
  # A subclass adds a kind of tag by overriding make_scanner, compile_stag and compile_content.
  class Compiler
    # A line of Ruby, which stood after a "%".
    class PercentLine
      attr_reader :value
      alias to_s value

      def initialize(value)
        @value = value
      end
    end

    # Yields text, tags, PercentLines, and :cr for a line break that is trimmed away.
    # The compiler sets stag to the tag that is open, which decides what is looked for.
    class Scanner
      DEFAULT_STAGS = %w[<%% <%= <%# <%].freeze
      DEFAULT_ETAGS = ["%%>", "%>"].freeze
      REGISTERED = {}
      private_constant :REGISTERED

      class << self
        def register_scanner(type, trim_mode, percent) = REGISTERED[[trim_mode, percent]] = type
        alias regist_scanner register_scanner

        def make_scanner(source, trim_mode, percent)
          (REGISTERED[[trim_mode, percent]] || REGISTERED[:default]).new(source, trim_mode, percent)
        end

        def default_scanner=(type)
          REGISTERED[:default] = type
        end
      end

      attr_accessor :stag

      def initialize(source, trim_mode, percent)
        @src, @trim_mode, @percent, @stag = source, trim_mode, percent, nil
      end

      def stags = DEFAULT_STAGS
      def etags = DEFAULT_ETAGS
      def scan = nil

      private

      # Calls emit with the text before each tag, that tag, and the StringScanner. pattern gives the tags that may come next.
      def each_piece(text, pattern, emit)
        rest = StringScanner.new(text, fixed_anchor: true)
        while (before = rest.scan_until(pattern.call))
          emit.call(before.byteslice(0, before.bytesize - rest.matched_size), rest.matched, rest)
        end
        emit.call(rest.rest, nil, rest)
      end
    end

    # With no trimming.
    class SimpleScanner < Scanner
      def scan
        opening, closing = Regexp.union(stags), Regexp.union(etags)
        each_piece(@src, -> { stag ? closing : opening }, lambda do |text, tag, _|
          yield text
          yield tag if tag
        end)
      end
    end

    # Trims around "<%-" and "-%>".
    class ExplicitScanner < Scanner
      def scan
        opening, closing = Regexp.union(/^[ \t]*<%-/, "<%-", *stags), Regexp.union("-%>", *etags)
        each_piece(@src, -> { stag ? closing : opening }, lambda do |text, tag, rest|
          yield text
          yield tag.end_with?("<%-") ? "<%" : tag.delete_prefix("-") if tag
          yield :cr if tag == "-%>" && rest.skip(/\r?\n|\z/)
        end)
      end
    end

    # Goes line by line, for the modes that depend on how a line starts or ends.
    class TrimScanner < Scanner
      def scan(&block)
        endings = { "-" => [/^[ \t]*<%-/, "<%-", /-%>(?:\r?\n)?/], nil => [] }.fetch(@trim_mode, [/%>\r?\n/])
        @tags = Regexp.union(*endings, *stags, *etags, *("\n" unless @trim_mode == "-"))
        @src.each_line do |line|
          next scan_line(line, &block) if stag || !@percent || !line.start_with?("%")

          line.start_with?("%%") ? scan_line(line[1..], &block) : yield(PercentLine.new(line[1..].chomp))
        end
      end

      def scan_line(line)
        trims = @trim_mode != "<>" || (line.start_with?("<%") && !line.start_with?("<%%"))
        each_piece(line, -> { @tags }, lambda do |text, tag, _|
          yield text
          next unless tag
          next yield(stag ? tag : "<%") if @trim_mode == "-" && tag.end_with?("<%-")
          next yield(tag) if @trim_mode == "-" && !stag
          next yield(tag.delete_prefix("-")) unless tag.size > 1 && tag.end_with?("\n")

          yield "%>"
          yield trims ? :cr : "\n"
        end)
      end
    end

    Scanner.default_scanner = TrimScanner
    Scanner.register_scanner(SimpleScanner, nil, false)
    Scanner.register_scanner(ExplicitScanner, "-", false)

    # The code so far. Statements are gathered until their line ends.
    class Buffer
      attr_reader :script

      def initialize(compiler, encoding = nil, frozen = nil)
        @compiler, @line = compiler, compiler.pre_cmd.dup
        @script = +"#{"#coding:#{encoding}\n" if encoding}#{"#frozen-string-literal:#{frozen}\n" unless frozen.nil?}"
      end

      def push(statement) = @line << statement
      def cr = finish_line << "\n"

      def close
        @line.concat(@compiler.post_cmd)
        finish_line
      end

      private

      def finish_line
        @script << @line.join("; ")
        @line = []
        @script
      end
    end

    attr_accessor :put_cmd, :insert_cmd, :pre_cmd, :post_cmd
    attr_reader :percent, :trim_mode

    def initialize(mode)
      @percent, @trim_mode = prepare_trim_mode(mode)
      @put_cmd = @insert_cmd = "print"
      @pre_cmd, @post_cmd = [], []
    end

    # Returns whether lines may start with "%", and the way to trim.
    def prepare_trim_mode(mode)
      mode = [nil, ">", "<>"][mode] if mode.is_a?(Integer) && mode.between?(0, 2)
      unless mode.nil? || (mode.is_a?(String) && mode.match?(/\A(?:%|-|>|<>){1,2}\z/))
        warn "Invalid ERB trim mode: #{mode.inspect} (trim_mode: nil, 0, 1, 2, or String composed of '%' and/or '-', '>', '<>')",
             uplevel: caller_locations(0).index { |place| !place.path.start_with?(File.dirname(__FILE__)) }
      end
      mode = "" unless mode.is_a?(String)
      [mode.include?("%"), ["-", "<>", ">"].find { |part| mode.include?(part) }]
    end

    def make_scanner(source) = Scanner.make_scanner(source, @trim_mode, @percent)
    def add_put_cmd(out, text) = out.push("#{@put_cmd} #{text.dump}.freeze#{"\n" * text.count("\n")}")
    def add_insert_cmd(out, code) = out.push("#{@insert_cmd}((#{code}).to_s)")

    # Returns the code, its encoding, and what a magic comment says of frozen literals.
    def compile(template)
      raise ArgumentError, "#{template.encoding} is not ASCII compatible" if template.encoding.dummy?

      encoding, frozen = magic_comments(template)
      out = Buffer.new(self, encoding, frozen)
      self.content = +""
      scanner = make_scanner(template.b)
      scanner.scan do |token|
        next if token.nil? || token == ""

        scanner.stag ? compile_etag(token, out, scanner) : compile_stag(token, out, scanner)
      end
      flush(out)
      out.close
      [out.script.force_encoding(encoding), encoding, frozen]
    end

    # Takes a token that is outside any tag.
    def compile_stag(token, out, scanner)
      case token
      when :cr then out.cr
      when PercentLine
        flush(out)
        out.push(token.to_s)
        out.cr
      when "<%", "<%=", "<%#"
        flush(out)
        scanner.stag = token
      else
        content << (token == "<%%" ? "<%" : token)
        flush(out) if token == "\n"
      end
    end

    # Takes a token that is inside a tag.
    def compile_etag(token, out, scanner)
      return content << (token == "%%>" ? "%>" : token) unless token == "%>"

      compile_content(scanner.stag, out)
      scanner.stag = nil
      self.content = +""
    end

    def compile_content(stag, out)
      case stag
      when "<%=" then add_insert_cmd(out, content)
      when "<%#" then out.push("\n" * content.count("\n"))
      when "<%"
        out.push(content.end_with?("\n") ? content.chop : content)
        out.cr if content.end_with?("\n")
      end
    end

    private

    # The text, or the code, since the last tag.
    attr_accessor :content

    def flush(out)
      add_put_cmd(out, content) unless content.empty?
      self.content = +""
    end

    def magic_comments(template)
      comments = template.b[percent ? /\A(?:<%#.*%>|%#.*\n)+/ : /\A(?:<%#.*%>)+/].to_s
      name = comments[/coding\s*[=:]\s*([\w-]+)/, 1]&.sub(/-(?:mac|dos|unix)\z/i, "")
      [Encoding.find(name || template.encoding), comments[/frozen[-_]string[-_]literal\s*:\s*(\w+)/, 1]]
    end
  end
end
