# The little of the gem's Ruby half that its extension cannot do without.
require "stringio"
require "nokogiri/nokogiri"

RECOVER, NOENT, DTDLOAD, NOBLANKS = 1, 2, 4, 256
FORMAT, XHTML, HTML = 1, 16, 64
X = Nokogiri::XML

module Nokogiri::XML
  class Node
    def initialize(*) = nil
    def decorate! = nil
    public :add_child_node, :add_next_sibling_node, :add_previous_sibling_node, :replace_node, :get, :set, :in_context, :compare,
           :native_write_to, :html_standard_serialize, :initialize_copy_with_args
  end

  class Document
    attr_reader :errors

    def initialize(*) = @errors = []
    def decorate(_) = nil
  end

  class SyntaxError
    attr_reader :line, :code, :level

    def self.aggregate(errors) = errors.first
  end

  class Reader
    attr_reader :errors

    def initialize(*) = @errors = []
  end

  SAX::Parser::Attribute = Struct.new(:localname, :prefix, :uri, :value)
end

# A SAX parser that is its own document, and keeps what it is told.
class Recorder < X::SAX::Parser
  attr_reader :document, :events

  def initialize
    @document, @events = self, []
    initialize_native
  end

  %i[xmldecl start_document end_document start_element end_element start_element_namespace end_element_namespace characters
     comment cdata_block processing_instruction reference error warning].each do |name|
    define_method(name) { |*args| @events << [name, *args] }
  end
end

LIMITS = { max_attributes: 400, max_errors: 0, max_tree_depth: 400 }.freeze

def xml(source, options = RECOVER, encoding = nil) = X::Document.read_memory(source, nil, encoding, options)
def html4(source) = Nokogiri::HTML4::Document.read_memory(source, nil, "UTF-8", RECOVER)
def html5(source, **options) = Nokogiri::Gumbo.parse(source, nil, Nokogiri::HTML5::Document, **LIMITS, **options)
def write(node, options = 0, encoding = "UTF-8") = node.native_write_to(StringIO.new, encoding, "  ", options).string
def as_html5(node) = node.html_standard_serialize(false)
def copy(node, depth = 1, document = node.document) = node.class.allocate.initialize_copy_with_args(node, depth, document)

def search(node, path, handler = nil, **variables)
  context = X::XPathContext.new(node).register_ns("n", "urn:n")
  variables.each { |name, text| context.register_variable(name.to_s, text) }
  context.evaluate(path, handler)
end

def attempt
  yield
rescue StandardError => e
  [e.class, e.message.chomp]
end
