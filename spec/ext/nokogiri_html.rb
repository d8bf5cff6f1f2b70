require_relative "nokogiri_support"

[
  "", "<!doctype html><title>a&amp;<b></title>x", "<b>1<p>2</b>3", "<a title=t href=h>1<a>2", "<table>x<tr><td>1<td>2</table>",
  "<p><table>", "<!doctype html><p><table>", "<select><option>a<option>b<p>c</select>", "<template><td>1</template>",
  "<svg viewbox=1 xlink:href=a><foreignobject><p>a</p></foreignobject><![CDATA[<]]>b</svg>", "<math><mi><b>x</mi></math>",
  "<script><!--<script></script>--></script>y", "<noscript><p>a</noscript>", "<pre>\n\nx</pre>", "a\r\nb\0c&notit;&#128;&#0;&nbsp;",
  "<a href='?a=1&copy=2' b=\"&quot;\" b=2>", "<frameset><frame></frameset>", "<ul><li>a<li>b</ul><!-- c --!>d", "<form><form>a</form>b"
].each { puts as_html5(html5(_1)).inspect }

[nil, "tr", "textarea", "svg", "svg:desc", "select"].each do |context|
  fragment = X::DocumentFragment.native_new(html5(""))
  Nokogiri::Gumbo.fragment(fragment, "<td>a<option>b<path/>c", context, **LIMITS)
  puts as_html5(fragment)
end
p attempt { html5("<div>" * 9, max_tree_depth: 5) }, attempt { html5("<p a b c>", max_attributes: 2) }
p html5("<!doctype html>\n<p>\n</b><!-- <!-- -->", max_errors: 9).errors.map(&:line)
p search(html5("<!doctype html>\nx\n<p>\n<b>"), "//body/node()|//b").to_a.map(&:line)

[
  "x", "<title>t</title><p>a<p>b", "<ul><li>a<li>b</ul>", "<table><tr><td>1<td>2<tr><td>3</table>", "<b>1<p>2</b>3",
  "<input checked value='a\"b'><br/>", "<a href='a b/é'>&eacute;&nosuch;&amp</a>", "<script>a<b && '</p>'</script>", "<div></span><x-y>z</div>"
].each do |source|
  document = html4(source)
  p write(document.root, HTML | FORMAT), document.errors.map(&:code)
end
puts write(html4("<p>é<br><img src=a>").root, XHTML, "US-ASCII")
