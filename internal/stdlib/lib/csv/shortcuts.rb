# frozen_string_literal: true

# The class methods, each of which makes a CSV for one job.
class CSV
  OPTION_NAMES = DEFAULT_OPTIONS.keys.freeze
  ENCODING_NAMES = %i[encoding external_encoding internal_encoding].freeze
  private_constant :OPTION_NAMES, :ENCODING_NAMES

  class << self
    def open(path, mode = "r", **options)
      file_options = options.except(*OPTION_NAMES)
      io = path.is_a?(StringIO) ? reopen_text(path, mode, file_options) : open_file(path, mode, file_options)
      csv = new(io, **options.slice(*OPTION_NAMES))
      block_given? ? yield(csv) : csv
    ensure
      io.close if io && (block_given? || csv.nil?)
    end

    def foreach(path, mode = "r", **options, &block)
      block ? self.open(path, mode, **options) { |csv| csv.each(&block) } : to_enum(:foreach, path, mode, **options)
    end

    def read(path, **options) = self.open(path, **options, &:read)
    def readlines(path, **options) = read(path, **options)
    def table(path, **options) = read(path, headers: true, converters: :numeric, header_converters: :symbol, **options)
    def parse(data, **options, &block) = block ? new(data, **options).each(&block) : new(data, **options).read
    def parse_line(line, **options) = new(line, **options).shift
    def generate_lines(rows, **options) = generate(**options) { |csv| rows.each { |row| csv << row } }

    def generate_line(row, **options)
      texts = row.is_a?(Array) ? row.grep(String) : []
      encoding = options[:encoding] || (texts.find { |text| !text.ascii_only? } || texts.first)&.encoding || Encoding::US_ASCII
      line = String.new(encoding:)
      (new(line, **options) << row).string
    end

    def generate(text = nil, **options)
      io = StringIO.new(text || String.new(encoding: options[:encoding] || Encoding::US_ASCII))
      io.seek(0, IO::SEEK_END)
      yield new(io, **options)
      io.string
    end

    def instance(data = $stdout, **options)
      csv = (@instances ||= {})[[data.object_id, options]] ||= new(data, **options)
      block_given? ? yield(csv) : csv
    end

    def filter(input = nil, output = nil, **options)
      reading, writing = [%w[in out], %w[out in]].map do |own, other|
        options.reject { |key, _| key.match?(/\A#{other}(?:put)?_/) }.transform_keys { |key| key.to_s.sub(/\A#{own}(?:put)?_/, "").to_sym }
      end
      announce = writing[:write_headers] && reading[:headers] == true
      source = new(input || ARGF, **reading, **(announce ? { return_headers: true } : {}))
      target = new(output || $stdout, **writing)
      source.each do |row|
        row = row.headers if announce && row.header_row?
        yield row
        target << row
      end
    end

    private

    # A byte order mark says what a file is, unless the caller has.
    def detects_mark?(mode, options)
      Encoding.default_external == Encoding::UTF_8 && mode.is_a?(String) && mode.match?(/\Ar[bt]?\z/) &&
        !options.keys.intersect?(ENCODING_NAMES)
    end

    def open_file(path, mode, options)
      options = options.merge(encoding: "bom|utf-8") if detects_mark?(mode, options)
      File.open(path, mode, **options)
    rescue ArgumentError => e
      raise unless e.message.include?("needs binmode") && mode == "r"

      File.open(path, "rb", **(options.keys.intersect?(ENCODING_NAMES) ? options : options.merge(encoding: Encoding.default_external)))
    end

    def reopen_text(io, mode, options)
      marked = detects_mark?(mode, options) || "#{mode}:#{options[:encoding]}".match?(/:bom\|/i)
      copy = StringIO.new(io.string, mode.is_a?(String) ? mode.sub(/:bom\|/i, ":") : mode)
      copy.set_encoding(options[:encoding]) if options[:encoding] && !marked
      copy.set_encoding_by_bom if marked
      copy
    end
  end
end
