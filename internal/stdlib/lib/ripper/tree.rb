# frozen_string_literal: true

require_relative "tree_calls"
require_relative "tree_values"

class Ripper
  # Rewrites the parser's nodes as Ripper's S-expressions. on_TYPE takes the fields of a node of that type.
  # This file has statements and patterns.
  class Tree
    def initialize(source)
      @source = source
    end

    def build(node)
      return unless node

      case (type = node[:type])
      when /_(and|or|operator)_write\z/ then operator_write(node)
      when /_write\z/
        respond_to?(:"on_#{type}", true) ? send(:"on_#{type}", **node) : [:assign, target(node), right_side(node[:value])]
      when /_target\z/ then target(node)
      when :back_reference_read, :numbered_reference_read then token(node[:loc])
      when :it_local_variable_read then [:vcall, token(node[:loc])]
      when /_read\z/, /\Asource_/, :nil, :true, :false, :self then [:var_ref, token(node[:loc])] # rubocop:disable Lint/BooleanSymbol
      when :integer, :float, :rational, :imaginary then number(node[:loc])
      when :redo, :retry then [type]
      else send(:"on_#{type}", **node)
      end
    end

    private

    def all(nodes) = nodes.map { build(it) }
    def text(span) = @source[span]
    def starts?(span, word) = text([span.first, span.first + word.size]) == word

    def token(span, kind = nil, keyword: true)
      [:"@#{kind || @source.kind(text(span), keyword:)}", text(span), @source.position(span.first)]
    end

    def body(node) = node && node[:body].any? ? all(node[:body]) : [[:void_stmt]]

    # The body of a def, class or do block, which may have rescue clauses without a begin.
    def guarded(node)
      return [:bodystmt, body(node), nil, nil, nil] unless node && node[:type] == :begin

      [:bodystmt, body(node[:statements]), build(node[:rescue_clause]), node[:else_clause]&.then { body(it[:statements]) },
       build(node[:ensure_clause])]
    end

    # The line break after the name of a class or module counts as an empty statement.
    def after_name(node) = guarded(node).tap { it[1].unshift([:void_stmt]) unless it[1] == [[:void_stmt]] }
    def definition_name(node) = node[:type] == :constant_read ? [:const_ref, token(node[:loc])] : build(node)

    def on_program(statements:, **) = [:program, body(statements)]
    def on_parentheses(**node) = [:paren, body(node[:body])]
    def on_begin(**node) = [:begin, guarded(node)]
    def on_else(statements:, **) = [:else, body(statements)]
    def on_ensure(statements:, **) = [:ensure, body(statements)]
    def on_rescue_modifier(expression:, rescue_expression:, **) = [:rescue_mod, build(expression), build(rescue_expression)]
    def on_pre_execution(statements:, **) = [:BEGIN, body(statements)]
    def on_post_execution(statements:, **) = [:END, body(statements)]
    def on_defined(value:, **) = [:defined, build(value)]
    def on_for(index:, collection:, statements:, **) = [:for, target(index, bare: true), build(collection), body(statements)]
    def on_module(constant_path:, **node) = [:module, definition_name(constant_path), after_name(node[:body])]
    def on_singleton_class(expression:, **node) = [:sclass, build(expression), guarded(node[:body])]
    def on_alias_method(new_name:, old_name:, **) = [:alias, build(new_name), build(old_name)]
    def on_alias_global_variable(new_name:, old_name:, **) = [:var_alias, token(new_name[:loc]), token(old_name[:loc])]
    def on_undef(names:, **) = [:undef, all(names)]
    def on_shareable_constant(write:, **) = build(write)
    def on_match_write(call:, **) = build(call)

    def on_class(constant_path:, superclass:, **node)
      [:class, definition_name(constant_path), build(superclass), superclass ? guarded(node[:body]) : after_name(node[:body])]
    end

    def on_rescue(exceptions:, reference:, statements:, subsequent:, **)
      classes = exceptions.size == 1 && exceptions.first[:type] != :splat ? all(exceptions) : (values(exceptions) if exceptions.any?)
      [:rescue, classes, build(reference), body(statements), build(subsequent)]
    end

    def on_if(predicate:, statements:, subsequent:, if_keyword_loc:, end_keyword_loc:, **)
      return [:ifop, build(predicate), body(statements).first, body(subsequent[:statements]).first] unless if_keyword_loc
      return [:if_mod, build(predicate), body(statements).first] unless end_keyword_loc

      [text(if_keyword_loc).to_sym, build(predicate), body(statements), build(subsequent)]
    end

    def on_unless(predicate:, statements:, else_clause:, end_keyword_loc:, **)
      return [:unless_mod, build(predicate), body(statements).first] unless end_keyword_loc

      [:unless, build(predicate), body(statements), build(else_clause)]
    end

    def on_while(type:, predicate:, statements:, closing_loc:, **)
      closing_loc ? [type, build(predicate), body(statements)] : [:"#{type}_mod", build(predicate), body(statements).first]
    end
    alias on_until on_while

    def on_case(predicate:, conditions:, else_clause:, **)
      clauses = conditions.reverse.reduce(build(else_clause)) do |rest, clause|
        [clause[:type], clause[:pattern] ? pattern(clause[:pattern]) : list(clause[:conditions]), body(clause[:statements]), rest]
      end
      [:case, build(predicate), clauses]
    end
    alias on_case_match on_case

    def on_match_predicate(value:, **node) = [:case, build(value), [:in, pattern(node[:pattern]), nil, nil]]
    alias on_match_required on_match_predicate

    def pattern(node) = node&.[](:type) == :parentheses ? pattern(node[:body]) : build(node)
    def patterns(nodes) = (nodes.map { pattern(it) } if nodes.any?)
    def rest_pattern(node) = node && (build(node[:expression] || node[:value]) || [:var_field, nil])
    def on_alternation_pattern(left:, right:, **) = [:binary, pattern(left), :|, pattern(right)]
    def on_capture_pattern(value:, **node) = [:binary, pattern(value), :"=>", build(node[:target])]
    def on_pinned_variable(variable:, **) = build(variable)
    def on_pinned_expression(expression:, **) = [:begin, build(expression)]

    def on_array_pattern(constant:, requireds:, rest:, posts:, **)
      [:aryptn, build(constant), patterns(requireds), rest_pattern(rest), patterns(posts)]
    end

    def on_find_pattern(constant:, left:, requireds:, right:, **)
      [:fndptn, build(constant), rest_pattern(left), patterns(requireds), rest_pattern(right)]
    end

    def on_hash_pattern(constant:, elements:, rest:, **)
      pairs = elements.map { [key(it[:key]), pattern(it[:value])] }
      [:hshptn, build(constant), (pairs if pairs.any?), rest_pattern(rest)]
    end
  end
end
