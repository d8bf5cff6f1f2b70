# frozen_string_literal: true

class CSV
  # Fields with their headers. It is ordered, and a header may repeat.
  class Row
    include Enumerable

    def initialize(headers, fields, header_row = false)
      @header_row = header_row
      headers.each { |header| header.freeze if header.is_a?(String) }
      @row = headers.size >= fields.size ? headers.zip(fields) : fields.zip(headers).each(&:reverse!)
    end

    def initialize_copy(_other) = (@row = row.map(&:dup))
    def header_row? = @header_row
    def field_row? = !@header_row
    def headers = row.map(&:first)
    def size = row.size
    alias length size
    def empty? = row.empty?
    def index(header, from = 0) = (from...size).find { |i| row[i][0] == header }
    def header?(header) = !row.assoc(header).nil?
    %i[has_key? include? key? member?].each { |name| alias_method name, :header? }
    def field?(value) = fields.include?(value)
    def ==(other) = row == (other.is_a?(Row) ? other.row : other)
    def to_ary = to_a
    def deconstruct = fields
    def deconstruct_keys(keys) = keys ? keys.to_h { |key| [key, self[key]] } : to_h
    def to_csv(**) = fields.to_csv(**)
    alias to_s to_csv
    def dig(key, *rest) = [field(key)].dig(0, *rest)
    def inspect = "#<#{self.class}#{row.map { |key, value| " #{key.is_a?(Symbol) ? key : key.inspect}:#{value.inspect}" }.join}>"
    def push(*items) = items.inject(self, :<<)
    def delete_if(&block) = block ? tap { row.delete_if(&block) } : enum_for(:delete_if) { size }
    def each(&block) = block ? tap { row.each(&block) } : enum_for(:each) { size }
    alias each_pair each
    def delete(key, from = 0) = (at = key.is_a?(Integer) ? key : index(key, from)) ? row.delete_at(at) : []

    # Of a header that repeats, the first field counts.
    def to_h(&)
      hash = row.to_h
      hash.size == size && !block_given? ? hash : row.uniq(&:first).to_h(&)
    end
    alias to_hash to_h

    def field(key, from = 0)
      return fields[key] if key.is_a?(Range)

      pairs = from.zero? ? row : row.drop(from)
      (key.is_a?(Integer) ? pairs[key] : pairs.assoc(key))&.last
    end
    alias [] field

    def fetch(header, *default)
      raise ArgumentError, "Too many arguments" if default.size > 1
      return field(header) if header?(header)

      block_given? ? yield(header) : default.fetch(0) { raise KeyError, "key not found: #{header}" }
    end

    def []=(key, *from, value)
      at = key.is_a?(Integer) ? key : index(key, *from)
      row << [nil, nil] while at && at >= size
      at ? row[at][1] = value : row << [key, value]
    end

    def <<(item)
      row.concat(item.is_a?(Hash) ? item.to_a : [item.is_a?(Array) && item.size == 2 ? item : [nil, item]])
      self
    end

    def fields(*keys)
      return row.map(&:last) if keys.empty?

      keys.flat_map do |key|
        next [field(*key)] unless key.is_a?(Range)

        fields.values_at(Range.new(*[key.begin, key.end].map { |bound| bound.is_a?(Integer) ? bound : index(bound) }, key.exclude_end?))
      end
    end
    alias values_at fields

    protected

    # The pairs of header and field. A Row that an earlier garv dumped has them in @pairs.
    def row = @row || @pairs
  end
end
