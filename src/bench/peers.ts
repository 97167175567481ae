// The other template engines, each used the fastest way that its documentation allows: compiled once, with escaping off.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { sink } from './measure.js'
import { ETA, HANDLEBARS, LIQUID, MUSTACHE, NUNJUCKS, type Syntax } from './syntaxes.js'
import type { Helper, Helpers } from './translate.js'

export type Fill = (state: object) => string

/** Parses a template. Nothing of one text is kept for the next. */
export type Compile = (text: string) => Fill

export interface Peer {
  readonly name: string
  readonly version: string
  readonly syntax: Syntax
  /** Loads the engine, and gives it the helpers. */
  readonly open: (helpers: Helpers) => Compile
}

// The little that is used of each package.
interface HandlebarsModule {
  create(): { registerHelper(helpers: Helpers): void; compile(text: string, options: object): Fill }
}
interface LiquidModule {
  Liquid: new () => {
    registerFilter(name: string, helper: Helper): void
    parse(text: string): unknown
    renderSync(template: unknown, state: object): string
  }
}
interface MustacheModule {
  Writer: new () => { parse(text: string): unknown; render(text: string, state: object): string }
}
interface EtaModule {
  Eta: new (options: object) => { compile(text: string): Fill }
}
interface NunjucksModule {
  Environment: new (loaders: never[], options: object) => { addFilter(name: string, helper: Helper): void }
  compile(text: string, environment: object, path: undefined, eager: true): { render: Fill }
}

function openHandlebars(module: HandlebarsModule, helpers: Helpers): Compile {
  const handlebars = module.create()
  handlebars.registerHelper(helpers)
  const knownHelpers = Object.fromEntries(Object.keys(helpers).map((name) => [name, true]))
  const options = { noEscape: true, ignoreStandalone: true, knownHelpersOnly: true, knownHelpers }
  // `@index` and `@root` need `data`, which slows every other template.
  return (text) => handlebars.compile(text, { ...options, data: text.includes('@index') || text.includes('@root') })
}

function openLiquid({ Liquid }: LiquidModule, helpers: Helpers): Compile {
  const liquid = new Liquid()
  for (const [name, helper] of Object.entries(helpers)) liquid.registerFilter(name, helper)
  return (text) => {
    const template = liquid.parse(text)
    return (state) => liquid.renderSync(template, state)
  }
}

const openMustache =
  ({ Writer }: MustacheModule): Compile =>
  (text) => {
    const writer = new Writer()
    writer.parse(text)
    return (state) => writer.render(text, state)
  }

function openEta({ Eta }: EtaModule, helpers: Helpers): Compile {
  const eta = Object.assign(new Eta({ autoEscape: false, autoTrim: false }), { helpers })
  return (text) => eta.compile(text).bind(eta)
}

/**
 * Nunjucks makes an object that inherits from `String.prototype`. V8 then keeps that in a slow form, which slows the
 * string methods of every engine in the process, until such an object has been read from a few times.
 */
function restoreFastStrings(): void {
  const heir = Object.create(String.prototype) as string
  for (let count = 0; count < 1000; count++) sink.total += heir.at.length
}

function openNunjucks(nunjucks: NunjucksModule, helpers: Helpers): Compile {
  restoreFastStrings()
  const environment = new nunjucks.Environment([], { autoescape: false })
  for (const [name, helper] of Object.entries(helpers)) environment.addFilter(name, helper)
  return (text) => {
    const template = nunjucks.compile(text, environment, undefined, true)
    return (state) => template.render(state)
  }
}

const PACKAGES = {
  handlebars: { name: 'Handlebars', syntax: HANDLEBARS, open: openHandlebars },
  liquidjs: { name: 'LiquidJS', syntax: LIQUID, open: openLiquid },
  mustache: { name: 'Mustache', syntax: MUSTACHE, open: openMustache },
  eta: { name: 'Eta', syntax: ETA, open: openEta },
  nunjucks: { name: 'Nunjucks', syntax: NUNJUCKS, open: openNunjucks },
}

/** The engines that a module in `folder` could import, and the names of the packages that it could not. */
export function findPeers(folder: string): { peers: Peer[]; missing: string[] } {
  const require = createRequire(resolve(folder, 'index.js'))
  const [peers, missing]: [Peer[], string[]] = [[], []]
  for (const [id, { name, syntax, open }] of Object.entries(PACKAGES)) {
    const manifest = require.resolve
      .paths(id)
      ?.map((modules) => join(modules, id, 'package.json'))
      .find(existsSync)
    if (manifest === undefined) missing.push(id)
    else {
      const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }
      peers.push({ name, version, syntax, open: (helpers) => open(require(id) as never, helpers) })
    }
  }
  return { peers, missing }
}
