// Placeholders that will not be filled in.
import type { Part } from '../../../template/syntax.js'
import type { DocumentPath } from '../../../value/finding.js'
import { type Json, quote } from '../../../value/json.js'
import { parseTree } from '../../../template/tree.js'
import type { Context } from '../nodes/define.js'

/** Opens with a name as a placeholder does, which JSON in a prompt does not. */
const LOOKALIKE = /\{\{\s*\$?[\p{L}_][^{}\n]{0,200}\}\}?/gu

/** An object's member with its key unquoted, as in a prompt's example. */
const MEMBER = /^\{\{\s*\w+\s*:\s/

export function warnOfStrayBraces({ warn, language }: Context, parts: readonly Part[], setting: DocumentPath): void {
  for (const part of parts) {
    if (part.kind === 'broken')
      warn('TEMPLATE_REF_INVALID', part.problem.message, setting, { start: part.start, end: part.end })
    if (part.kind !== 'literal') continue
    for (const { 0: written, index } of part.text.matchAll(LOOKALIKE)) {
      if (MEMBER.test(written)) continue
      const takesPaths = language.parse('{{a.b}}')[0]?.kind === 'reference'
      const advice = /^\{\{\s*var\./.test(written)
        ? 'A name that starts "var." is never read from the state.'
        : `A placeholder is {{name}}, of letters, digits${takesPaths ? ', _ and dots' : ' and _'}, with no filter.`
      const span = { start: part.start + index, end: part.start + index + written.length }
      warn('TEMPLATE_REF_INVALID', `${quote(written)} will stay as it is written. ${advice}`, setting, span)
    }
  }
}

/** For a setting that Studio does not render. */
export function warnOfInertPlaceholders(
  { warn, language }: Context,
  value: Json,
  setting: DocumentPath,
  why: string,
): void {
  parseTree(value, setting, (source, at) => {
    for (const { kind, start, end } of language.parse(source))
      if (kind === 'reference')
        warn('TEMPLATE_REF_INVALID', `${quote(source.slice(start, end))} will stay as it is written. ${why}`, at, {
          start,
          end,
        })
    return []
  })
}
