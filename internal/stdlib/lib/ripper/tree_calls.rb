# frozen_string_literal: true

class Ripper
  # Calls, blocks, parameters and assignments.
  class Tree
    private

    def on_call(**node) = with_block(node[:assigns] ? attribute_write(node) : plain_call(node), node[:block])
    def with_block(call, block) = block&.[](:type) == :block ? finish(:method_add_block, call, build(block)) : call
    def index?(node) = node[:opening_loc] && !node[:call_operator_loc] && text(node[:opening_loc]) == "["
    def message(node) = token(node[:message_loc]) || :call
    def closed(node, *event) = token(node[:closing_loc] || node[:rparen_loc]).then { fire(*event) }

    def plain_call(node)
      return operator_call(node) if node[:receiver] && !node[:call_operator_loc] && !index?(node)

      receiver = build(node[:receiver])
      return closed(node, :aref, receiver, arguments(node)) if index?(node)

      callee = node[:receiver] ? [receiver, token(node[:call_operator_loc]), message(node)] : [message(node)]
      return fire(node[:receiver] ? :command_call : :command, *callee, arguments(node)) if !node[:opening_loc] && arguments?(node)
      return fire(:vcall, *callee) unless node[:receiver] || node[:opening_loc] || node[:block] || node[:name].end_with?("?", "!")

      call = fire(node[:receiver] ? :call : :fcall, *callee)
      return fire(:method_add_arg, call, closed(node, :arg_paren, arguments(node))) if node[:opening_loc]

      node[:receiver] ? call : fire(:method_add_arg, call, fire(:args_new))
    end

    def operator_call(node)
      return finish(:binary, build(node[:receiver]), node[:name].to_sym, build(node[:arguments][:arguments].first)) if node[:arguments]
      return finish(:unary, node[:name].to_sym, build(node[:receiver])) unless text(node[:message_loc]) == "not"

      operand = node[:receiver]
      finish(:unary, :not, (build(operand) unless operand[:type] == :parentheses && !operand[:body]))
    end

    def attribute_write(node)
      *indexes, value = node[:arguments][:arguments]
      finish(:assign, target(node.merge(arguments: ({ arguments: indexes } if indexes.any?))), right_side(value))
    end

    def arguments?(node) = node[:arguments] || node[:block]&.[](:type) == :block_argument

    def arguments(node)
      return unless arguments?(node)

      given = node[:arguments] ? node[:arguments][:arguments] : []
      return build(given.first) if given.first&.[](:type) == :forwarding_arguments

      items = list(given)
      return fire(:args_add_block, items, build(node[:block][:expression])) if node[:block]&.[](:type) == :block_argument

      bare = given.last[:type] == :forwarding_arguments || command?(given.first) || trailing_comma?(node)
      bare ? items : fire(:args_add_block, items, false)
    end

    # Whether a node is a call whose arguments have no parentheses.
    def command?(node)
      case node[:type]
      when :call then !node[:opening_loc] && !node[:assigns] && (node[:call_operator_loc] || !node[:receiver]) && arguments?(node)
      when :super, :yield then !node[:lparen_loc] && arguments?(node)
      end
    end

    def trailing_comma?(node) = (node[:closing_loc] || node[:rparen_loc])&.then { @scanner.beside(first(it), -1).event == :on_comma }

    def list(nodes)
      nodes.reduce(fire(:args_new)) do |items, node|
        node[:type] == :splat ? fire(:args_add_star, items, build(node[:expression])) : fire(:args_add, items, build(node))
      end
    end

    # The values of "a = 1, 2", or the classes of a rescue clause.
    def values(nodes)
      *before, final = nodes
      items = before.empty? ? fire(:mrhs_new) : fire(:mrhs_new_from_args, list(before))
      final[:type] == :splat ? fire(:mrhs_add_star, items, build(final[:expression])) : fire(:mrhs_add, items, build(final))
    end

    def right_side(node)
      return values(node[:elements]) if node[:type] == :array && !node[:opening_loc]
      return build(node) unless node[:type] == :rescue_modifier

      finish(:rescue_mod, right_side(node[:expression]), build(node[:rescue_expression]))
    end

    def on_forwarding_arguments(**) = finish(:args_forward)
    def on_keyword_hash(elements:, **) = finish(:bare_assoc_hash, all(elements))
    def on_forwarding_super(block:, loc:, **) = read(first(loc)).then { with_block(fire(:zsuper), block) }
    def on_return(**node) = node[:arguments] ? finish(:return, arguments(node)) : finish(:return0)
    def on_break(**node) = finish(node[:type], node[:arguments] ? arguments(node) : finish(:args_new))
    alias on_next on_break

    def on_super(**node)
      with_block(fire(:super, node[:lparen_loc] ? closed(node, :arg_paren, arguments(node)) : arguments(node)), node[:block])
    end

    def on_yield(**node)
      return finish(:yield, finish(:paren, node[:arguments] ? arguments(node) : fire(:args_new))) if node[:lparen_loc]

      node[:arguments] ? finish(:yield, arguments(node)) : finish(:yield0)
    end

    def block_body(node) = text(node[:opening_loc]) == "{" ? body(node[:body]) : guarded(node[:body])
    def block_locals(nodes) = nodes.any? && nodes.map { token(it[:loc]) }

    def on_block(**node)
      token(node[:opening_loc])
      head = node[:parameters] if node[:parameters]&.[](:type) == :block_parameters
      variables = head && closed(head, :block_var, parameters(head[:parameters]), block_locals(head[:locals]))
      finish(text(node[:opening_loc]) == "{" ? :brace_block : :do_block, variables, block_body(node))
    end

    def on_lambda(**node)
      head = node[:parameters] || {}
      list = parameters(head[:parameters])
      finish(:lambda, head[:opening_loc] ? closed(head, :paren, list) : list, block_body(node))
    end

    def on_def(receiver:, name_loc:, **node)
      owner = receiver ? [singleton(receiver), read(@scanner.beside(first(name_loc), -1))] : []
      name = token(name_loc)
      enclosed = @scanner.tokens[last(name_loc).index + 1, 3].find { it.event != :on_sp }.event == :on_lparen
      head = parameters(node[:parameters])
      head = fire(:paren, head) if enclosed
      code = node[:end_keyword_loc] ? guarded(node[:body], head: !enclosed) : fire(:bodystmt, only(node[:body]), nil, nil, nil)
      finish(receiver ? :defs : :def, *owner, name, head, code)
    end

    def singleton(node)
      return fire(:paren, node[:body][:type] == :statements ? only(node[:body]) : build(node[:body])) if node[:type] == :parentheses

      node[:type] == :call ? fire(:vcall, token(node[:loc])) : build(node)
    end

    def parameters(node)
      return fire(:params, *[nil] * 7) unless node

      fields = node.values_at(:requireds, :optionals, :rest, :posts, :keywords, :keyword_rest, :block)
      fire(:params, *fields.map { it.is_a?(Array) ? (it.map { |item| parameter(item) } if it.any?) : build(it) })
    end

    def parameter(node)
      return target(node) unless node[:name_loc]

      [token(node[:name_loc]), node[:value] ? build(node[:value]) : false]
    end

    def on_rest_parameter(name_loc:, **) = finish(:rest_param, token(name_loc))
    def on_keyword_rest_parameter(name_loc:, **) = finish(:kwrest_param, token(name_loc))
    def on_block_parameter(name_loc:, **) = finish(:blockarg, token(name_loc))
    def on_no_keywords_parameter(**) = finish(:nokw_param, nil).then { :nil }
    def on_forwarding_parameter(**) = finish(:args_forward)
    def on_implicit_rest(**) = finish(:excessed_comma)
    def on_multi_write(value:, **node) = finish(:massign, target(node), right_side(value))

    def operator_write(node)
      finish(:opassign, target(node), token(node[:operator_loc] || node[:binary_operator_loc]), right_side(node[:value]))
    end

    def target(node)
      return target(node[:target]) if node[:target]
      return node[:lparen_loc] ? closed(node, :mlhs_paren, targets(node)) : targets(node) if node[:lefts]
      return token(node[:loc]) if node[:type] == :required_parameter
      return closed(node, :aref_field, build(node[:receiver]), arguments(node)) if index?(node)
      return fire(:field, build(node[:receiver]), token(node[:call_operator_loc]), message(node)) if node[:receiver]
      return fire(:var_field, token(node[:name_loc] || node[:loc])) unless node.key?(:parent)

      node[:parent] ? fire(:const_path_field, build(node[:parent]), token(node[:name_loc])) : fire(:top_const_field, token(node[:name_loc]))
    end

    def targets(node)
      list = chain(:mlhs, node[:lefts]) { target(it) }
      list = fire(:mlhs_add_star, list, node[:rest][:expression]&.then { target(it) }) if node[:rest]&.[](:type) == :splat
      node[:rights].empty? ? list : fire(:mlhs_add_post, list, chain(:mlhs, node[:rights]) { target(it) })
    end
  end
end
