import js from '@eslint/js'
import globals from 'globals'
import ts from 'typescript-eslint'

// Each folder of src imports only from those before it. Cycles among files are found by oxlint: see .oxlintrc.json.
const INTERPRETER = ['value', 'json-schema', 'condition', 'template', 'state', 'graph', 'analysis', 'machine', 'nodes']
const ANALYSERS = ['migration', 'check', 'symbolic', 'explore']
const CORE = [...INTERPRETER, ...ANALYSERS, 'dialects', 'builder', 'api']
const LAYERS = [...CORE, 'verify', 'source', 'conformance', 'bench', 'host']
const FRONT_ENDS = ['cli', 'playground']

const CORE_PACKAGES = 'fp-ts/lib/.*|io-ts|immer|@cfworker/json-schema|leven|randexp'

const later = (folders) => ({
  regex: `^(\\.\\./)+(${folders.join('|')})/`,
  message: 'A layer imports only from those before it.',
})
const outside = {
  regex: `^(?!\\.|(${CORE_PACKAGES})$)`,
  message: 'The core does no I/O, and has only its few dependencies.',
  allowTypeImports: true,
}
const forbid = (selector, message) => ({ selector, message })

const IMPURE = [
  forbid('ClassDeclaration, ClassExpression', 'The core has no classes.'),
  forbid(':function[async=true], AwaitExpression, ImportExpression', 'The core has no promises.'),
  forbid('MemberExpression[object.name="Math"][property.name="random"]', 'The core has no randomness.'),
  forbid('MemberExpression[object.name="Date"][property.name=/^(now|parse)$/]', 'The core has no clock or time zone.'),
  forbid(
    'NewExpression[callee.name="Date"][arguments.length!=1], CallExpression[callee.name="Date"]',
    'The core has no clock or time zone.',
  ),
]

const DIALECT = '/neuron|superstep|studio/i'
const DIALECT_NAMES = [
  `Identifier[name=${DIALECT}]`,
  `Literal[value=${DIALECT}]`,
  `TemplateElement[value.raw=${DIALECT}]`,
].map((selector) => forbid(selector, 'The interpreter and the analysers know no dialect.'))

const layer = (folder, patterns) => ({
  files: [`src/${folder}/**/*.{ts,tsx}`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
})

export default ts.config(
  { ignores: ['dist', 'coverage', 'reports', '.stryker-tmp', 'spec/model', '**/node_modules'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [ts.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
    },
  },
  ...LAYERS.map((folder, index) =>
    layer(folder, [later([...LAYERS.slice(index + 1), ...FRONT_ENDS]), ...(CORE.includes(folder) ? [outside] : [])]),
  ),
  layer('cli', [later(['playground'])]),
  layer('playground', [later(['cli'])]),
  {
    files: CORE.map((folder) => `src/${folder}/**/*.ts`),
    rules: {
      'no-restricted-globals': [
        'error',
        ...'process console fetch crypto performance setTimeout setInterval setImmediate queueMicrotask Promise Buffer require globalThis Intl'.split(
          ' ',
        ),
      ],
      'no-restricted-syntax': ['error', ...IMPURE],
    },
  },
  {
    files: [...INTERPRETER, ...ANALYSERS].map((folder) => `src/${folder}/**/*.ts`),
    rules: { 'no-restricted-syntax': ['error', ...IMPURE, ...DIALECT_NAMES] },
  },
)
