// The absolute forms of PHP's date parser. Relative ones need a clock, and have no instant here.
import type { MaybeJson } from '../../value/json.js'
import { trim } from './values.js'

const MONTHS = 'january february march april may june july august september october november december'.split(' ')

const WEEKDAY = '(?:(?<weekday>sun|mon|tue|wed|thu|fri|sat)[a-z]{0,6},? )?'
const [YEAR, MONTH, NAME, DAY] = ['(?<year>\\d{4})', '(?<month>\\d\\d?)', '(?<month>[a-z]{3,9})', '(?<day>\\d\\d?)']
const TIME = '(?:[T ](?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.\\d+)?)?)?'
const ZONE = '(?: ?(?:Z|UTC|GMT|(?<sign>[+-])(?<zoneHours>\\d\\d)(?::?(?<zoneMinutes>\\d\\d))?))?'

const FORMS = [
  `${YEAR}-${MONTH}-${DAY}`,
  `${YEAR}/${MONTH}/${DAY}`,
  `${YEAR}(?<month>\\d\\d)(?<day>\\d\\d)`,
  `${MONTH}/${DAY}/${YEAR}`,
  `${DAY}[.-]${MONTH}[.-]${YEAR}`,
  `${WEEKDAY}${DAY} ${NAME} ${YEAR}`,
  `${WEEKDAY}${NAME} ${DAY},? ${YEAR}`,
].map((date) => new RegExp(`^${date}${TIME}${ZONE}$`, 'i'))

function parseMonth(written: string): number {
  if (/^\d/.test(written)) return Number(written)
  const name = written.toLowerCase().replace(/^sept$/, 'sep')
  return MONTHS.findIndex((month) => month === name || month.slice(0, 3) === name) + 1 || NaN
}

/** A weekday that the date does not fall on moves it forward to the next such day. */
function daysUntil(weekday: string | undefined, date: Date): number {
  return weekday === undefined
    ? 0
    : ('sunmontuewedthufrisat'.indexOf(weekday.toLowerCase()) / 3 - date.getUTCDay() + 7) % 7
}

/** Whole seconds since 1970. A day that its month lacks runs over into the next. */
export function asInstant(value: MaybeJson): number | undefined {
  if (typeof value === 'number') return Math.trunc(value)
  if (typeof value !== 'string') return undefined
  const text = trim(value)
  if (/^@-?\d+$/.test(text)) return Number(text.slice(1))
  const parts = FORMS.map((form) => form.exec(text)).find(Boolean)?.groups
  if (!parts) return undefined
  const at = (name: string): number => Number(parts[name] ?? 0)
  const month = parseMonth(parts['month'] ?? '')
  if (!(month <= 12 && at('day') <= 31 && at('hour') <= 24 && at('minute') <= 59 && at('second') <= 60))
    return undefined
  const midnight = new Date(0)
  midnight.setUTCFullYear(at('year'), month - 1, at('day'))
  const hours = daysUntil(parts['weekday'], midnight) * 24 + at('hour')
  const zone = (at('zoneHours') * 60 + at('zoneMinutes')) * (parts['sign'] === '-' ? -1 : 1)
  return midnight.getTime() / 1000 + (hours * 60 + at('minute') - zone) * 60 + at('second')
}
