# frozen_string_literal: true

# LOC records (RFC 1876). Each part holds its bytes as they are on the wire.
class Resolv
  module LOC
    # Centimetres, as a digit and a power of ten.
    class Size
      include Valued
      Regex = /\A(\d+\.?\d*)m\z/
      attr_reader :scalar
      alias parts scalar
      private :parts

      def self.create(size)
        return size if size.is_a?(Size)

        digits = (Regex.match(size) or raise ArgumentError, "not a properly formed Size string: #{size}")[1].to_r.*(100).to_i.to_s
        new([(digits[0].to_i << 4) + digits.size - 1].pack("C"))
      end

      def initialize(scalar) = @scalar = scalar
      def to_s = "#{(scalar.ord >> 4) * (10**(scalar.ord & 15)) / 100}m"
    end

    # Thousandths of a second of arc, from 2**31 at the equator or the prime meridian.
    class Coord
      include Valued
      Regex = /\A(\d+)\s(\d+)\s(\d+\.\d+)\s([NESW])\z/
      attr_reader :coordinates, :orientation

      def self.create(place)
        return place if place.is_a?(Coord)

        *angle, side = (Regex.match(place) or raise ArgumentError, "not a properly formed Coord string: #{place}").captures
        arc = (angle.map(&:to_r).inject { |sum, part| (sum * 60) + part } * 1000).round
        new([(1 << 31) + ("NE".include?(side) ? arc : -arc)].pack("N"), "NS".include?(side) ? "lat" : "lon")
      end

      def initialize(coordinates, orientation)
        @coordinates, @orientation = coordinates, orientation
      end

      def to_s
        arc = coordinates.unpack1("N") - (1 << 31)
        side = (orientation == "lat" ? "NS" : "EW")[arc.negative? ? 1 : 0]
        format("%d %d %d.%03d %s", arc.abs / 3_600_000, arc.abs / 60_000 % 60, arc.abs / 1000 % 60, arc.abs % 1000, side)
      end

      private

      def parts = coordinates
    end

    # Centimetres above a base that is 100 km down.
    class Alt
      include Valued
      Regex = /\A([+-]?\d+\.?\d*)m\z/
      attr_reader :altitude
      alias parts altitude
      private :parts

      def self.create(height)
        return height if height.is_a?(Alt)

        metres = (Regex.match(height) or raise ArgumentError, "not a properly formed Alt string: #{height}")[1].to_r
        new([(metres * 100).round + 10_000_000].pack("N"))
      end

      def initialize(altitude) = @altitude = altitude
      def to_s = "#{(altitude.unpack1("N") - 10_000_000) / 100.0}m"
    end
  end

  class DNS::Resource::LOC
    attr_reader :version, :ssize, :hprecision, :vprecision, :latitude, :longitude, :altitude

    def self.decode_rdata(input)
      new(input.get_bytes(1), *Array.new(3) { Resolv::LOC::Size.new(input.get_bytes(1)) },
          *%w[lat lon].map { |axis| Resolv::LOC::Coord.new(input.get_bytes(4), axis) }, Resolv::LOC::Alt.new(input.get_bytes(4)))
    end

    def initialize(version, ssize, hprecision, vprecision, latitude, longitude, altitude)
      @version = version
      @ssize, @hprecision, @vprecision = [ssize, hprecision, vprecision].map { |size| Resolv::LOC::Size.create(size) }
      @latitude, @longitude = [latitude, longitude].map { |place| Resolv::LOC::Coord.create(place) }
      @altitude = Resolv::LOC::Alt.create(altitude)
    end

    def encode_rdata(output)
      fields = [version, *[ssize, hprecision, vprecision].map(&:scalar), latitude.coordinates, longitude.coordinates, altitude.altitude]
      fields.each { |bytes| output.put_bytes(bytes) }
    end
  end
end
