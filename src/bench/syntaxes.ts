// How each of the other engines writes what a template can hold.
import type { Segment } from '../value/path.js'

/** A path begins at a field of the state, or at the item or the index of the innermost loop. */
export interface Place {
  readonly root: 'state' | 'item' | 'index'
  readonly steps: readonly Segment[]
  readonly inLoop: boolean
  /** A step into something missing must not throw. */
  readonly exact: boolean
}

/** An operation gives undefined for what the engine cannot express. */
export interface Syntax {
  /** What the engine would not read as plain text. */
  readonly special: RegExp
  readonly path: (place: Place) => string | undefined
  readonly call: (helper: string, value: string, args: readonly string[]) => string | undefined
  readonly output: (expression: string) => string
  readonly choice: (test: string, then: string, otherwise: string) => string
  readonly loop: (list: string, body: string) => string
  /** A test that holds in each pass of a loop but the first. */
  readonly isLaterPass?: string
}

const writeSteps = (steps: readonly Segment[]): string =>
  steps.map(({ key, index }) => (index === undefined ? `.${key}` : `[${index}]`)).join('')

const writeElse = (keyword: string, otherwise: string): string => otherwise && keyword + otherwise

const writeTags = (index: string): Omit<Syntax, 'call'> => ({
  special: /\{+(?:[{%#]|$)|#\}/g,
  path: ({ root, steps }) =>
    root === 'index' ? index : root === 'item' ? `item${writeSteps(steps)}` : writeSteps(steps).slice(1),
  output: (expression) => `{{ ${expression} }}`,
  choice: (test, then, otherwise) => `{% if ${test} %}${then}${writeElse('{% else %}', otherwise)}{% endif %}`,
  loop: (list, body) => `{% for item in ${list} %}${body}{% endfor %}`,
  isLaterPass: `${index} > 0`,
})

export const NUNJUCKS: Syntax = {
  ...writeTags('loop.index0'),
  call: (helper, value, args) => `${value} | ${helper}${args.length > 0 ? `(${args.join(', ')})` : ''}`,
}

export const LIQUID: Syntax = {
  ...writeTags('forloop.index0'),
  // An argument cannot have filters of its own.
  call: (helper, value, args) =>
    args.some((argument) => argument.includes('|'))
      ? undefined
      : `${value} | ${helper}${args.length > 0 ? `: ${args.join(', ')}` : ''}`,
}

export const HANDLEBARS: Syntax = {
  special: /^\}+|[{\\]+$|\\*\{\{[{}\\]*/g,
  path({ root, steps, inLoop }) {
    const names = steps.map(({ key, index }) => (index === undefined ? key : `[${index}]`))
    if (root === 'index') return '@index'
    return (root === 'item' ? ['this', ...names] : inLoop ? ['@root', ...names] : names).join('.')
  },
  call: (helper, value, args) => `(${[helper, value, ...args].join(' ')})`,
  output: (expression) => `{{${expression.replace(/^\((.*)\)$/, '$1')}}}`,
  choice: (test, then, otherwise) => `{{#if ${test}}}${then}${writeElse('{{else}}', otherwise)}{{/if}}`,
  loop: (list, body) => `{{#each ${list}}}${body}{{/each}}`,
  isLaterPass: '@index',
}

export const ETA: Syntax = {
  special: /<%/g,
  path({ root, steps, exact }) {
    const members = exact ? steps.map(({ key }) => `?.["${key}"]`).join('') : writeSteps(steps)
    return (root === 'state' ? 'it' : root) + members
  },
  call: (helper, value, args) => `this.helpers.${helper}(${[value, ...args].join(', ')})`,
  output: (expression) => `<%= ${expression} %>`,
  choice: (test, then, otherwise) => `<% if (${test}) { %>${then}${writeElse('<% } else { %>', otherwise)}<% } %>`,
  loop: (list, body) => `<% ${list}.forEach((item, index) => { %>${body}<% }) %>`,
  isLaterPass: 'index > 0',
}

export const MUSTACHE: Syntax = {
  special: /\{(?:\{|$)/g,
  path: ({ root, steps }) => (root === 'index' ? undefined : steps.map(({ key }) => key).join('.') || '.'),
  call: () => undefined,
  output: (name) => `{{{${name}}}}`,
  choice: (name, then, otherwise) =>
    `{{#${name}}}${then}{{/${name}}}${otherwise && `{{^${name}}}${otherwise}{{/${name}}}`}`,
  loop: (name, body) => `{{#${name}}}${body}{{/${name}}}`,
}
