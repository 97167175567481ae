import { condition, switchNode } from './branch.js'
import { call, map } from './child.js'
import { delay, join, setState, stop } from './control.js'
import type { NodeDefinition } from './define.js'
import { email } from './email.js'
import { http } from './http.js'
import { human } from './human.js'
import { loop } from './loop.js'
import { agent, decide, llm } from './model.js'
import { retrieve } from './retrieve.js'
import { route } from './route.js'
import { mcp, tool } from './tool.js'

const DEFINITIONS = {
  set_state: setState,
  condition,
  switch: switchNode,
  route,
  loop,
  join,
  stop,
  delay,
  call,
  map,
  human,
  llm,
  agent,
  decide,
  retrieve,
  tool,
  mcp,
  http,
  email,
}

export type BuiltInType = keyof typeof DEFINITIONS

/** A built-in type's own settings. */
export type SettingsOf<Type extends BuiltInType> = (typeof DEFINITIONS)[Type]['settings']['_A']

/** The node types of the native format. */
export const BUILT_IN_NODES: ReadonlyMap<string, NodeDefinition> = new Map(Object.entries(DEFINITIONS))
