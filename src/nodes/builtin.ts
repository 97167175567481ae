import { condition, switchNode } from './types/branch.js'
import { call, map } from './types/child.js'
import { delay, join, setState, stop } from './types/control.js'
import type { NodeDefinition } from './define.js'
import { email } from './types/email.js'
import { http } from './types/http.js'
import { human } from './types/human.js'
import { loop } from './types/loop.js'
import { agent, decide, llm } from './types/model.js'
import { retrieve } from './types/retrieve.js'
import { route } from './types/route.js'
import { mcp, tool } from './types/tool.js'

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
