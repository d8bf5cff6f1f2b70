# frozen_string_literal: true

class Ripper
  # Calls, blocks, parameters and assignments.
  class Tree
    private

    def on_call(**node)
      call = node[:assigns] ? attribute_write(node) : plain_call(node)
      with_block(call, node[:block])
    end

    def with_block(call, block) = block&.[](:type) == :block ? [:method_add_block, call, build(block)] : call
    def index?(node) = node[:opening_loc] && !node[:call_operator_loc] && starts?(node[:opening_loc], "[")
    def message(node) = node[:message_loc] ? token(node[:message_loc], keyword: false) : :call

    def plain_call(node)
      receiver = build(node[:receiver])
      return [:aref, receiver, arguments(node)] if index?(node)
      return operator_call(node, receiver) if receiver && !node[:call_operator_loc]

      callee = receiver ? [:call, receiver, token(node[:call_operator_loc]), message(node)] : [:fcall, message(node)]
      given = arguments(node)
      return [:method_add_arg, callee, [:arg_paren, given]] if node[:opening_loc]
      return [receiver ? :command_call : :command, *callee[1..], given] if given
      return callee if receiver

      node[:block] || node[:name].end_with?("?", "!") ? [:method_add_arg, callee, []] : [:vcall, callee.last]
    end

    def operator_call(node, receiver)
      return [:binary, receiver, node[:name].to_sym, build(node[:arguments][:arguments].first)] if node[:arguments]

      [:unary, text(node[:message_loc]) == "not" ? :not : node[:name].to_sym, receiver]
    end

    def attribute_write(node)
      *indexes, value = node[:arguments][:arguments]
      [:assign, target(node.merge(arguments: ({ arguments: indexes } if indexes.any?))), right_side(value)]
    end

    def arguments(node)
      given = node[:arguments] ? node[:arguments][:arguments] : []
      block = node[:block] if node[:block]&.[](:type) == :block_argument
      return if given.empty? && !block

      items = list(given)
      return given.size == 1 ? items.first : items if given.last&.[](:type) == :forwarding_arguments
      return items if given.size == 1 && !block && %i[command command_call].include?(items.first&.then { it[0] })

      [:args_add_block, items, block ? build(block[:expression]) : false]
    end

    # Each splat wraps the items before it.
    def list(nodes, star = :args_add_star)
      nodes.reduce([]) { |items, node| node[:type] == :splat ? [star, items, build(node[:expression])] : items << build(node) }
    end

    def values(nodes)
      *before, last = nodes
      return [:mrhs_add_star, before.empty? ? [] : [:mrhs_new_from_args, list(before)], build(last[:expression])] if last[:type] == :splat

      [:mrhs_new_from_args, list(before), build(last)]
    end

    def right_side(node) = node[:type] == :array && !node[:opening_loc] ? values(node[:elements]) : build(node)

    def on_forwarding_arguments(**) = [:args_forward]
    def on_keyword_hash(elements:, **) = [:bare_assoc_hash, all(elements)]
    def on_forwarding_super(block:, **) = with_block([:zsuper], block)
    def on_super(**node) = with_block([:super, node[:lparen_loc] ? [:arg_paren, arguments(node)] : arguments(node)], node[:block])
    def on_return(**node) = node[:arguments] ? [:return, arguments(node)] : [:return0]
    def on_break(**node) = [node[:type], arguments(node) || []]
    alias on_next on_break

    def on_yield(**node)
      return [:yield, [:paren, arguments(node) || []]] if node[:lparen_loc]

      node[:arguments] ? [:yield, arguments(node)] : [:yield0]
    end

    def block_body(node) = text(node[:opening_loc]) == "{" ? body(node[:body]) : guarded(node[:body])

    def on_block(**node)
      head = node[:parameters] if node[:parameters]&.[](:type) == :block_parameters
      variables = head && [:block_var, parameters(head[:parameters]), head[:locals].any? && head[:locals].map { token(it[:loc]) }]
      [text(node[:opening_loc]) == "{" ? :brace_block : :do_block, variables, block_body(node)]
    end

    def on_lambda(**node)
      head = node[:parameters] || {}
      [:lambda, head[:opening_loc] ? [:paren, parameters(head[:parameters])] : parameters(head[:parameters]), block_body(node)]
    end

    def on_def(receiver:, name_loc:, loc:, **node)
      head = parameters(node[:parameters])
      head = [:paren, head] if text([name_loc.last, [name_loc.last + 8, loc.last].min]).b.match?(/\A *\(/)
      code = guarded(node[:body]).tap { it[1] = it[1].first unless node[:end_keyword_loc] }
      return [:def, token(name_loc), head, code] unless receiver

      [:defs, build(receiver), token([receiver[:loc].last, name_loc.first]), token(name_loc), head, code]
    end

    def parameters(node)
      return [:params, *[nil] * 7] unless node

      fields = node.values_at(:requireds, :optionals, :rest, :posts, :keywords, :keyword_rest, :block)
      [:params, *fields.map { it.is_a?(Array) ? (it.map { |item| parameter(item) } if it.any?) : build(it) }]
    end

    def parameter(node)
      return token(node[:loc]) if node[:type] == :required_parameter
      return target(node) if node[:type] == :multi_target

      [token(node[:name_loc]), build(node[:value]) || false]
    end

    def on_rest_parameter(name_loc:, **) = [:rest_param, name_loc && token(name_loc)]
    def on_keyword_rest_parameter(name_loc:, **) = [:kwrest_param, name_loc && token(name_loc)]
    def on_block_parameter(name_loc:, **) = [:blockarg, name_loc && token(name_loc)]
    def on_no_keywords_parameter(**) = :nil
    def on_forwarding_parameter(**) = [:args_forward]
    def on_implicit_rest(**) = [:excessed_comma]

    def on_multi_write(value:, **node) = [:massign, target(node, bare: !node[:lparen_loc]), right_side(value)]

    def operator_write(node)
      [:opassign, target(node), token(node[:operator_loc] || node[:binary_operator_loc]), right_side(node[:value])]
    end

    def target(node, bare: false)
      return target(node[:target]) if node[:target]
      return [*(:mlhs unless bare), *targets(node)] if node[:lefts]
      return token(node[:loc]) if node[:type] == :required_parameter
      return [:aref_field, build(node[:receiver]), arguments(node)] if index?(node)
      return [:field, build(node[:receiver]), token(node[:call_operator_loc]), message(node)] if node[:receiver]
      return [:var_field, token(node[:name_loc] || node[:loc])] unless node.key?(:parent)

      node[:parent] ? [:const_path_field, build(node[:parent]), token(node[:name_loc])] : [:top_const_field, token(node[:name_loc])]
    end

    def targets(node)
      rest = [[:rest_param, node[:rest][:expression]&.then { target(it) }]] if node[:rest]&.[](:type) == :splat
      [*node[:lefts].map { target(it) }, *rest, *node[:rights].map { target(it) }]
    end
  end
end
