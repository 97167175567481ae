// The filters of the native language (spec/filters.md).
import { isBlank, isEmpty } from '../../value/equality.js'
import { defineFilter, type Filters } from '../filter.js'
import { print, printJson } from '../print-value.js'
import { weighSurface } from '../work.js'
import { listFilters } from './list.js'
import { numberFilters } from './number.js'
import { commonFilters } from './shared.js'
import { textFilters } from './text.js'

export const nativeFilters: Filters = new Map(
  Object.entries({
    ...commonFilters({ print, printJson, isBlank }),
    ...textFilters,
    ...numberFilters,
    ...listFilters,
    if: defineFilter(['value', 'value?'], {
      from: 'argument',
      work: weighSurface,
      apply: (value, then, otherwise = null) => (isEmpty(value) ? otherwise : then),
    }),
    raw: defineFilter([], { from: 'value', apply: (value) => value }),
  }),
)
