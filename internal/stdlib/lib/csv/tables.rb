# frozen_string_literal: true

class CSV
  # Rows with headers. By default an Integer or a Range picks rows, and anything else a column.
  class Table
    include Enumerable
    attr_reader :mode

    def initialize(rows, headers: nil)
      @table, @headers, @mode = rows, (headers || rows.first&.headers || []).dup, :col_or_row
    end

    %i[col col_or_row row].each do |mode|
      define_method(:"by_#{mode}!") { tap { @mode = mode } }
      define_method(:"by_#{mode}") { self.class.new(table.dup, headers:).public_send(:"by_#{mode}!") }
    end

    def size = table.size
    alias length size
    def empty? = table.empty?
    def headers = table.empty? ? @headers.dup : table.first.headers
    def [](key) = rows?(key) ? table[key] : table.map { |row| row[key] }
    def dig(key, *rest) = [self[key]].dig(0, *rest)
    def values_at(*keys) = keys.all? { |key| rows?(key) } ? table.values_at(*keys) : table.map { |row| row.values_at(*keys) }
    def <<(row) = tap { table << to_row(row) }
    def push(*rows) = rows.inject(self, :<<)
    def ==(other) = table == (other.is_a?(Table) ? other.table : other)
    def to_a = [headers, *table.reject(&:header_row?).map(&:fields)]
    def inspect = "#<#{self.class} mode:#{mode} row_count:#{to_a.size}>\n#{to_csv(limit: 5)}"

    def []=(key, value)
      if rows?(key)
        table[key] = to_row(value)
      else
        @headers |= [key] unless key.is_a?(Integer)
        header_rows, rows = table.partition(&:header_row?)
        header_rows.each { |row| row[key] = key }
        rows.each_with_index { |row, i| row[key] = value.is_a?(Array) ? value[i] : value }
      end
    end

    def delete(*keys)
      raise ArgumentError, "wrong number of arguments (given 0, expected 1+)" if keys.empty?

      deleted = keys.map do |key|
        next table.delete_at(key) if rows?(key)

        key.is_a?(Integer) ? @headers.delete_at(key) : @headers.delete(key)
        table.map { |row| row.delete(key).last }
      end
      keys.size == 1 ? deleted.first : deleted
    end

    def delete_if(&block)
      return enum_for(:delete_if) { mode == :col ? headers.size : size } unless block

      mode == :col ? headers.each { |name| delete(name) if yield [name, self[name]] } : table.delete_if(&block)
      self
    end

    def each(&block)
      return enum_for(:each) { mode == :col ? headers.size : size } unless block

      mode == :col ? headers.each_with_index { |name, i| yield [name, self[i]] } : table.each(&block)
      self
    end

    def to_csv(write_headers: true, limit: nil, **)
      names, *rows = to_a
      rows = rows.first(limit.negative? ? [rows.size + limit + 1, 0].max : limit) if limit
      text = CSV.generate_lines(write_headers ? [names, *rows] : rows, **)
      text.encoding == Encoding::US_ASCII ? text.force_encoding(Encoding::UTF_8) : text
    end
    alias to_s to_csv

    protected

    # The rows. A Table that an earlier garv dumped has them in @rows.
    def table = @table || @rows

    private

    def rows?(key) = mode == :row || (mode == :col_or_row && (key.is_a?(Integer) || (key.is_a?(Range) && (key.begin || 0).is_a?(Integer))))
    def to_row(row) = row.is_a?(Array) ? Row.new(headers, row) : row
  end
end
