import { canonical, type Json } from './json.js'

const MULTIPLIERS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f]

function lane(text: string, multiplier: number): string {
  let hash = text.length
  for (let offset = 0; offset < text.length; offset++) {
    hash = Math.imul(hash ^ text.charCodeAt(offset), multiplier)
    hash ^= hash >>> 15
  }
  return (Math.imul(hash, multiplier) >>> 0).toString(16).padStart(8, '0')
}

/**
 * 128 bits that tell one definition from another, whatever the order of its keys. It notices accidents and is no
 * defence against forgery. Saved runs hold it, so its value for a given definition must never change.
 */
export function fingerprint(definition: Json): string {
  const text = canonical(definition)
  return MULTIPLIERS.map((multiplier) => lane(text, multiplier)).join('')
}
