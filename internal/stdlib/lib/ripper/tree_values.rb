# frozen_string_literal: true

class Ripper
  # Literals and operators.
  class Tree
    private

    def number(span) = first(span).event == :on_op ? finish(:unary, :-@, token(span)) : token(span)

    def on_and(left:, right:, operator_loc:, **) = finish(:binary, build(left), text(operator_loc).to_sym, build(right))
    alias on_or on_and

    def on_range(left:, right:, operator_loc:, **) = finish(text(operator_loc) == ".." ? :dot2 : :dot3, build(left), build(right))
    alias on_flip_flop on_range

    def on_constant_path(parent:, name_loc:, **)
      parent ? finish(:const_path_ref, build(parent), token(name_loc)) : finish(:top_const_ref, token(name_loc))
    end

    def on_hash(elements:, **) = finish(:hash, (fire(:assoclist_from_args, all(elements)) if elements.any?))
    def on_assoc(key:, value:, **) = finish(:assoc_new, label?(key) ? token(key[:loc]) : build(key), build(value))
    def label?(key) = key[:type] == :symbol && !key[:opening_loc]
    def on_assoc_splat(value:, **) = finish(:assoc_splat, build(value))
    def on_implicit(**) = nil

    def on_array(elements:, opening_loc:, **)
      token(opening_loc)
      return finish(:array, (list(elements) if elements.any?)) if text(opening_loc) == "["

      kind = first(opening_loc).event[/on_(.*)_beg/, 1]
      finish(:array, chain(kind, elements) { kind.start_with?("q") ? token(it[:loc]) : pieces(:word, it, first(it[:loc]).index) })
    end

    # Adds the text and code of a literal to a list, from the token at index on. The text is taken from the tokens,
    # since the parser joins and drops pieces of it.
    def pieces(kind, node, index, list = fire(:"#{kind}_new"))
      code = (node[:parts] || []).select { it[:type].start_with?("embedded") }
      while (token = @scanner.tokens[index])
        case token.event
        when :on_tstring_content then piece = read(token)
        when :on_embexpr_beg, :on_embvar
          token = last(code.first[:loc])
          piece = build(code.shift)
        else break
        end
        list = fire(:"#{kind}_add", list, piece)
        index = token.index + 1
      end
      list
    end

    def content(node, kind = :string)
      token(node[:opening_loc])
      list = pieces(kind, node, first(node[:opening_loc]).index + 1, fire(kind == :string ? :string_content : :"#{kind}_new"))
      closer = node[:closing_loc] && first(node[:closing_loc])
      read(closer)
      closer&.indent&.positive? ? fire(:heredoc_dedent, list, closer.indent) : list
    end

    def on_embedded_statements(statements:, **) = finish(:string_embexpr, body(statements))
    def on_embedded_variable(variable:, **) = finish(:string_dvar, build(variable))

    def on_string(**node)
      return adjacent(*node[:parts]) unless node[:opening_loc]
      return token(node[:loc]) if first(node[:opening_loc]).event == :on_CHAR

      fire(:string_literal, content(node))
    end
    alias on_interpolated_string on_string

    def adjacent(head, *rest) = rest.reduce(build(head)) { |left, right| fire(:string_concat, left, build(right)) }

    def on_x_string(**node) = fire(:xstring_literal, content(node, :xstring))
    alias on_interpolated_x_string on_x_string

    def on_regular_expression(**node) = finish(:regexp_literal, content(node, :regexp), token(node[:closing_loc]))
    alias on_interpolated_regular_expression on_regular_expression
    alias on_match_last_line on_regular_expression
    alias on_interpolated_match_last_line on_regular_expression

    def on_symbol(**node)
      return finish(:symbol_literal, token(node[:loc])) unless node[:opening_loc]

      node[:closing_loc] ? finish(:dyna_symbol, content(node)) : finish(:symbol_literal, fire(:symbol, token(node[:loc])))
    end
    alias on_interpolated_symbol on_symbol
  end
end
