# frozen_string_literal: true

class Ripper
  # Literals and operators.
  class Tree
    private

    def number(span) = starts?(span, "-") ? [:unary, :-@, token([span.first + 1, span.last])] : token(span)

    def on_and(left:, right:, operator_loc:, **) = [:binary, build(left), text(operator_loc).to_sym, build(right)]
    alias on_or on_and

    def on_range(left:, right:, operator_loc:, **) = [:"dot#{text(operator_loc).size}", build(left), build(right)]
    alias on_flip_flop on_range

    def on_constant_path(parent:, name_loc:, **)
      parent ? [:const_path_ref, build(parent), token(name_loc)] : [:top_const_ref, token(name_loc)]
    end

    def on_hash(elements:, **) = [:hash, ([:assoclist_from_args, all(elements)] if elements.any?)]
    def on_assoc(**node) = [:assoc_new, key(node[:key]), build(node[:value])]
    def on_assoc_splat(value:, **) = [:assoc_splat, build(value)]
    def on_implicit(**) = nil
    def key(node) = node[:type] == :symbol && !node[:opening_loc] ? token(node[:loc], :label) : build(node)

    def on_array(elements:, opening_loc:, **)
      return [:array, (list(elements) if elements.any?)] if text(opening_loc) == "["

      words = elements.map { it[:parts] ? parts(it) : [token(it[:loc], :tstring_content)] }
      [:array, text(opening_loc).match?(/%[wi]/) ? words.flatten(1) : words]
    end

    # The pieces of text and code between a literal's delimiters.
    def parts(node)
      return node[:parts].flat_map { it[:type] == :string ? parts(it) : [build(it)] } if node[:parts]

      span = node[:content_loc] || (node[:closing_loc] && [node[:opening_loc].last, node[:closing_loc].first])
      span && span.first < span.last ? [token(span, :tstring_content)] : []
    end

    def on_embedded_statements(statements:, **) = [:string_embexpr, body(statements)]
    def on_embedded_variable(variable:, **) = [:string_dvar, build(variable)]

    def on_string(**node)
      return token(node[:loc]) if node[:opening_loc] && text(node[:opening_loc]) == "?"
      return all(node[:parts]).reduce { |left, right| [:string_concat, left, right] } if node[:parts] && !node[:opening_loc]

      [:string_literal, [:string_content, *parts(node)]]
    end
    alias on_interpolated_string on_string

    def on_x_string(**node) = [:xstring_literal, parts(node)]
    alias on_interpolated_x_string on_x_string

    def on_regular_expression(**node) = [:regexp_literal, parts(node), token(node[:closing_loc], :regexp_end)]
    alias on_interpolated_regular_expression on_regular_expression
    alias on_match_last_line on_regular_expression
    alias on_interpolated_match_last_line on_regular_expression

    def on_symbol(**node)
      return [:symbol_literal, token(node[:loc])] unless node[:opening_loc]
      return [:dyna_symbol, [:string_content, *parts(node)]] if node[:closing_loc]

      [:symbol_literal, [:symbol, token([node[:opening_loc].last, node[:loc].last])]]
    end
    alias on_interpolated_symbol on_symbol
  end
end
