require "bcrypt_ext"
Engine = BCrypt::Engine

p setting = Engine.__bc_salt("$2a$", 4, "0123456789abcdef"), Engine.__bc_salt("$2b$", 32, "0123456789abcdef"), Engine.__bc_salt("$2a$", 4, "0")
["", "secret", "pässword", "a" * 72].each { |password| p Engine.__bc_crypt(password, setting) }
p Engine.__bc_crypt("a", "$2y$09$#{"z" * 22}more"), Engine.__bc_crypt("a", "$2a$03$#{"z" * 22}"), Engine.__bc_crypt("a", "$2a$04$short")
p((Engine.__bc_crypt("a\0b", setting) rescue $!))
