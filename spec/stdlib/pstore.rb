require "tmpdir"
require "yaml/store"

def attempt = p((yield rescue $!.message))
Dir.mktmpdir do |dir|
  [PStore, YAML::Store].product([false, true]) do |type, ultra_safe|
    store = type.new(File.join(dir, "#{type.name.size}#{ultra_safe}"))
    store.ultra_safe = ultra_safe
    attempt { store[:a] }
    attempt { store.transaction(true) { store.keys } }
    attempt { store.transaction { store[:a], store["b"] = [1, :x], "long " * 5 } }
    attempt { store.transaction { store.delete("b") && store.commit && (store[:never] = 1) } }
    attempt { store.transaction { (store[:a] = 2) && store.abort } }
    attempt { store.transaction { (store[:a] = 3) && raise("lost") } }
    attempt { store.transaction(true) { store[:a] = 4 } }
    attempt { store.transaction { store.transaction {} } }
    attempt { store.transaction(true) { [store.fetch(:a), store.fetch(:b, 0), store.key?("b")] } }
    attempt { store.transaction(true) { store.fetch(:b) } }
    p File.binread(store.path)
  end
  p Dir.children(dir).size
end
