# frozen_string_literal: true

require "net/http"

# The phrases in IANA's registry. Most are the names of the classes, with spaces.
Net::HTTP::STATUS_CODES = Net::HTTPResponse::CODE_TO_OBJ.to_h do |code, type|
  [code.to_i, type.name.delete_prefix("Net::HTTP").gsub(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/, " ")]
end.merge(
  101 => "Switching Protocols", 203 => "Non-Authoritative Information", 207 => "Multi-Status", 413 => "Content Too Large",
  422 => "Unprocessable Content", 425 => "Too Early", 505 => "HTTP Version Not Supported", 510 => "Not Extended (OBSOLETED)"
).sort.to_h
