# frozen_string_literal: true

require_relative "tree_calls"
require_relative "tree_values"

class Ripper
  # Walks the parser's nodes, and fires the events that CRuby's grammar would. on_TYPE takes the fields of a node of
  # that type, in which a place is a pair of byte offsets. This file has statements and patterns.
  class Tree
    HANDLERS = PARSER_EVENTS.to_h { [it, :"on_#{it}"] }.freeze

    def initialize(scanner)
      @scanner = scanner
      @open = [] # the nodes being built
    end

    def build(node)
      return unless node

      @open << node
      result = visit(node)
      @open.pop
      result
    end

    private

    def visit(node)
      case (type = node[:type])
      when :call, :string, :symbol, :multi_write, :match_write then send(:"on_#{type}", **node)
      when :back_reference_read, :numbered_reference_read then token(node[:loc])
      when :it_local_variable_read then finish(:vcall, token(node[:loc]))
      when :integer, :float, :rational, :imaginary then number(node[:loc])
      when :redo, :retry then finish(type)
      when /_read\z|\Asource_/, :nil, :true, :false, :self then finish(:var_ref, token(node[:loc])) # rubocop:disable Lint/BooleanSymbol
      when /_(and|or|operator)_write\z/ then operator_write(node)
      when /_write\z/ then finish(:assign, target(node), right_side(node[:value]))
      when /_target\z/ then target(node)
      else send(:"on_#{type}", **node)
      end
    end

    def fire(event, ...) = @scanner.fire(HANDLERS[event], ...)

    # Fires the event of a whole node. By then its last token has been read, so lineno is that of its end.
    def finish(...)
      read(@scanner.ending_at(@open.last[:loc]&.last))
      fire(...)
    end

    # Returns the Ripper's value for a token.
    def read(token)
      return unless token

      @scanner.send_through(token.index)
      token.value
    end

    def first(span) = @scanner.starting_at(span.first)
    def last(span) = @scanner.ending_at(span.last)
    def token(span) = span && read(last(span))
    def text(span) = first(span).text
    def all(nodes) = nodes.map { build(it) }

    # Fires KIND_new, and KIND_add for each item.
    def chain(kind, items, list = fire(:"#{kind}_new")) = items.reduce(list) { |before, item| fire(:"#{kind}_add", before, yield(item)) }

    # A separator before the first statement makes an empty one, unless it ends the head of the construct, as in "if a;".
    def body(node, head: false)
      statements = node ? node[:body] : []
      statements = [nil, *statements] if statements.empty? || starts_empty?(first(statements.first[:loc]), head)
      chain(:stmts, statements) { it ? build(it) : fire(:void_stmt) }
    end

    def starts_empty?(token, head)
      before = @scanner.beside(token, -1)
      head = false if before&.state == EXPR_BEG && %w[then do].include?(before.text)
      @scanner.tokens[(before ? before.index + 1 : 0)...token.index].count(&:separates) > (head ? 1 : 0)
    end

    def only(statements) = build(statements[:body].first)

    # The body of a def, class or do block, which may have rescue clauses without a begin.
    def guarded(node, head: false)
      return fire(:bodystmt, body(node, head:), nil, nil, nil) unless node && node[:type] == :begin

      fire(:bodystmt, body(node[:statements], head:), build(node[:rescue_clause]), node[:else_clause]&.then { body(it[:statements]) },
           build(node[:ensure_clause]))
    end

    def definition_name(node) = node[:type] == :constant_read ? fire(:const_ref, token(node[:loc])) : build(node)

    def on_program(statements:, **)
      list = body(statements)
      read(@scanner.tokens.last)
      fire(:program, list)
    end

    def on_parentheses(**node) = finish(:paren, body(node[:body]))
    def on_begin(**node) = finish(:begin, guarded(node))
    def on_else(statements:, **) = finish(:else, body(statements))
    def on_ensure(statements:, **) = finish(:ensure, body(statements))
    def on_rescue_modifier(expression:, rescue_expression:, **) = finish(:rescue_mod, build(expression), build(rescue_expression))
    def on_pre_execution(statements:, **) = finish(:BEGIN, body(statements))
    def on_post_execution(statements:, **) = finish(:END, body(statements))
    def on_defined(value:, **) = finish(:defined, build(value))
    def on_for(index:, collection:, statements:, **) = finish(:for, target(index), build(collection), body(statements, head: true))
    def on_module(constant_path:, **node) = finish(:module, definition_name(constant_path), guarded(node[:body]))
    def on_singleton_class(expression:, **node) = finish(:sclass, build(expression), guarded(node[:body], head: true))
    def on_alias_method(new_name:, old_name:, **) = finish(:alias, build(new_name), build(old_name))
    def on_alias_global_variable(new_name:, old_name:, **) = finish(:var_alias, token(new_name[:loc]), token(old_name[:loc]))
    def on_undef(names:, **) = finish(:undef, all(names))
    def on_shareable_constant(write:, **) = build(write)
    def on_match_write(call:, **) = build(call)

    def on_class(constant_path:, superclass:, **node)
      finish(:class, definition_name(constant_path), build(superclass), guarded(node[:body], head: superclass))
    end

    def on_rescue(exceptions:, reference:, statements:, subsequent:, **)
      classes = exceptions.size == 1 && exceptions.first[:type] != :splat ? all(exceptions) : (values(exceptions) if exceptions.any?)
      finish(:rescue, classes, build(reference), body(statements, head: true), build(subsequent))
    end

    def modifier(event, statements, predicate)
      statement = only(statements)
      finish(event, build(predicate), statement)
    end

    def on_if(predicate:, statements:, subsequent:, if_keyword_loc:, end_keyword_loc:, **)
      return finish(:ifop, build(predicate), only(statements), only(subsequent[:statements])) unless if_keyword_loc
      return modifier(:if_mod, statements, predicate) unless end_keyword_loc

      finish(text(if_keyword_loc).to_sym, build(predicate), body(statements, head: true), build(subsequent))
    end

    def on_unless(predicate:, statements:, else_clause:, end_keyword_loc:, **)
      return modifier(:unless_mod, statements, predicate) unless end_keyword_loc

      finish(:unless, build(predicate), body(statements, head: true), build(else_clause))
    end

    def on_while(type:, predicate:, statements:, closing_loc:, **)
      closing_loc ? finish(type, build(predicate), body(statements, head: true)) : modifier(:"#{type}_mod", statements, predicate)
    end
    alias on_until on_while

    # Each clause holds the next, so their events come last to first.
    def on_case(predicate:, conditions:, else_clause:, **)
      subject = build(predicate)
      clauses = conditions.map do |clause|
        [clause[:type], clause[:pattern] ? pattern(clause[:pattern]) : list(clause[:conditions]), body(clause[:statements], head: true)]
      end
      finish(:case, subject, clauses.reverse.reduce(build(else_clause)) { |rest, clause| finish(*clause, rest) })
    end
    alias on_case_match on_case

    def on_match_predicate(value:, **node) = finish(:case, build(value), finish(:in, pattern(node[:pattern]), nil, nil))
    alias on_match_required on_match_predicate

    def pattern(node) = node&.[](:type) == :parentheses ? pattern(node[:body]) : build(node)
    def patterns(nodes) = (nodes.map { pattern(it) } if nodes.any?)
    def on_alternation_pattern(left:, right:, **) = finish(:binary, pattern(left), :|, pattern(right))
    def on_capture_pattern(value:, **node) = finish(:binary, pattern(value), :"=>", build(node[:target]))
    def on_pinned_variable(variable:, **) = build(variable)
    def on_pinned_expression(expression:, **) = finish(:begin, build(expression))

    def rest_pattern(node)
      case node&.[](:type)
      when :splat then build(node[:expression]) || fire(:var_field, nil)
      when :assoc_splat then build(node[:value])
      when :no_keywords_parameter then fire(:var_field, :nil)
      end
    end

    def on_array_pattern(constant:, requireds:, rest:, posts:, **)
      finish(:aryptn, build(constant), patterns(requireds), rest_pattern(rest), patterns(posts))
    end

    def on_find_pattern(constant:, left:, requireds:, right:, **)
      finish(:fndptn, build(constant), rest_pattern(left), patterns(requireds), rest_pattern(right))
    end

    def on_hash_pattern(constant:, elements:, rest:, **)
      name = build(constant)
      pairs = elements.map { [label?(it[:key]) ? token(it[:key][:loc]) : content(it[:key]), pattern(it[:value])] }
      finish(:hshptn, name, (pairs if pairs.any? || rest), rest_pattern(rest))
    end
  end
end
