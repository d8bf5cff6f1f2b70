require "zlib"
p(20_000.times.sum { Zlib.inflate(Zlib.deflate("hello #{it}")).size + Zlib.gunzip(Zlib.gzip("hello #{it}")).size })
