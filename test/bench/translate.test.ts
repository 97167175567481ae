// That the real engines read these texts as meant is checked by peers.check.js, which needs them installed.
import { expect, test } from 'vitest'
import { ETA, HANDLEBARS, LIQUID, MUSTACHE, NUNJUCKS } from '../../src/bench/syntaxes.js'
import { translate } from '../../src/bench/translate.js'
import { nativeLanguage as language } from '../../src/template/language.js'

const into = (syntax, source, exact = false) => translate(language.parse(source), syntax, { language, exact })

test.each([
  [HANDLEBARS, '{{#each l}}{{#if @index}}, {{/if}}{{f0 this.n @root.by}}{{/each}}'],
  [LIQUID, '{% for item in l %}{% if forloop.index0 > 0 %}, {% endif %}{{ item.n | f0: by }}{% endfor %}'],
  [NUNJUCKS, '{% for item in l %}{% if loop.index0 > 0 %}, {% endif %}{{ item.n | f0(by) }}{% endfor %}'],
])('`each` with `join` becomes a loop (%#)', (syntax, text) => {
  const { right } = into(syntax, '{{l | each("{{item.n | times(by)}}") | join(", ")}}')
  expect([right.text, right.helpers.f0(2, 3)]).toEqual([text, 6])
})

test("the user's text never becomes Eta's code", () => {
  const { text, helpers } = into(ETA, '<% exit() %>{{a["x%>"] | default("%><% exit() %>")}}').right
  expect(text).toBe('<%= this.helpers.f0(0) %> exit() %><%= this.helpers.f2(this.helpers.f1(it.a)) %>')
  expect([helpers.f0(), helpers.f1({ 'x%>': 1 }), helpers.f2(null)]).toEqual(['<%', 1, '%><% exit() %>'])
})

test("an exact translation prints by stepfold's rules", () => {
  const { text, helpers } = into(HANDLEBARS, '{{a}}', true).right
  expect([text, helpers.f0({ b: [1] }), helpers.f0(null)]).toEqual(['{{f0 a}}', '{"b":[1]}', ''])
})

test.each([
  [MUSTACHE, '{{a | upper}}', 'the filter "upper"'],
  [LIQUID, '{{a | plus(b | length)}}', 'the filter "plus"'],
  [ETA, '{{state["exit()"]}}', 'the name "exit()"'],
  [HANDLEBARS, '{{l | each("x") | first}}', '"each" without "join" right after it'],
])('what an engine cannot express is named (%#)', (syntax, source, what) =>
  expect(into(syntax, source).left).toBe(what),
)
